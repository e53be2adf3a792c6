// Paths cross the API in UTF-8. path::string() would throw on Windows for a name outside the ANSI code page.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace vernier::dump {

inline std::filesystem::path from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

inline std::string to_utf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

}  // namespace vernier::dump
