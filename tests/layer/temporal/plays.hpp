// Plays the test game, with or without the layer, and compares its frames.
#pragma once

#include <xxhash.h>

#include <cmath>
#include <span>

#include "game_shaders.inc"
#include "layer/profile/profile.hpp"
#include "support/x_server.hpp"
#include "tools/scratch.hpp"

namespace vernier::tests {

inline constexpr int kWidth = 156, kHeight = 92;  // the game's default
using Pixels = std::string;                       // RGBA bytes

inline layer::Anchor at_shader(std::span<const uint32_t> words) {
    return {.shader = XXH3_64bits(words.data(), words.size_bytes())};
}

// What the analyzer cannot know: the tone mapper's exposure, and which pass is the game's own anti-aliasing.
inline layer::Profile edited(layer::Profile draft) {
    draft.scene.exposure = 1;
    draft.skips = {{.at = at_shader(kSmooth), .copy = layer::TargetRule{.binding = 1}}};
    return draft;
}

// With no window there is no present and no size to go by.
inline layer::Profile headless_profile() {
    layer::Profile profile;
    profile.upscale.at = at_shader(kGrade);
    profile.scene = {.color = {VK_FORMAT_R16G16B16A16_SFLOAT}, .depth = {.name = "depth"}};
    profile.constants = {.signature = {0, 0, 0, 0, {}, 0, 0, {}, {}, {}, -1},
                         .view = layer::MatrixRule{-52, VNR_MATRIX_3X4_ROWS},
                         .projection = layer::MatrixRule{-4},
                         .size = 124};
    profile.reactive.from = at_shader(kFog);
    profile.frame.boundary = layer::Anchor{.target = layer::TargetRule{.name = "shadow"}};
    return edited(profile);
}

// Of the colour, in dB.
inline double psnr(const Pixels& a, const Pixels& b) {
    if (a.size() != size_t{4} * kWidth * kHeight || b.size() != a.size())
        throw std::runtime_error("a frame is missing");
    double sum = 0;
    for (size_t index = 0; index < a.size(); ++index) {
        const int difference = static_cast<uint8_t>(a[index]) - static_cast<uint8_t>(b[index]);
        sum += index % 4 == 3 ? 0 : difference * difference;
    }
    return 10 * std::log10(255.0 * 255 * 3 * kWidth * kHeight / sum);
}

inline Pixels alpha_of(const Pixels& pixels) {
    Pixels alpha;
    for (size_t index = 3; index < pixels.size(); index += 4) alpha += pixels[index];
    return alpha;
}

// Runs under the validation layer, and fails the test if that or the game complains.
class Play {
public:
    struct Setup {
        std::string arguments;
        std::optional<layer::Profile> profile;
        std::string environment;
        const char* program = "vernier_test_game";
        bool window = false;
        std::string at_stop;  // a shell command, run in the play's folder while the game waits at --stop
    };

    explicit Play(const Setup& setup) {
        std::string environment = setup.environment;
        std::optional<XServer> server;
        if (setup.window) environment += " DISPLAY=" + server.emplace("320x240x24").display();
        if (setup.profile) {
            std::ofstream(folder / "profile.toml") << write_profile(*setup.profile);
            environment += " VERNIER_LAYER=1 VERNIER_PROFILE=profile.toml";
        }
        const std::string typist =
            setup.at_stop.empty() ? ""
                                  : "{ for _ in $(seq 1200); do grep -qs stopped said && break; sleep 0.1; done; " +
                                        setup.at_stop + "; sleep 0.2; echo; } | ";
        const std::string command = "cd '" + folder.path().string() + "' && " + typist +
                                    "XDG_DATA_DIRS='" VERNIER_BUILD_FOLDER
                                    "/share':${XDG_DATA_DIRS:-/usr/local/share:/usr/share} " +
                                    "VERNIER_LOG=log VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation "
                                    "VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT " +
                                    environment + " '" VERNIER_BUILD_FOLDER "/bin/" + setup.program + "' --output . " +
                                    (setup.window ? "" : "--headless ") + setup.arguments + " >said 2>&1";
        EXPECT_EQ(std::system(command.c_str()), 0) << setup.arguments;
        EXPECT_THAT(contents_of(folder / "said").substr(0, 3000),
                    testing::MatchesRegex("(stopped\n|Vernier: The dump[^\n]*\n)*"))
            << setup.arguments;
        log = contents_of(folder / "log");
    }

    [[nodiscard]] Pixels frame(int index) const { return contents_of(folder / (std::to_string(index) + ".rgba")); }

    ScratchFolder folder;
    std::string log;
};

// The game's frames with 16 samples for each pixel.
class Truth {
public:
    Truth(const std::string& arguments, int first, int end)
        : first_(first),
          end_(end),
          play_({arguments + " --no-smoothing --size " + std::to_string(kSide * kWidth) + "x" +
                 std::to_string(kSide * kHeight) + " --first-frame " + std::to_string(first) + " --frames " +
                 std::to_string(end)}) {}

    [[nodiscard]] Pixels frame(int index) const {
        const Pixels large = play_.frame(index);
        std::vector<int> sums(size_t{4} * kWidth * kHeight, kSide * kSide / 2);
        for (size_t at = 0; at < large.size(); ++at) {
            const size_t x = at / 4 % (size_t{kSide} * kWidth) / kSide, y = at / 4 / (size_t{kSide} * kWidth) / kSide;
            sums[4 * (y * kWidth + x) + at % 4] += static_cast<uint8_t>(large[at]);
        }
        Pixels pixels;
        for (const int sum : sums) pixels += static_cast<char>(sum / (kSide * kSide));
        return pixels;
    }

    // The mean PSNR of its frames.
    [[nodiscard]] double score(const Play& play) const {
        double sum = 0;
        for (int index = first_; index < end_; ++index) sum += psnr(play.frame(index), frame(index));
        return sum / (end_ - first_);
    }

private:
    static constexpr int kSide = 4;

    int first_, end_;
    Play play_;
};

}  // namespace vernier::tests
