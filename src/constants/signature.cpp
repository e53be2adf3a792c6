#include <bit>
#include <cmath>
#include <cstring>

#include "vernier/constants.h"

namespace {

// People type six digits, and do not know whether the game's 1 is an integer or a float.
bool holds(uint32_t word, double value) {
    constexpr double kTypingError = 1e-5;
    return std::isnan(value) || word == value || std::bit_cast<int32_t>(word) == value ||
           std::abs(std::bit_cast<float>(word) - value) <= kTypingError * std::abs(value);
}

}  // namespace

size_t vnr_find_signature(const void* block, size_t size, size_t start, const double* signature, size_t count) {
    constexpr size_t kWord = sizeof(uint32_t);
    const size_t words = size / kWord;
    if (block == nullptr || (signature == nullptr && count != 0) || count > words || start > size) {
        return VNR_NOT_FOUND;
    }
    for (size_t first = (start + kWord - 1) / kWord; first <= words - count; ++first) {
        size_t matched = 0;
        for (; matched < count; ++matched) {
            uint32_t word = 0;
            std::memcpy(&word, static_cast<const char*>(block) + (first + matched) * kWord, kWord);
            if (!holds(word, signature[matched])) {
                break;
            }
        }
        if (matched == count) {
            return first * kWord;
        }
    }
    return VNR_NOT_FOUND;
}
