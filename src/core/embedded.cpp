// The library links nothing, so it cannot call liblzma. The format is Igor Pavlov's LZMA, with the parameters of xz's
// presets: lc = 3, lp = 0, pb = 2.
#include "core/embedded.hpp"

#include <algorithm>
#include <span>

namespace vernier {
namespace {

constexpr uint32_t kChanceBits = 11;
constexpr uint32_t kAdaptationShift = 5;
constexpr size_t kStates = 12;          // what the last few packets were ...
constexpr uint32_t kAfterLiteral = 7;   // ... and below this, the very last was a literal
constexpr size_t kAlignments = 4;       // of a packet's position in the output
constexpr uint32_t kShortestMatch = 2;  // bytes
constexpr uint32_t kFirstFarSlot = 14;  // from here, only a distance's last kFarModelledBits are modelled
constexpr uint32_t kFarModelledBits = 4;

// That a bit is 0, learnt from those before it.
struct Chance {
    uint16_t of_zero = 1U << (kChanceBits - 1);
};

template <size_t kCount>
using Chances = std::array<Chance, kCount>;

class RangeDecoder {
public:
    // The first of the five is always zero.
    explicit RangeDecoder(const uint8_t* bytes) : next_(bytes) {
        while (next_ < bytes + 5) {
            code_ = code_ << 8 | *next_++;
        }
    }

    uint32_t bit(Chance& chance) {
        const uint32_t bound = (range_ >> kChanceBits) * chance.of_zero;
        const bool one = code_ >= bound;
        const uint32_t old = chance.of_zero;
        chance.of_zero = static_cast<uint16_t>(one ? old - (old >> kAdaptationShift)
                                                   : old + (((1U << kChanceBits) - old) >> kAdaptationShift));
        narrow(one ? bound : 0, one ? range_ - bound : bound);
        return one ? 1 : 0;
    }

    uint32_t even_bits(uint32_t count) {
        uint32_t value = 0;
        for (; count > 0; --count) {
            const uint32_t half = range_ / 2;
            const bool one = code_ >= half;
            narrow(one ? half : 0, half);
            value = value * 2 + (one ? 1 : 0);
        }
        return value;
    }

    // From the highest bit down. The bits so far, after a leading 1, choose the next one's chance.
    uint32_t number(std::span<Chance> tree) {
        size_t node = 1;
        while (node < tree.size()) {
            node = node * 2 + bit(tree[node]);
        }
        return static_cast<uint32_t>(node - tree.size());
    }

    // The same from the lowest bit up.
    uint32_t reversed_number(std::span<Chance> tree, uint32_t bits) {
        const uint32_t reversed = number(tree.first(size_t{1} << bits));
        uint32_t value = 0;
        for (uint32_t place = 0; place < bits; ++place) {
            value = value * 2 + (reversed >> place & 1U);
        }
        return value;
    }

private:
    void narrow(uint32_t start, uint32_t range) {
        code_ -= start;
        range_ = range;
        if (range_ < 1U << 24) {
            range_ <<= 8;
            code_ = code_ << 8 | *next_++;
        }
    }

    const uint8_t* next_;
    uint32_t code_ = 0;
    uint32_t range_ = ~0U;
};

struct LengthModel {
    Chance beyond_short, beyond_middle;
    std::array<Chances<8>, kAlignments> short_ones, middle_ones;
    Chances<256> long_ones;

