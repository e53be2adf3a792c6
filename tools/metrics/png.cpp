#include "metrics/png.hpp"

#include <stb/stb_image_write.h>

#ifdef _WIN32
#include <windows.h>
// After the header that it needs.
#include <wincrypt.h>
#else
#include <b64/encode.h>
#endif

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

namespace vernier::tools {
namespace {

std::string in_base64(const std::string& bytes) {
#ifdef _WIN32
    std::string text(2 * bytes.size() + 4, 0);
    auto length = static_cast<DWORD>(text.size());
    CryptBinaryToStringA(reinterpret_cast<const BYTE*>(bytes.data()), static_cast<DWORD>(bytes.size()),
                         CRYPT_STRING_BASE64 | CRYPT_STRING_NOCRLF, text.data(), &length);
    return text.substr(0, length);
#else
    std::istringstream input(bytes);
    std::ostringstream text;
    base64::encoder().encode(input, text);
    return std::move(text).str();
#endif
}

}  // namespace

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
    return "data:image/png;base64," + in_base64(encode_png(codes));
}

}  // namespace vernier::tools
