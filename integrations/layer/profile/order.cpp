#include "layer/profile/order.hpp"

#include <algorithm>

namespace vernier::layer {

std::vector<std::string> ids_in(std::string_view order) {
    constexpr std::string_view kSeparators = ", ";
    std::vector<std::string> ids;
    for (size_t start = 0; (start = order.find_first_not_of(kSeparators, start)) != std::string_view::npos;) {
        start += ids.emplace_back(order.substr(start, order.find_first_of(kSeparators, start) - start)).size();
    }
    return ids;
}

std::optional<vnr_vendor> vendor_named(std::string_view id) {
    constexpr std::string_view kPrefix = "vendor.";
    const auto* found = std::ranges::find(kVendorIds, id.starts_with(kPrefix) ? id.substr(kPrefix.size()) : id);
    if (found == kVendorIds.end()) return std::nullopt;
    return static_cast<vnr_vendor>(found - kVendorIds.begin());
}

bool is_temporal_order(std::string_view order) {
    const std::vector<std::string> ids = ids_in(order);
    return !ids.empty() && std::ranges::all_of(ids, [](const std::string& id) {
        const vnr_upscaler* upscaler = vnr_upscaler_find(id.c_str());
        return vendor_named(id) || (upscaler != nullptr && upscaler->temporal);
    });
}

}  // namespace vernier::layer
