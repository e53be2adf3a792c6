#include "vernier/draws.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

namespace {

bool comes_before(const vnr_draw& a, const vnr_draw& b) {
    return std::tie(a.key, a.position[0]) < std::tie(b.key, b.position[0]);
}

// Sorts those with a place by key and x, and returns them.
std::span<vnr_draw> arranged(vnr_draw* draws, size_t count) {
    vnr_draw* end = std::partition(draws, draws + count, [](const vnr_draw& draw) {
        return std::ranges::all_of(draw.position, [](float value) { return std::isfinite(value); });
    });
    std::sort(draws, end, comes_before);
    return {draws, end};
}

double squared_gap(const vnr_draw& a, const vnr_draw& b, int axis) {
    const double gap = double{a.position[axis]} - b.position[axis];
    return gap * gap;
}

struct Nearest {
    const vnr_draw* draw;
    double squared_distance;
};

// Looks outwards in x, for as long as x alone could be nearer than the best so far. A tie goes to the least index.
Nearest nearest_to(const vnr_draw& draw, std::span<const vnr_draw> others, double squared_reach) {
    Nearest best{nullptr, squared_reach};
    const auto sweep = [&](auto other, const auto& end) {
        for (; other != end && other->key == draw.key && squared_gap(draw, *other, 0) <= best.squared_distance;
             ++other) {
            const double distance =
                squared_gap(draw, *other, 0) + squared_gap(draw, *other, 1) + squared_gap(draw, *other, 2);
            const bool wins_tie = best.draw == nullptr || other->index < best.draw->index;
            if (distance < best.squared_distance || (distance == best.squared_distance && wins_tie))
                best = {&*other, distance};
        }
    };
    const auto start = std::lower_bound(others.begin(), others.end(), draw, comes_before);
    sweep(start, others.end());
    sweep(std::make_reverse_iterator(start), others.rend());
    return best;
}

}  // namespace

size_t vnr_match_draws(vnr_draw* draws, size_t count, vnr_draw* last_draws, size_t last_count, float longest_step) {
    if (draws == nullptr) return 0;
    for (vnr_draw& draw : std::span(draws, count)) draw.previous = VNR_NO_DRAW;
    if (last_draws == nullptr || !(longest_step >= 0)) return 0;
    const std::span<vnr_draw> current = arranged(draws, count), last = arranged(last_draws, last_count);
    size_t matches = 0;
    for (vnr_draw& draw : current) {
        const Nearest found = nearest_to(draw, last, double{longest_step} * longest_step);
        if (found.draw == nullptr) continue;
        if (nearest_to(*found.draw, current, found.squared_distance).squared_distance < found.squared_distance)
            continue;
        draw.previous = found.draw->index;
        ++matches;
    }
    return matches;
}
