#include "runner/describe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "vernier/vernier.hpp"

namespace vernier::tools {

Size render_size_at(float ratio, Size display_size, const vnr_upscaler* upscaler) {
    vnr_resolution range{};
    check(vnr_upscaler_resolution(upscaler, to_api(display_size), VNR_MODE_CUSTOM, &range));
    const auto scaled = [ratio](uint32_t side) {
        return static_cast<uint32_t>(std::lround(static_cast<float>(side) / ratio));
    };
    return {std::clamp(scaled(display_size.width), range.min.width, range.max.width),
            std::clamp(scaled(display_size.height), range.min.height, range.max.height)};
}

vnr_conventions describe_conventions(const DepthConvention& depth) {
    const vnr_depth finite = depth.reversed ? VNR_DEPTH_REVERSED : VNR_DEPTH_STANDARD;
    const vnr_depth infinite = depth.reversed ? VNR_DEPTH_REVERSED_INFINITE : VNR_DEPTH_STANDARD_INFINITE;
    return {.color = VNR_COLOR_HDR,
            .depth = depth.far_plane ? finite : infinite,
            .y_axis = VNR_Y_UP,
            .motion_units = VNR_MOTION_IN_PIXELS};
}

vnr_frame describe_frame(const FrameParameters& parameters, float sharpness) {
    vnr_frame frame = {.render_size = to_api(parameters.render_size),
                       .jitter = {parameters.jitter[0], parameters.jitter[1]},
                       .exposure = parameters.has_exposure ? parameters.exposure : 0.0F,
                       .sharpness = sharpness,
                       .reset = parameters.reset};
    std::ranges::copy(parameters.view, frame.view);
    std::ranges::copy(parameters.projection, frame.projection);
    return frame;
}

vnr_callbacks printing_warnings() {
    return {.log = [](void* /*user*/, vnr_result result, const char* message) {
        if (result >= VNR_WARNING_JITTER_UNUSED) fmt::print(stderr, "{}: {}\n", vnr_result_name(result), message);
    }};
}

}  // namespace vernier::tools
