#include "core/debug_views.hpp"

#include "core/error.hpp"
#include "core/registry.hpp"

namespace vernier {
namespace {

constexpr std::array kNames{"none", "motion", "reprojected", "error", "depth", "rejection", "reactive"};
static_assert(kNames.size() == VNR_DEBUG_VIEW_REACTIVE + 1);

#ifdef VNR_DEBUG_VIEWS
constexpr const char* kWhyAbsent = "ask vnr_upscaler_has_debug_view";
#else
constexpr const char* kWhyAbsent = "this library was built without debug_views in VERNIER_TECHNIQUES";
#endif

bool is_known(vnr_debug_view view) { return static_cast<size_t>(view) < kNames.size(); }

}  // namespace

bool has_debug_view(const Technique& technique, vnr_debug_view view) {
    return view == VNR_DEBUG_VIEW_NONE || (is_known(view) && (technique.debug_views >> view & 1U) != 0);
}

vnr_result set_debug_view(const Setup& setup, vnr_debug_view view, Frame& frame) {
    VNR_TRY(check_enum(view, VNR_DEBUG_VIEW_REACTIVE, "debug_view"));
    // A helper may be given the upscaler's frame.
    if (view == VNR_DEBUG_VIEW_NONE || setup.technique().product != Product::kPicture) {
        return VNR_OK;
    }
    if (!has_debug_view(setup.technique(), view)) {
        return fail(VNR_ERROR_UNSUPPORTED, "debug_view is \"%s\", which %s does not have: %s.", kNames[view],
                    setup.technique().info.id, kWhyAbsent);
    }
    if (!setup.debug_views()) {
        return fail(VNR_ERROR_OPTIONS, "debug_view is \"%s\", but the context was created without debug_views.",
                    kNames[view]);
    }
    frame.debug_view = view;
    frame.variant = showing(view, frame.variant);
    frame.sharpness = 0.0F;
    return VNR_OK;
}

}  // namespace vernier

const char* vnr_debug_view_name(vnr_debug_view view) {
    return vernier::is_known(view) ? vernier::kNames[view] : nullptr;
}

bool vnr_upscaler_has_debug_view(const vnr_upscaler* upscaler, vnr_debug_view view) {
    const vernier::Technique* technique = vernier::technique_of(upscaler);
    return technique != nullptr && vernier::has_debug_view(*technique, view);
}
