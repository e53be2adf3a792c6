// Whether an image's format suits its purpose and the device. Each backend has a table of formats, and the names in it.
#pragma once

#include "core/setup.hpp"

namespace vernier {

// What a format can serve as: a bit for each HostImage.
inline constexpr uint32_t kHoldsMask = 1U << kReactiveImage;
inline constexpr uint32_t kHoldsScalar = kHoldsMask | 1U << kExposureImage;
inline constexpr uint32_t kHoldsPicture = kHoldsMask | 1U << kColorImage | 1U << kOpaqueColorImage |
                                          1U << kOutputImage | 1U << kPreviousColorImage | 1U << kUiImage |
                                          1U << kPreviousUiImage;
inline constexpr uint32_t kHoldsMotion = 1U << kMotionImage;
inline constexpr uint32_t kHoldsDepth = 1U << kDepthImage;

// One format on one device.
struct FormatSupport {
    const char* name = nullptr;
    uint32_t roles = 0;
    ImageUse able;  // every use that the device allows

    [[nodiscard]] bool serves_as(HostImage image) const { return (roles >> image & 1U) != 0; }
    // Null, or what the device cannot do, as a verb.
    [[nodiscard]] const char* missing_ability(const ImageUse& use) const;
};

vnr_result check_own_format(const Setup& setup, const ImageUse& use, const FormatSupport& format);
vnr_result check_input_format(const Setup& setup, HostImage input, const FormatSupport& format);
vnr_result check_output_format(const Setup& setup, const FormatSupport& format);
// Against the motion image's format, if that is SNORM.
vnr_result check_sentinel_fits_snorm(const Setup& setup, const Frame& frame, const char* format_name);

// For two of a frame's images that are one; `earlier` comes first in HostImage.
vnr_result check_alias(HostImage earlier, HostImage later);

// After a draw, OpenGL leaves undefined whatever part of a target lies beyond the smallest of them.
vnr_result check_output_fits_other_targets(const Technique& technique, const Frame& frame);

vnr_result check_work_groups(const Setup& setup, vnr_size largest_group, uint32_t most_threads);

}  // namespace vernier
