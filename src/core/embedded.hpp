// Shaders are embedded deflated, at under a third of their size. Each is unpacked when it is first asked for.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace vernier {

// A stream of RFC 1951 that the build made, so nothing is checked. Returns the bytes written.
size_t inflate(const char* stream, char* room);

// The room is static, so the result lasts for ever and needs no heap. Untouched, it takes no memory.
template <const char* kStream, size_t kBytes>
std::string_view unpacked() {
    static std::array<uint32_t, kBytes / sizeof(uint32_t) + 1> room;
    static const size_t size = inflate(kStream, reinterpret_cast<char*>(room.data()));
    return {reinterpret_cast<const char*>(room.data()), size};
}

}  // namespace vernier