    uint32_t read(RangeDecoder& in, size_t alignment) {
        if (in.bit(beyond_short) == 0) {
            return kShortestMatch + in.number(short_ones[alignment]);
        }
        return kShortestMatch +
               (in.bit(beyond_middle) == 0 ? 8 + in.number(middle_ones[alignment]) : 16 + in.number(long_ones));
    }
};

// A packet is a literal byte, a match with earlier output at a new distance, or one at a recent distance.
class Model {
public:
    // Returns the new size of `out`.
    size_t read_packet(RangeDecoder& in, uint8_t* out, size_t size) {
        const size_t alignment = size % kAlignments;
        if (in.bit(is_match_[state_][alignment]) == 0) {
            out[size] = read_literal(in, out, size);
            state_ = state_ < 4 ? 0 : state_ - (state_ < 10 ? 3 : 6);
            return size + 1;
        }
        const uint32_t length = in.bit(is_recent_[state_]) == 0 ? read_new(in, alignment) : read_recent(in, alignment);
        for (size_t index = size; index < size + length; ++index) {
            out[index] = out[index - 1 - distances_[0]];
        }
        return size + length;
    }

private:
    // After a match, the byte that would have continued it predicts the bits until one differs.
    uint8_t read_literal(RangeDecoder& in, const uint8_t* out, size_t size) {
        std::array<Chances<256>, 3>& trees = literals_[size == 0 ? 0 : out[size - 1] >> 5];
        bool agrees = state_ >= kAfterLiteral;
        const uint32_t predicted = agrees ? out[size - 1 - distances_[0]] : 0;
        uint32_t node = 1;
        for (int place = 7; place >= 0; --place) {
            const uint32_t expected = predicted >> place & 1U;
            const uint32_t bit = in.bit(trees[agrees ? 1 + expected : 0][node]);
            agrees = agrees && bit == expected;
            node = node * 2 + bit;
        }
        return static_cast<uint8_t>(node);
    }

    // These two return the match's length, and bring its distance to the front.
    uint32_t read_new(RangeDecoder& in, size_t alignment) {
        const uint32_t length = new_lengths_.read(in, alignment);
        state_ = state_ < kAfterLiteral ? 7 : 10;
        distances_ = {read_distance(in, length), distances_[0], distances_[1], distances_[2]};
        return length;
    }

    uint32_t read_recent(RangeDecoder& in, size_t alignment) {
        uint32_t age = 0;
        while (age < is_older_.size() && in.bit(is_older_[age][state_]) != 0) {
            ++age;
        }
        if (age == 0 && in.bit(is_beyond_one_byte_[state_][alignment]) == 0) {
            state_ = state_ < kAfterLiteral ? 9 : 11;
            return 1;
        }
        std::rotate(distances_.begin(), distances_.begin() + age, distances_.begin() + age + 1);
        state_ = state_ < kAfterLiteral ? 8 : 11;
        return recent_lengths_.read(in, alignment);
    }

    // Like a floating-point number: two slots for each doubling, and further bits between.
    uint32_t read_distance(RangeDecoder& in, uint32_t length) {
        const uint32_t slot = in.number(slots_[std::min(length - kShortestMatch, 3U)]);
        if (slot < 4) {
            return slot;
        }
        const uint32_t further = slot / 2 - 1;
        const uint32_t base = (2 + slot % 2) << further;
        if (slot < kFirstFarSlot) {
            return base + in.reversed_number(near_bits_[slot], further);
        }
        const uint32_t middle = in.even_bits(further - kFarModelledBits) << kFarModelledBits;
        return base + middle + in.reversed_number(far_bits_, kFarModelledBits);
    }

    uint32_t state_ = 0;
    std::array<uint32_t, 4> distances_{};  // less 1, and the latest first
    std::array<Chances<kAlignments>, kStates> is_match_, is_beyond_one_byte_;
    Chances<kStates> is_recent_;
    std::array<Chances<kStates>, 3> is_older_;
    LengthModel new_lengths_, recent_lengths_;
    std::array<Chances<64>, 4> slots_;
    std::array<Chances<32>, kFirstFarSlot> near_bits_;
    Chances<1U << kFarModelledBits> far_bits_;
    std::array<std::array<Chances<256>, 3>, 8> literals_;  // by the top three bits of the byte before
};

}  // namespace

std::string_view decompress(const char* stream, char* room, size_t bytes) {
    RangeDecoder in(reinterpret_cast<const uint8_t*>(stream));
    Model model;
    for (size_t size = 0; size < bytes;) {
        size = model.read_packet(in, reinterpret_cast<uint8_t*>(room), size);
    }
    return {room, bytes};
}

}  // namespace vernier
