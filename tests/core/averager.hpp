// The description of a user's upscaler, with averager.glsl in both stages. It is sound until a test spoils it.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "vernier/custom.h"

namespace vernier::tests {

struct Averager {
    enum PassIndex { kBlendDraw, kShowDraw, kBlendDispatch, kShowDispatch };

    // Each has an id of its own.
    Averager();
    Averager(const Averager&) = delete;
    Averager& operator=(const Averager&) = delete;

    // Throws if it is refused.
    [[nodiscard]] const vnr_upscaler* add() const;

    std::string id;
    std::array<std::vector<uint32_t>, 4> modules;
    vnr_custom_image mean{.name = "mean", .format = VNR_FORMAT_RGBA32F, .history = true};
    std::array<vnr_binding, 3> blend_bindings{
        {{1, VNR_IMAGE_COLOR}, {2, VNR_IMAGE_OWN, VNR_ACCESS_NEAREST, true}, {0, VNR_IMAGE_OWN, VNR_ACCESS_TARGET}}};
    std::array<vnr_binding, 2> show_bindings{{{1, VNR_IMAGE_OWN}, {0, VNR_IMAGE_OUTPUT, VNR_ACCESS_TARGET}}};
    std::array<vnr_custom_pass, 4> passes{};
    vnr_custom_upscaler desc{};
};

}  // namespace vernier::tests
