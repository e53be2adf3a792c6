#include "core/image_checks.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace vernier {

const char* FormatSupport::missing_ability(const ImageUse& use) const {
    if (use.sampled && !able.sampled) {
        return "sample";
    }
    if (use.filtered && !able.filtered) {
        return "filter";
    }
    if (use.drawn && !able.drawn) {
        return "draw to";
    }
    return use.stored && !able.stored ? "store to" : nullptr;
}

vnr_result check_own_format(const Setup& setup, const ImageUse& use, const FormatSupport& format) {
    const char* ability = format.missing_ability(use);
    return ability == nullptr
               ? VNR_OK
               : fail(VNR_ERROR_UNSUPPORTED, "With this options.stage, %s needs a device that can %s %s.",
                      setup.technique().info.id, ability, format.name);
}

vnr_result check_input_format(const Setup& setup, HostImage input, const FormatSupport& format) {
    const char* name = kHostImages[input]->name;
    if (!format.serves_as(input)) {
        return fail(VNR_ERROR_FORMAT, "%s.format is %s, which cannot hold %s.", name, format.name, name);
    }
    const char* ability = format.missing_ability(setup.host_use(input));
    return ability == nullptr
               ? VNR_OK
               : fail(VNR_ERROR_FORMAT, "%s.format is %s, which the device cannot %s.", name, format.name, ability);
}

vnr_result check_output_format(const Setup& setup, const FormatSupport& format) {
    const char* ability = format.missing_ability(setup.host_use(kOutputImage));
    return ability == nullptr
               ? VNR_OK
               : fail(VNR_ERROR_FORMAT, "output_format is %s, which the device cannot %s.", format.name, ability);
}

// A clear would clamp the sentinel, and every still pixel would seem to have moved by the format's largest value.
vnr_result check_sentinel_fits_snorm(const Setup& setup, const Frame& frame, const char* format_name) {
    const bool used = frame.variant.camera_motion && frame.variant.motion_image && setup.host_use(kMotionImage).any();
    if (used && frame.motion_sentinel > 1.0F) {
        return fail(VNR_ERROR_FORMAT, "motion.format is %s, which cannot hold conventions.motion_sentinel (%g).",
                    format_name, frame.motion_sentinel);
    }
    return VNR_OK;
}

vnr_result check_alias(HostImage earlier, HostImage later) {
    if (earlier == kOutputImage) {
        std::swap(earlier, later);
    }
    return later == kOutputImage && earlier != kColorImage
               ? fail(VNR_ERROR_UNSUPPORTED, "output is the same image as %s.", kHostImages[earlier]->name)
               : VNR_OK;
}

vnr_result check_output_fits_other_targets(const Technique& technique, const Frame& frame) {
    const vnr_size output = frame.region(kHostOutput).image_size;
    for (const Pass& pass : technique.passes) {
        if (pass.stage != VNR_STAGE_FRAGMENT || !pass.runs_in(frame.variant) ||
            !pass.writes(kHostOutput, frame.variant)) {
            continue;
        }
        for (const Binding& target : pass.bindings) {
            if (target.writes() && target.applies_in(frame.variant) &&
                !fits(output, frame.region(*target.image).image_size)) {
                const vnr_size display = frame.capacity.display_size;
                return fail(VNR_ERROR_SIZE,
                            "output.size is %ux%u, larger than the history that is drawn with it, so OpenGL may spoil "
                            "the rest. Set max_output_offset to (%u, %u), or use VNR_OUTPUT_OFF_SCREEN.",
                            output.width, output.height, output.width - std::min(output.width, display.width),
                            output.height - std::min(output.height, display.height));
            }
        }
    }
    return VNR_OK;
}

vnr_result check_work_groups(const Setup& setup, vnr_size largest_group, uint32_t most_threads) {
    for (const Pass& pass : setup.technique().passes) {
        const vnr_size group = pass.group_size;
        const bool allowed = group.width * group.height <= most_threads && fits(group, largest_group);
        if (pass.stage == VNR_STAGE_COMPUTE && setup.may_run(pass) && !allowed) {
            return fail(VNR_ERROR_UNSUPPORTED, "With this options.stage, %s needs work groups of %ux%u threads.",
                        setup.technique().info.id, group.width, group.height);
        }
    }
    return VNR_OK;
}

}  // namespace vernier
