// Runs the OpenGL ES example for a moment with no window, loses its GL context on the way as a phone's game does in the
// background, prints the upscaler's GPU time and saves the last frame.
#include <array>
#include <exception>
#include <fstream>
#include <iostream>
#include <optional>
#include <vector>

#include "gpu/gl_context.hpp"
#include "upscaling.hpp"

namespace gles_example {
namespace {

constexpr vnr_size kDisplaySize{640, 360};
constexpr uint32_t kFrameCount = 40;
constexpr uint32_t kFrameOfLoss = 8;

// Stands in for a window.
struct Window : vernier::tools::gpu::GlContext {
    Window() { resize_default_framebuffer(kDisplaySize.width, kDisplaySize.height); }
};

// GL's first row is the bottom one, and a PPM file's the top one.
void save_ppm(const char* path) {
    std::ofstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(path, std::ios::binary);
    file << "P6 " << kDisplaySize.width << ' ' << kDisplaySize.height << " 255\n";
    std::vector<std::array<char, 4>> row(kDisplaySize.width);
    for (GLint y = kDisplaySize.height - 1; y >= 0; --y) {
        glReadPixels(0, y, kDisplaySize.width, 1, GL_RGBA, GL_UNSIGNED_BYTE, row.data());
        for (const std::array<char, 4>& rgba : row) {
            file.write(rgba.data(), 3);
        }
    }
    file.close();
}

void run(const char* picture_path) {
    const vnr_context_desc desc = describe_context(kDisplaySize);
    ProgramCache cache;
    std::optional<Window> window;
    std::optional<Game> game;
    std::optional<Upscaling> upscaling;
    for (uint32_t index = 0; index < kFrameCount; ++index) {
        if (!window || !game || !upscaling || index == kFrameOfLoss) {
            if (upscaling) {
                upscaling->on_context_lost();
            }
            window.emplace();
            game.emplace(desc.max_render_size.width, desc.max_render_size.height);
            upscaling.emplace(desc, cache);
        }
        upscaling->draw_frame(*game, index);
    }
    save_ppm(picture_path);

    vnr_timings timings{};
    if (upscaling && vnr_context_timings(upscaling->context(), 0, &timings) == VNR_OK) {
        for (uint32_t pass = 0; pass < timings.pass_count; ++pass) {
            std::cout << timings.passes[pass].name << ": " << timings.passes[pass].milliseconds << " ms\n";
        }
    }
}

}  // namespace
}  // namespace gles_example

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: vernier_gles_example OUTPUT.ppm\n";
        return 2;
    }
    try {
        gles_example::run(argv[1]);
    } catch (const std::ios::failure&) {
        std::cerr << "Cannot write " << argv[1] << ".\n";
        return 2;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
