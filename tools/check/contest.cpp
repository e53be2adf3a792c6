#include "check/contest.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <utility>

namespace vernier::tools::checker {

Movements minus(Movements left, const Movements& right) {
    for (size_t track = 0; track < left.size(); ++track) left[track] -= right[track];
    return left;
}

Movements scaled(Movements movements, glm::vec2 factor) {
    for (glm::vec2& movement : movements) movement *= factor;
    return movements;
}

Contest::Contest(Movements observed, float tolerance) : observed_(std::move(observed)), tolerance_(tolerance) {}

float Contest::closeness(const Movements& predicted, size_t track) const {
    const glm::vec2 miss = (predicted[track] - observed_[track]) / tolerance_;
    const float value = 1 / (1 + glm::dot(miss, miss));
    return std::isnan(value) ? 0 : value;
}

bool Contest::explains(const Movements& predicted, size_t track) const { return closeness(predicted, track) > 0.5F; }

double Contest::share_explained(const Movements& predicted) const {
    double count = 0;
    for (size_t track = 0; track < observed_.size(); ++track) count += explains(predicted, track) ? 1 : 0;
    return count / static_cast<double>(observed_.size());
}

double Contest::fit(const Movements& predicted) const {
    double sum = 0;
    for (size_t track = 0; track < observed_.size(); ++track) sum += closeness(predicted, track);
    return sum / static_cast<double>(observed_.size());
}

const Hypothesis& Contest::best_fit(const std::vector<Hypothesis>& hypotheses) const {
    const Hypothesis* best = &hypotheses.front();
    double highest = 0;
    for (const Hypothesis& hypothesis : hypotheses) {
        if (const double score = fit(hypothesis.predicted); score > highest) {
            highest = score;
            best = &hypothesis;
        }
    }
    return *best;
}

bool Contest::beats(const Movements& challenger, const Movements& holder) const {
    constexpr double kLeastLead = 5;         // In tracks won outright.
    constexpr double kLeastAgreement = 0.4;  // The lead, over what it would be if every track took the same side.
    constexpr double kStandardErrors = 4;
    double lead = 0;
    double stakes = 0;
    double squares = 0;
    for (size_t track = 0; track < observed_.size(); ++track) {
        const double vote = closeness(challenger, track) - closeness(holder, track);
        lead += vote;
        stakes += std::abs(vote);
        squares += vote * vote;
    }
    return lead > std::max({kLeastLead, kLeastAgreement * stakes, kStandardErrors * std::sqrt(squares)});
}

const Hypothesis& Contest::choose(const std::vector<Hypothesis>& hypotheses) const {
    const Movements& best = best_fit(hypotheses).predicted;
    return *std::ranges::find_if(hypotheses, [&](const Hypothesis& each) { return !beats(best, each.predicted); });
}

}  // namespace vernier::tools::checker
