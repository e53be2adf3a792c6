// A GL context that fails its test on any error or debug message, and a small view to upscale in it.
#pragma once

#include <glad/gles2.h>
#include <gtest/gtest.h>

#include <functional>
#include <glm/vec2.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpu/gl_context.hpp"
#include "vernier/gles.h"
#include "vernier/vernier.hpp"

namespace vernier::tests {

using tools::gpu::GlApi;
using tools::gpu::GlContext;

// RGBA8, with the bottom row first.
using Pixels = std::vector<std::array<uint8_t, 4>>;

// Of red, green and blue, in steps of 1/255.
double mean_difference(const Pixels& a, const Pixels& b);

// By VERNIER_TEST_GL: es32, which is the default, es30 or desktop.
GlApi tested_api();

// Stands between the library and GL, for devices created after it was set up.
struct Spy {
    static GlContext::Function get_proc_address(const char* name);

    template <typename Function>
    static void replace(const char* name, Function* function) {
        replacements[name] = reinterpret_cast<GlContext::Function>(function);
    }

    // Counts the library's calls of a function, whose glad pointer is `real`.
    template <auto& real>
    static void count(const char* name) {
        static const char* counted = name;
        replace(name, static_cast<std::remove_reference_t<decltype(real)>>([](auto... arguments) {
                    ++calls[counted];
                    return real(arguments...);
                }));
    }

    // Makes the driver seem to lack the extensions whose names contain this.
    static void hide_extensions(const char* part);

    static inline std::map<std::string, GlContext::Function> replacements;
    static inline std::map<std::string, int> calls;
};
#define SPY_COUNT(function) Spy::count<glad_##function>(#function)

class GlesTest : public testing::Test {
protected:
    GlesTest();
    void TearDown() override;

    // Replaces the GL context, and so loses every object.
    void open_context();
    static bool is_desktop() { return tested_api() == GlApi::kDesktop33; }

    std::optional<GlContext> gl_;
};

// Textures go with their GL context. `pixels` are floats, or null.
vnr_gl_image make_texture(GLenum format, vnr_size size, const float* pixels = nullptr);
GLuint make_framebuffer(GLuint texture);
// Leaves it bound for reading.
Pixels read_framebuffer(GLuint framebuffer, vnr_size size, vnr_offset offset = {});
void fill_framebuffer(GLuint framebuffer, float red, float green, float blue, float alpha);

// A camera with one of GL's own projections slides up and to the right across a finely patterned wall.
struct View {
    static constexpr vnr_size kDisplay{64, 48};
    static constexpr vnr_size kRender{32, 24};
    static constexpr glm::vec2 kPan{0.3F, 0.2F};  // display pixels in a frame

    explicit View(const char* upscaler = "fast");

    // From the descriptors as they now are. It makes the output too, unless that exists or is a framebuffer.
    vnr_result create(decltype(&vnr_gl_context_create) create_context = vnr_gl_context_create);
    vnr_result create_device();
    [[nodiscard]] bool has(vnr_gl_feature feature);

    // Renders a frame's inputs, and sets `frame` and `gl_frame` for it.
    void prepare(int index);
    vnr_result record() { return vnr_gl_record(context.get(), &frame, &gl_frame); }
    // Of the output's rectangle.
    [[nodiscard]] Pixels read() const;
    // Creates the context if need be, and runs `before_record` on each frame.
    Pixels play(
        int frame_count = 3, const std::function<void()>& before_record = [] {});
    [[nodiscard]] Pixels truth(int index) const;

    vnr_gl_device_desc device_desc{.get_proc_address = Spy::get_proc_address, .debug_labels = true};
    vnr_context_desc desc{.display_size = kDisplay, .max_render_size = kRender};
    vnr_gl_context_desc gl_desc{.output_format = GL_RGBA8};
    vnr_frame frame{.exposure = 1};
    vnr_gl_frame gl_frame{};
    vnr_gl_clip_depth projection_depth = VNR_GL_NEGATIVE_ONE_TO_ONE;
    UniqueDevice device;
    UniqueContext context;
};

// Whether the call failed so, with a message that contains `words`.
testing::AssertionResult refused(vnr_result result, vnr_result expected, const char* words);

}  // namespace vernier::tests
