// A game that knows nothing of upscaling: a camera circles some pillars. It needs only OpenGL ES 3.0.
#pragma once

#include <glad/gles2.h>

#include <cstdint>
#include <glm/mat4x4.hpp>

namespace gles_example {

// Its GL objects go with the GL context.
class Game {
public:
    static constexpr GLenum kColorFormat = GL_RGB10_A2;  // tone-mapped
    static constexpr GLenum kDepthFormat = GL_DEPTH_COMPONENT24;

    Game(GLsizei render_width, GLsizei render_height);

    static glm::mat4 view(uint32_t frame_index);
    [[nodiscard]] glm::mat4 projection() const;

    void draw_scene(const glm::mat4& view_projection) const;
    // Onto the default framebuffer.
    static void draw_ui();

    GLuint color = 0;
    GLuint depth = 0;

private:
    GLsizei width_, height_;
    GLuint framebuffer_ = 0;
    GLuint program_ = 0;
};

}  // namespace gles_example
