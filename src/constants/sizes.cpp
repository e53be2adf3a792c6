#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "vernier/constants.h"

namespace {

constexpr float kMostPadding = 8;  // pixels, as games round sizes up to whole tiles
constexpr int kMostDivisor = 8;

bool is_scene_size(std::array<float, 2> size, vnr_size scene) {
    for (int divisor = 1; divisor <= kMostDivisor; divisor *= 2) {
        const auto fits = [&](float side, uint32_t whole) {
            const float excess = side - static_cast<float>(whole) / static_cast<float>(divisor);
            return side >= 1 && excess > -1 && excess <= kMostPadding;
        };
        if (fits(size[0], scene.width) && fits(size[1], scene.height)) {
            return true;
        }
    }
    return false;
}

bool scale_length(void* place, float scale) {
    float length = 0;
    std::memcpy(&length, place, sizeof length);
    if (!std::isnormal(length) || length < 0) {
        return false;
    }
    length *= scale;
    std::memcpy(place, &length, sizeof length);
    return true;
}

bool scale_pair(void* place, vnr_size_kind kind, vnr_size scene, vnr_vec2 scale) {
    std::array<uint32_t, 2> words{};
    std::memcpy(words.data(), place, sizeof words);
    // No word is a size both as an integer and as a float.
    const bool are_integers = kind == VNR_SIZE_PIXELS && words[0] <= VNR_MAX_SIZE && words[1] <= VNR_MAX_SIZE;
    const auto read = [&](uint32_t word) {
        return are_integers ? static_cast<float>(word) : std::bit_cast<float>(word);
    };
    const auto write = [&](float number) {
        return are_integers ? static_cast<uint32_t>(std::lround(number)) : std::bit_cast<uint32_t>(number);
    };
    const float x = read(words[0]);
    const float y = read(words[1]);
    const bool is_found = (kind == VNR_SIZE_PIXELS && is_scene_size({x, y}, scene)) ||
                          (kind == VNR_SIZE_RECIPROCAL && is_scene_size({1 / x, 1 / y}, scene)) ||
                          (kind == VNR_SIZE_UV && x > 0 && x <= 1 && y > 0 && y <= 1);
    if (is_found) {
        words = kind == VNR_SIZE_RECIPROCAL ? std::array{write(x / scale.x), write(y / scale.y)}
                                            : std::array{write(x * scale.x), write(y * scale.y)};
        std::memcpy(place, words.data(), sizeof words);
    }
    return is_found;
}

}  // namespace

bool vnr_scale_size(void* block, size_t size, size_t offset, vnr_size_kind kind, vnr_size scene, vnr_vec2 scale) {
    const size_t needed = (kind == VNR_SIZE_LENGTH ? 1 : 2) * sizeof(float);
    const bool is_scale = scale.x > 0 && scale.x <= 1 && scale.y > 0 && scale.y <= 1;
    if (block == nullptr || offset > size || size - offset < needed || !is_scale) {
        return false;
    }
    char* place = static_cast<char*>(block) + offset;
    return kind == VNR_SIZE_LENGTH ? scale_length(place, scale.y) : scale_pair(place, kind, scene, scale);
}
