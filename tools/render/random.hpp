#pragma once

#include <cstdint>
#include <random>

namespace vernier::tools::render {

// The same numbers with every standard library, which its distributions do not promise.
class Random {
public:
    explicit Random(uint32_t seed) : engine_(seed) {}

    float between(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 8U) * 0x1p-24F; }
    float within(float bound) { return between(-bound, bound); }
    bool chance(float probability) { return between(0, 1) < probability; }

private:
    std::mt19937 engine_;
};

}  // namespace vernier::tools::render
