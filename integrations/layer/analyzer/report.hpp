// A capture's files. docs/layer.md describes them.
#pragma once

#include "layer/analyzer/suggestions.hpp"

namespace vernier::layer {

// Into a new folder: `folder`, or else `folder`-2 and so on. Returns the page's path.
std::string write_report(const Capture& capture, const std::string& folder);

std::string to_json(const Capture& capture, const Suggestions& suggestions);
std::string to_page(const Capture& capture, const Suggestions& suggestions);

// What both of those call things.
const char* kind_name(vnr_matrix_kind kind);
std::string_view layout_name(vnr_matrix_layout layout);
const char* compare_name(VkCompareOp compare);

}  // namespace vernier::layer
