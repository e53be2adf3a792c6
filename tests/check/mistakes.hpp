// Plants integration mistakes in a clean sequence, in memory.
#pragma once

#include "check/check.hpp"

namespace vernier::tests {

struct Clip {
    tools::Sequence sequence;
    std::vector<tools::FrameImages> images;
    std::vector<tools::ColorImage> output;  // May be empty.

    [[nodiscard]] tools::checker::FrameSource source() const;
    [[nodiscard]] tools::checker::Report check() const { return tools::checker::check_sequence(sequence, source()); }
};

// What a clip must have for a mistake to change what the upscaler does.
enum class Needs { kNothing, kMotion, kMovingCamera, kMovingObjects };

struct Mistake {
    const char* name;
    const char* cause;  // What the checker should find, and nothing else.
    Needs needs;
    void (*plant)(Clip& clip);
};

const std::vector<Mistake>& known_mistakes();

// By the clean clip's own matrices and motion vectors.
bool has(const Clip& clip, Needs needs);

// The findings' causes, with a space between them.
std::string causes_of(const tools::checker::Report& report);

}  // namespace vernier::tests
