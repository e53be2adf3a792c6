// Shaders are embedded compressed, at about a fifth of their size. Each is unpacked when it is first asked for.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

// MinGW's GCC would store a template's zeros in the file, and make a DLL five times as large.
#if defined(__MINGW32__) && !defined(__clang__)
#define VNR_ZEROED_ON_LOAD [[gnu::common]]
#else
#define VNR_ZEROED_ON_LOAD
#endif

namespace vernier {

// Fills `room` from an LZMA stream that the build made, so nothing is checked.
std::string_view decompress(const char* stream, char* room, size_t bytes);

// The room is static, so the result lasts for ever and needs no heap. Untouched, it takes no memory.
template <const char* kStream, size_t kBytes>
std::string_view unpacked() {
    VNR_ZEROED_ON_LOAD static std::array<uint32_t, kBytes / sizeof(uint32_t) + 1> room;
    static const std::string_view whole = decompress(kStream, reinterpret_cast<char*>(room.data()), kBytes);
    return whole;
}

}  // namespace vernier
