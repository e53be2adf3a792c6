#include "check/shifts.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

namespace vernier::tools::checker {
namespace {

float median(std::vector<float> values) {
    const auto middle = values.begin() + static_cast<ptrdiff_t>(values.size() / 2);
    std::ranges::nth_element(values, middle);
    return *middle;
}

}  // namespace

Movements common_shifts(const std::vector<Track>& tracks, const Movements& movements) {
    Movements shifts;
    while (shifts.size() < tracks.size()) {
        std::array<std::vector<float>, 2> axes;
        const size_t first = shifts.size();
        for (size_t track = first; track < tracks.size() && tracks[track].frame == tracks[first].frame; ++track) {
            for (int axis = 0; axis < 2; ++axis)
                axes[axis].push_back(std::isfinite(movements[track][axis]) ? movements[track][axis] : 0);
        }
        shifts.insert(shifts.end(), axes[0].size(), {median(axes[0]), median(axes[1])});
    }
    return shifts;
}

float shake_of(const std::vector<Track>& tracks, const Movements& shifts) {
    std::vector<float> changes = {0};
    for (size_t track = 1; track < tracks.size(); ++track) {
        if (tracks[track].frame != tracks[track - 1].frame)
            changes.push_back(glm::distance(shifts[track], shifts[track - 1]) / 2);
    }
    return median(changes);
}

}  // namespace vernier::tools::checker
