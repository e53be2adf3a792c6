// A small scene traced on the CPU: a patterned floor and wall, and panels of which one slides.
#pragma once

#include "mistakes.hpp"

namespace vernier::tests {

struct YardSettings {
    size_t frames = 8;
    bool moving = true;  // The camera and the sliding panel.
    bool reversed_depth = true;
    bool changing_size = false;
};

Clip film_yard(const YardSettings& settings = {});

// Gives the clip the output of a perfect upscaler.
void add_steady_output(Clip& clip, const YardSettings& settings = {});

}  // namespace vernier::tests
