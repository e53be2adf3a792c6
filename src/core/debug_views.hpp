// Which frames may show a debug view, and the variant that does. techniques/debug_views has the passes.
#pragma once

#include "core/setup.hpp"

namespace vernier {

bool has_debug_view(const Technique& technique, vnr_debug_view view);

// The upscaler runs its off-screen form, which leaves the output to the view. Nothing that enters the history changes.
constexpr Variant showing(vnr_debug_view view, Variant variant) {
    variant.rejection_view = view == VNR_DEBUG_VIEW_REJECTION;
    variant.input_view = !variant.rejection_view;
    variant.off_screen = true;
    variant.sharpen = false;
    return variant;
}

// For a frame that has its variant and sharpness.
vnr_result set_debug_view(const Setup& setup, vnr_debug_view view, Frame& frame);

}  // namespace vernier
