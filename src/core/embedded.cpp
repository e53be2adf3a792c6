// The library links nothing, so it cannot call zlib. The numbers here are those of RFC 1951, section 3.2.
#include "core/embedded.hpp"

#include <algorithm>
#include <span>

namespace vernier {
namespace {

constexpr uint32_t kEndOfBlock = 256;
constexpr size_t kLiteralSymbols = 288;
constexpr size_t kDistanceSymbols = 32;
constexpr size_t kLongestCode = 15;

class Bits {
public:
    explicit Bits(const char* stream) : stream_(stream) {}

    uint32_t take(uint32_t count) {
        uint32_t value = 0;
        for (uint32_t bit = 0; bit < count; ++bit, ++position_) {
            value |= (static_cast<uint8_t>(stream_[position_ / 8]) >> position_ % 8 & 1U) << bit;
        }
        return value;
    }

    void skip_to_byte() { position_ = (position_ + 7) / 8 * 8; }

private:
    const char* stream_;
    size_t position_ = 0;
};

// Codes of one length count up in the order of their symbols, and follow on from the shorter ones.
class Code {
public:
    explicit Code(std::span<const uint8_t> lengths) {
        size_t sorted = 0;
        for (size_t length = 1; length <= kLongestCode; ++length) {
            for (size_t symbol = 0; symbol < lengths.size(); ++symbol) {
                if (lengths[symbol] == length) {
                    symbols_[sorted++] = static_cast<uint16_t>(symbol);
                    ++counts_[length];
                }
            }
        }
    }

    uint32_t read(Bits& bits) const {
        uint32_t shorter = 0;
        uint32_t rank = bits.take(1);
        for (size_t length = 1; rank >= counts_[length]; ++length) {
            shorter += counts_[length];
            rank = (rank - counts_[length]) * 2 + bits.take(1);
        }
        return symbols_[shorter + rank];
    }

private:
    std::array<uint16_t, kLongestCode + 1> counts_{};
    std::array<uint16_t, kLiteralSymbols> symbols_{};
};

struct Codes {
    Code literals, distances;
};

using Lengths = std::array<uint8_t, kLiteralSymbols + kDistanceSymbols>;

Codes codes_of(const Lengths& lengths, size_t literals, size_t distances) {
    return {Code({lengths.data(), literals}), Code({lengths.data() + literals, distances})};
}

Codes fixed_codes() {
    Lengths lengths{};
    for (size_t symbol = 0; symbol < lengths.size(); ++symbol) {
        lengths[symbol] = symbol < 144 ? 8 : symbol < 256 ? 9 : symbol < 280 ? 7 : symbol < kLiteralSymbols ? 8 : 5;
    }
    return codes_of(lengths, kLiteralSymbols, kDistanceSymbols);
}

Codes read_codes(Bits& bits) {
    constexpr std::array<uint8_t, 19> kOrder{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    const size_t literals = bits.take(5) + 257;
    const size_t distances = bits.take(5) + 1;
    std::array<uint8_t, kOrder.size()> own_lengths{};
    for (const uint8_t symbol : std::span(kOrder).first(bits.take(4) + 4)) {
        own_lengths[symbol] = static_cast<uint8_t>(bits.take(3));
    }

    const Code code(own_lengths);
    Lengths lengths{};
    for (uint8_t* next = lengths.data(); next < lengths.data() + literals + distances;) {
        const uint32_t symbol = code.read(bits);
        if (symbol <= kLongestCode) {
            *next++ = static_cast<uint8_t>(symbol);
        } else if (symbol == 16) {
            next = std::fill_n(next, bits.take(2) + 3, uint8_t{next[-1]});
        } else {
            next += symbol == 17 ? bits.take(3) + 3 : bits.take(7) + 11;
        }
    }
    return codes_of(lengths, literals, distances);
}

// Lengths and distances are like floating-point numbers: `steps` symbols for each doubling, and further bits between.
uint32_t read_scaled(Bits& bits, uint32_t symbol, uint32_t steps) {
    if (symbol < steps) {
        return symbol;
    }
    const uint32_t further = symbol / steps - 1;
    return ((steps + symbol % steps) << further) + bits.take(further);
}

char* inflate_block(Bits& bits, const Codes& codes, char* next) {
    for (uint32_t symbol = codes.literals.read(bits); symbol != kEndOfBlock; symbol = codes.literals.read(bits)) {
        if (symbol < kEndOfBlock) {
            *next++ = static_cast<char>(symbol);
            continue;
        }
        const uint32_t length = symbol == 285 ? 258 : read_scaled(bits, symbol - kEndOfBlock - 1, 4) + 3;
        const char* earlier = next - 1 - read_scaled(bits, codes.distances.read(bits), 2);
        for (uint32_t count = 0; count < length; ++count) {
            *next++ = *earlier++;
        }
    }
    return next;
}

char* copy_block(Bits& bits, char* next) {
    bits.skip_to_byte();
    const uint32_t length = bits.take(32) & 0xFFFFU;
    return std::generate_n(next, length, [&] { return static_cast<char>(bits.take(8)); });
}

}  // namespace

size_t inflate(const char* stream, char* room) {
    Bits bits(stream);
    char* next = room;
    for (bool last = false; !last;) {
        last = bits.take(1) != 0;
        const uint32_t kind = bits.take(2);
        next = kind == 0 ? copy_block(bits, next)
                         : inflate_block(bits, kind == 1 ? fixed_codes() : read_codes(bits), next);
    }
    return static_cast<size_t>(next - room);
}

}  // namespace vernier
