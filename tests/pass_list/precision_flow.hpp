// Follows positions and depth through a module, to prove that none is held in less than 32 bits. Desktop drivers run
// mediump in 32 bits, and so would hide that.
//
// Exact values begin at a stage's inputs (varyings, the pixel's or thread's position) and at fetches of depth and
// motion. Whatever is computed from one is exact too, until a step leaves something that is no position: a fetch, a
// comparison, a magnitude (abs), a fraction (fract), a logarithm, or a deliberate packing or unpacking of halves. It is
// a fault if an exact value is mediump or 16-bit, or is combined with a constant that has been.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace vernier::tests {

// The samplers of depth and motion, by either of these.
struct ExactImages {
    std::set<uint32_t> bindings;
    std::set<std::string> names;
};

struct PrecisionReport {
    std::vector<std::string> faults;
    size_t narrow_values = 0;
    size_t exact_fetches = 0;  // those whose coordinates were followed from an exact value
};

// The module must have one function.
PrecisionReport follow_precision(std::span<const uint32_t> words, const ExactImages& exact_images);

}  // namespace vernier::tests
