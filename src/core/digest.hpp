// FNV-1a, of Fowler, Noll and Vo: the same in every run and on every platform.
#pragma once

#include <cstdint>
#include <string_view>

namespace vernier {

class Digest {
public:
    constexpr Digest& add(uint32_t number) {
        value_ = (value_ ^ number) * 0x100000001B3U;
        return *this;
    }
    constexpr Digest& add(std::string_view bytes) {
        for (const char byte : bytes) {
            add(static_cast<uint8_t>(byte));
        }
        return *this;
    }
    [[nodiscard]] constexpr uint64_t value() const { return value_; }

private:
    uint64_t value_ = 0xCBF29CE484222325U;
};

}  // namespace vernier
