#include "view/render_sizer.hpp"

#include "runner/describe.hpp"

namespace vernier::tools::view {

void RenderSizer::configure(const StageSettings& settings, Size display_size) {
    fixed_size_ = render_size_at(settings.ratio, display_size, nullptr);
    if (!settings.dynamic.on) {
        controller_.reset();
        return;
    }
    vnr_resolution range{};
    check(vnr_upscaler_resolution(nullptr, tools::to_api(display_size), VNR_MODE_CUSTOM, &range));
    range.optimal = tools::to_api(fixed_size_);
    const vnr_controller_desc desc = {.display_size = tools::to_api(display_size),
                                      .preset = settings.dynamic.preset,
                                      .frames_per_second = settings.dynamic.frames_per_second,
                                      .range = range};
    if (controller_) {
        check(vnr_controller_configure(controller_.get(), &desc));
    } else {
        check(vnr_controller_create(&desc, nullptr, out(controller_)));
    }
    check(vnr_controller_thermal_headroom(controller_.get(), settings.dynamic.thermal_headroom));
}

SizeRange RenderSizer::range() const {
    const std::optional<vnr_controller_status> known = status();
    return known ? SizeRange{from_api(known->min_size), from_api(known->max_size)}
                 : SizeRange{fixed_size_, fixed_size_};
}

Size RenderSizer::render_size(uint64_t frame_number) {
    if (!controller_) return fixed_size_;
    vnr_size size{};
    check(vnr_controller_render_size(controller_.get(), frame_number, &size));
    return from_api(size);
}

void RenderSizer::report(uint64_t frame_number, float gpu_milliseconds, float cpu_milliseconds) {
    if (controller_) check(vnr_controller_report(controller_.get(), frame_number, gpu_milliseconds, cpu_milliseconds));
}

std::optional<vnr_controller_status> RenderSizer::status() const {
    if (!controller_) return std::nullopt;
    vnr_controller_status status{};
    check(vnr_controller_get_status(controller_.get(), &status));
    return status;
}

}  // namespace vernier::tools::view
