// The part of GL's state that bears on our passes: how to set it, and how to put the host's back.
#pragma once

#include <array>
#include <bitset>
#include <optional>

#include "backends/gles/device.hpp"

namespace vernier::gles {

// The most that a pass has, and that every device takes: colour attachments or image units.
inline constexpr uint32_t kTargetCount = 4;
inline constexpr uint32_t kTextureUnitCount = VNR_GL_FIRST_HOOK_UNIT;
// Uniform buffer binding points.
inline constexpr GLuint kConstantsPoint = 0;
inline constexpr GLuint kHookConstantsPoint = 1;

using TextureUnits = std::bitset<kTextureUnitCount>;

// The fixed-function state of a draw. The default lets fragments reach their targets unchanged.
class DrawState {
public:
    static DrawState read(const Driver& driver);
    void write(const Driver& driver) const;

    // For state that changes from pass to pass. Each leaves viewports other than the first, and targets that we do not
    // use, as they are.
    static void set_rectangles(const Functions& gl, const std::array<GLfloat, 4>& viewport,
                               const std::array<GLint, 4>& scissor);
    static void set_alpha_written(const Functions& gl, bool written);

    bool encodes_srgb = false;

private:
    uint32_t switches_on_ = 0;  // a bit for each of kSwitches
    bool scissor_test_ = true;
    std::array<bool, kTargetCount> blends_{};
    std::array<GLint, 2> polygon_modes_{GL_FILL_NV, GL_FILL_NV};
    GLint clip_origin_ = GL_LOWER_LEFT_EXT;
    GLint clip_depth_ = GL_NEGATIVE_ONE_TO_ONE_EXT;
};

// Reads what a frame of one stage changes, and puts it back when destroyed. It leaves the last of `units` active.
class SavedState {
public:
    SavedState(const Driver& driver, vnr_stage stage, TextureUnits units);
    SavedState(const SavedState&) = delete;
    SavedState& operator=(const SavedState&) = delete;
    ~SavedState();

private:
    struct Unit {
        GLint texture, sampler;
    };
    struct BufferRange {
        GLint buffer;
        GLint64 start, size;
    };
    struct ImageUnit {
        GLint texture, level, layered, layer, access, format;
    };
    struct Draws {
        DrawState fixed;
        GLint framebuffer, vertex_array;
        std::array<GLfloat, 4> viewport;
        std::array<GLint, 4> scissor;
        std::array<std::array<GLint, 4>, kTargetCount> masks;
    };

    void save_draws();
    void restore_draws(const Draws& draws) const;

    const Driver& driver_;
    TextureUnits units_;
    GLint program_, active_unit_, uniform_buffer_;
    std::array<Unit, kTextureUnitCount> textures_{};
    std::array<BufferRange, kHookConstantsPoint + 1> ranges_{};
    std::optional<Draws> draws_;
    std::array<ImageUnit, kTargetCount> images_{};  // without draws_
};

}  // namespace vernier::gles
