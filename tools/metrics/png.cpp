#include "metrics/png.hpp"

#include <b64/encode.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

namespace vernier::tools {

std::string encode_png(const Image<uint8_t, 3>& image) {
    std::string png;
    const auto append = [](void* text, void* data, int size) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
    };
    const auto [width, height] = image.size();
    if (stbi_write_png_to_func(append, &png, static_cast<int>(width), static_cast<int>(height), 3,
                               image.values().data(), 0) == 0) {
        throw std::runtime_error("out of memory while encoding a PNG");
    }
    return png;
}

std::string png_data_url(const DisplayImage& image) {
    Image<uint8_t, 3> codes(image.size());
    std::ranges::transform(image.values(), codes.values().begin(),
                           [](float value) { return static_cast<uint8_t>(std::lround(value * 255)); });
    std::istringstream png(encode_png(codes));
    std::ostringstream url;
    url << "data:image/png;base64,";
    base64::encoder().encode(png, url);
    return std::move(url).str();
}

}  // namespace vernier::tools
