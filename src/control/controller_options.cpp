#include "control/controller_options.hpp"

#include <array>

#include "control/size_ladder.hpp"
#include "core/error.hpp"
#include "core/geometry.hpp"
#include "core/resolution.hpp"

namespace vernier::control {
namespace {

struct Preset {
    float frames_per_second, min_scale, max_scale, margin, hysteresis, cooldown_seconds;
};

// Indexed by vnr_controller_preset.
constexpr std::array<Preset, VNR_CONTROLLER_HIGH + 1> kPresets{{
    {60.0F, 0.5F, 0.85F, 0.004F, 0.03F, 0.1F},
    {30.0F, 0.34F, 0.7F, 0.04F, 0.04F, 1.0F},
    {60.0F, 0.5F, 1.0F, 0.002F, 0.02F, 0.05F},
}};

constexpr uint32_t kDefaultAlignment = 2;

vnr_result read_number(float& value, const char* field, float preset, float least, float most) {
    if (value == 0) {
        value = preset;
    }
    if (!(value >= least && value <= most)) {
        return fail(VNR_ERROR_VALUE, "%s is %g; it must lie between %g and %g, or be 0 for the preset's.", field,
                    static_cast<double>(value), static_cast<double>(least), static_cast<double>(most));
    }
    return VNR_OK;
}

vnr_result read_scales(vnr_controller_desc& desc, const Preset& preset) {
    // A bound that is given moves the preset's other bound out of its way.
    const float preset_min = desc.max_scale > 0 ? std::min(preset.min_scale, desc.max_scale) : preset.min_scale;
    VNR_TRY(read_number(desc.min_scale, "min_scale", preset_min, 0, 1));
    VNR_TRY(read_number(desc.max_scale, "max_scale", std::max(preset.max_scale, desc.min_scale), 0, 1));
    if (desc.min_scale > desc.max_scale) {
        return fail(VNR_ERROR_VALUE, "min_scale (%g) is more than max_scale (%g).", static_cast<double>(desc.min_scale),
                    static_cast<double>(desc.max_scale));
    }
    return VNR_OK;
}

vnr_result read_range(vnr_resolution& range, vnr_size display_size) {
    range.max = or_default(range.max, display_size);
    range.min = or_default(range.min, smallest_suggested_size(display_size));
    range.optimal = or_default(range.optimal, range.max);
    VNR_TRY(check_size(range.max, "range.max", display_size, "display_size"));
    VNR_TRY(check_size(range.min, "range.min", range.max, "range.max"));
    return check_size(range.optimal, "range.optimal", display_size, "display_size");
}

vnr_result check_alignment(const vnr_controller_desc& desc) {
    if (desc.alignment > VNR_MAX_SIZE) {
        return fail(VNR_ERROR_VALUE, "alignment is %u, more than VNR_MAX_SIZE.", desc.alignment);
    }
    for (const auto axis : {&vnr_size::width, &vnr_size::height}) {
        const uint32_t least = desc.range.min.*axis;
        const uint32_t most = desc.range.max.*axis;
        const auto side = SizeLadder::aligned_side(least, most, desc.display_size.*axis, desc.alignment);
        if (side.least > side.most) {
            return fail(VNR_ERROR_VALUE, "alignment is %u, but range allows no multiple of it: only %u to %u.",
                        desc.alignment, least, most);
        }
    }
    return VNR_OK;
}

}  // namespace

vnr_result read_options(const vnr_controller_desc* desc, vnr_controller_desc& options) {
    VNR_TRY(require(desc, "desc"));
    VNR_TRY(check_reserved(*desc, "vnr_controller_desc"));
    VNR_TRY(check_size(desc->display_size, "display_size"));
    VNR_TRY(check_enum(desc->preset, VNR_CONTROLLER_HIGH, "preset"));
    if (desc->steps == 1 || desc->steps > VNR_MAX_CONTROLLER_STEPS) {
        return fail(VNR_ERROR_VALUE, "steps is %u; it must lie between 2 and %d, or be 0 for any size.", desc->steps,
                    VNR_MAX_CONTROLLER_STEPS);
    }

    options = *desc;
    const Preset& preset = kPresets[desc->preset];
    VNR_TRY(read_number(options.frames_per_second, "frames_per_second", preset.frames_per_second, 0.1F, 10000));
    VNR_TRY(read_number(options.margin, "margin", preset.margin, 0, 0.5F));
    VNR_TRY(read_number(options.hysteresis, "hysteresis", preset.hysteresis, 0, 0.5F));
    VNR_TRY(read_number(options.cooldown_seconds, "cooldown_seconds", preset.cooldown_seconds, 0, 60));
    VNR_TRY(read_scales(options, preset));
    VNR_TRY(read_range(options.range, options.display_size));
    if (options.alignment == 0) {
        options.alignment = kDefaultAlignment;
    }
    return check_alignment(options);
}

}  // namespace vernier::control
