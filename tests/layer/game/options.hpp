#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <string>

namespace test_game {

struct Options {
    VkExtent2D size{156, 92};  // of the window; targets are padded to multiples of 8
    uint32_t divisor = 1;      // the scene is so many times smaller, and a pass stretches it
    uint32_t first_frame = 0, frames = 8;
    uint32_t cut = UINT32_MAX;      // the frame on which the camera jumps
    uint32_t pause = UINT32_MAX;    // a frame that has a scene and no post-processing
    uint32_t stop = UINT32_MAX;     // after this frame, print "stopped" and read a line
    uint32_t resize = UINT32_MAX;   // the frame on which the divisor falls by one, with new targets
    uint32_t loading = UINT32_MAX;  // a frame that has post-processing and no scene
    uint32_t exotic = UINT32_MAX;   // from this frame on, the UI ends by binding more than the layer follows
    uint32_t settle = 0;            // with `replay`, command buffers are still recorded anew before this frame
    uint32_t crowd = 0;             // further draws in the scene
    uint32_t batch = UINT32_MAX;    // the pipeline and its descriptors are bound again after so many draws
    uint32_t focus = UINT32_MAX;    // from this frame on, another tone mapper runs, which also reads the depth
    uint32_t glass = 0;             // so many frames have a pass that copies, blits, clears and pushes a size
    uint32_t shading = 0;           // further steps for each pixel of the lighting, which is a draw
    uint32_t fog_steps = 0;         // and of the fog, which is a dispatch
    uint32_t cast = 0;        // the size of cast.hpp's crowds. It turns `velocity` on, which is saved as N.velocity
    uint32_t detail = 1;      // multiplies the rings and sides of their meshes
    uint32_t multi_draw = 0;  // by VK_EXT_multi_draw: 1 draws the hero and cape in parts, and 2 the crowds too
    std::string output;       // a folder for each frame's RGBA bytes, as N.rgba

    bool headless = false;
    bool unseen = false;  // presents to VK_EXT_headless_surface
    bool dynamic_rendering = false;
    bool threads = false;   // a command buffer for each stage, recorded last to first; the scene's in a secondary
    bool replay = false;    // command buffers are recorded once
    bool staged = false;    // constants and indirect commands are copied where the CPU cannot read; some only once
    bool velocity = false;  // a box moves, and writes current minus previous uv to a target
    bool blit = false;      // stretches the scene in place of a pass
    bool late = false;      // a frame is presented only once the next has been submitted
    bool indirect = false;  // the cast's bodies are one indirect draw, and the cape another
    bool still = false;
    bool textured = false;      // surfaces take their brightness from the level of detail of a texture
    bool labels = false;        // the UI is also drawn at the end of the scene's last pass
    bool veil = false;          // a pass of the scene samples its albedo by uv
    bool times = false;         // prints the GPU's median time for the later half of the frames
    bool split = false;         // the surfaces are drawn twice, side by side
    bool bars = false;          // the surfaces are letterboxed, and the effects are not
    bool in_order = false;      // a command buffer for each stage, recorded first to last
    bool gizmo = false;         // the last stage draws over the finished picture, and tests the scene's depth
    bool inspect = false;       // a command buffer that is recorded once reads the scene's albedo after each frame
    bool simultaneous = false;  // it may be submitted while it runs
    bool typeless = false;      // the lit scene is an image of another format than its view
    bool primed = false;        // a slot's first constants are uploaded, and later ones written through the mapping
    bool smoothing = true;      // its own anti-aliasing
};

// Throws the usage for an argument that it does not know.
Options read_options(int count, char** arguments);

}  // namespace test_game
