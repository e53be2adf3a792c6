// Chooses among explanations of how the tracked patches moved.
#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <string>
#include <vector>

namespace vernier::tools::checker {

// One movement for each track, in render pixels.
using Movements = std::vector<glm::vec2>;

Movements minus(Movements left, const Movements& right);
Movements scaled(Movements movements, glm::vec2 factor);

struct Hypothesis {
    std::string name;   // Such as "with y negated".
    std::string cause;  // The mistake that it stands for. Empty for "as declared".
    std::string change;
    Movements predicted;
};

struct Signs {
    glm::vec2 factor;
    const char* axes;
    const char* suffix;  // Of the cause.
};
inline constexpr std::array<Signs, 4> kSigns = {
    {{{1, 1}, "", ""}, {{1, -1}, "y", "_y"}, {{-1, 1}, "x", "_x"}, {{-1, -1}, "x and y", ""}}};

inline std::string and_negated(std::string_view text, const Signs& signs, const char* verb) {
    return std::string(text) + (*signs.axes == 0 ? "" : std::string(", ") + verb + " " + signs.axes);
}

class Contest {
public:
    // How far a right prediction may miss what was seen in the colour, and what a motion image holds, in pixels.
    static constexpr float kColorTolerance = 0.3F;
    static constexpr float kVectorTolerance = 0.005F;

    explicit Contest(Movements observed, float tolerance = kColorTolerance);

    [[nodiscard]] bool explains(const Movements& predicted, size_t track) const;
    [[nodiscard]] double share_explained(const Movements& predicted) const;

    // From 0 to 1. Like share_explained(), but it also tells a close miss from a closer one.
    [[nodiscard]] double fit(const Movements& predicted) const;
    [[nodiscard]] const Hypothesis& best_fit(const std::vector<Hypothesis>& hypotheses) const;

    // A paired test, in which each track votes for the closer prediction. Neither beats the other when
    // the sequence cannot tell them apart.
    [[nodiscard]] bool beats(const Movements& challenger, const Movements& holder) const;

    // The first that the best fit does not beat, so list the simplest first.
    [[nodiscard]] const Hypothesis& choose(const std::vector<Hypothesis>& hypotheses) const;

private:
    // 1 for a hit, a half at the tolerance, and near 0 for any wide miss, so that a lost track sways nothing.
    [[nodiscard]] float closeness(const Movements& predicted, size_t track) const;

    Movements observed_;
    float tolerance_;
};

}  // namespace vernier::tools::checker
