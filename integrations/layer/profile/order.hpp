// An order of upscalers, such as "dlss, neural, quality", of which the layer takes the first that works.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vernier/vendor.h"

namespace vernier::layer {

// By vnr_vendor.
inline constexpr std::array<std::string_view, 3> kVendorIds{"ffx", "dlss", "xess"};

std::vector<std::string> ids_in(std::string_view order);

// Whether or not its library is loaded.
std::optional<vnr_vendor> vendor_named(std::string_view id);

// Whether it has ids, and each is that of an upscaler which takes depth and jitter.
bool is_temporal_order(std::string_view order);

}  // namespace vernier::layer
