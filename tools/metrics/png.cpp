#include "metrics/png.hpp"

#include <b64/encode.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

namespace vernier::tools {

std::string png_data_url(const DisplayImage& image) {
    std::vector<uint8_t> codes(image.values().size());
    std::ranges::transform(image.values(), codes.begin(),
                           [](float value) { return static_cast<uint8_t>(std::lround(value * 255)); });

    std::stringstream png;
    const auto append = [](void* stream, void* data, int size) {
        static_cast<std::stringstream*>(stream)->write(static_cast<const char*>(data), size);
    };
    const auto [width, height] = image.size();
    if (stbi_write_png_to_func(append, &png, static_cast<int>(width), static_cast<int>(height), 3, codes.data(), 0) ==
        0) {
        throw std::runtime_error("out of memory while encoding a PNG");
    }

    std::ostringstream url;
    url << "data:image/png;base64,";
    base64::encoder().encode(png, url);
    return std::move(url).str();
}

}  // namespace vernier::tools
