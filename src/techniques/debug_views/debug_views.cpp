#include "techniques/debug_views/debug_views.hpp"

#include <cstring>

namespace vernier::debug_views {

static_assert(kMotionView == VNR_DEBUG_VIEW_MOTION && kReprojectedView == VNR_DEBUG_VIEW_REPROJECTED &&
              kErrorView == VNR_DEBUG_VIEW_ERROR && kDepthView == VNR_DEBUG_VIEW_DEPTH);

void plan_with_view(const Technique& upscaler, const Frame& frame, Plan& plan) {
    if (frame.variant.has_debug_view()) {
        // A view has no float16_t module, so it needs the upscaler's constants with their weights as floats.
        Frame in_floats = frame;
        in_floats.variant.native_half = false;
        upscaler.plan(in_floats, plan);
        auto* const block = static_cast<std::byte*>(plan.constants_to_fill());
        std::byte* const own = block + kUpscalerBytes;
        std::memcpy(own, block, upscaler.constant_bytes);
        if (frame.variant.input_view) {
            const int view = frame.debug_view;
            std::memcpy(own + offsetof(InputsConstants, view), &view, sizeof(view));
        }
    }
    upscaler.plan(frame, plan);
}

}  // namespace vernier::debug_views
