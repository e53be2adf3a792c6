#include "core/resolution.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "core/geometry.hpp"
#include "core/registry.hpp"

namespace vernier {
namespace {

// Indexed by vnr_mode. The custom mode suggests the size of the quality mode.
constexpr std::array<double, VNR_MODE_CUSTOM + 1> kModeRatios{1.5, 1.0, 1.1, 1.3, 1.7, 2.0, 3.0, 1.5};

// A rectangle one pixel across is refused within a larger image, so none is suggested unless the display is.
uint32_t no_sliver(uint32_t length, uint32_t display) { return std::max(length, std::min(display, 2U)); }

uint32_t shrink(uint32_t length, double ratio) {
    return no_sliver(static_cast<uint32_t>(std::lround(length / ratio)), length);
}

}  // namespace

// Rounds down, so that a host's own integer division by kMaxRatio is accepted.
vnr_size smallest_render_size(vnr_size display_size) {
    return {std::max(display_size.width / kMaxRatio, 1U), std::max(display_size.height / kMaxRatio, 1U)};
}

vnr_size smallest_suggested_size(vnr_size display_size) {
    const vnr_size smallest = smallest_render_size(display_size);
    return {no_sliver(smallest.width, display_size.width), no_sliver(smallest.height, display_size.height)};
}

vnr_result check_size(vnr_size size, const char* field, vnr_size limit, const char* limit_name) {
    if (size.width == 0 || size.height == 0) {
        return fail(VNR_ERROR_SIZE, "%s is %ux%u, which is empty.", field, size.width, size.height);
    }
    if (!fits(size, limit)) {
        return fail(VNR_ERROR_SIZE, "%s is %ux%u, more than %s (%ux%u).", field, size.width, size.height, limit_name,
                    limit.width, limit.height);
    }
    return VNR_OK;
}

vnr_result check_ratio(vnr_size render_size, const char* field, vnr_size display_size) {
    const vnr_size least = smallest_render_size(display_size);
    if (!fits(least, render_size) || !fits(render_size, display_size)) {
        return fail(VNR_ERROR_RATIO, "%s is %ux%u; it must lie between %ux%u and display_size (%ux%u).", field,
                    render_size.width, render_size.height, least.width, least.height, display_size.width,
                    display_size.height);
    }
    return VNR_OK;
}

}  // namespace vernier

vnr_result vnr_upscaler_resolution(const vnr_upscaler* upscaler, vnr_size display_size, vnr_mode mode,
                                   vnr_resolution* resolution) {
    using namespace vernier;
    const Technique* technique = nullptr;
    VNR_TRY(find_technique(upscaler, technique));
    VNR_TRY(check_size(display_size, "display_size"));
    VNR_TRY(check_enum(mode, VNR_MODE_CUSTOM, "mode"));
    VNR_TRY(require(resolution, "resolution"));

    const double ratio = kModeRatios[mode];
    const vnr_size optimal{shrink(display_size.width, ratio), shrink(display_size.height, ratio)};
    *resolution = mode == VNR_MODE_CUSTOM ? vnr_resolution{optimal, smallest_suggested_size(display_size), display_size}
                                          : vnr_resolution{optimal, optimal, optimal};
    return VNR_OK;
}
