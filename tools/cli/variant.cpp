#include "cli/variant.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "runner/describe.hpp"
#include "vernier/vernier.hpp"

namespace vernier::tools {

const vnr_upscaler& find_upscaler(const std::string& id) {
    if (const vnr_upscaler* found = vnr_upscaler_find(id.c_str())) return *found;
    std::string message = "there is no upscaler \"" + id + "\"; the ids are:";
    for (const vnr_upscaler* upscaler : upscalers()) message.append(" ").append(upscaler->id);
    throw std::runtime_error(message);
}

const char* stage_name(vnr_stage stage) { return stage == VNR_STAGE_COMPUTE ? "compute" : "fragment"; }

void Variant::declare(Arguments& arguments) {
    arguments.choice("--stage", stage, {stage_name(VNR_STAGE_FRAGMENT), stage_name(VNR_STAGE_COMPUTE)},
                     "The kind of shader");
    arguments.flag("--tone-mapped", tone_mapped, "Use the shaders for display-range colour");
    arguments.flag("--camera-motion", camera_motion,
                   "Take motion from depth; ignore motion vectors and the reactive mask");
    arguments.flag("--no-reactive", no_reactive, "Ignore the reactive mask");
}

vnr_options Variant::options(const vnr_upscaler& upscaler) const {
    return {.stage = stage == stage_name(VNR_STAGE_COMPUTE) ? VNR_STAGE_COMPUTE : VNR_STAGE_FRAGMENT,
            .motion = camera_motion ? VNR_MOTION_CAMERA : VNR_MOTION_IMAGE,
            .reactive_mask = upscaler.reactive_mask != VNR_REACTIVE_NONE && !camera_motion && !no_reactive};
}

vnr_context_desc Variant::context_desc(const vnr_upscaler& upscaler, Size display_size, Size max_render_size,
                                       const DepthConvention& depth) const {
    vnr_context_desc desc = {.upscaler = &upscaler,
                             .display_size = to_api(display_size),
                             .max_render_size = to_api(max_render_size),
                             .conventions = describe_conventions(depth),
                             .options = options(upscaler)};
    if (tone_mapped) desc.conventions.color = VNR_COLOR_TONE_MAPPED;
    return desc;
}

void Resolution::declare(Arguments& arguments) {
    arguments.size("--display", display_size, "The size of the output");
    arguments.number("--scale", scale, 1.0F, 3.0F, "Display size over render size");
}

Size Resolution::render_size(const vnr_upscaler& upscaler) const {
    vnr_resolution range{};
    check(vnr_upscaler_resolution(&upscaler, to_api(display_size), VNR_MODE_CUSTOM, &range));
    const auto scaled = [this](uint32_t side) {
        return static_cast<uint32_t>(std::lround(static_cast<float>(side) / scale));
    };
    return {std::clamp(scaled(display_size.width), range.min.width, range.max.width),
            std::clamp(scaled(display_size.height), range.min.height, range.max.height)};
}

}  // namespace vernier::tools
