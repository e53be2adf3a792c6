#pragma once

#include <string>

#include "metrics/metrics.hpp"

namespace vernier::tools {

// The bytes of a file.
std::string encode_png(const Image<uint8_t, 3>& image);

// The picture as an 8-bit PNG in a data: URL.
std::string png_data_url(const DisplayImage& image);

}  // namespace vernier::tools
