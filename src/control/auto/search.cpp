#include "control/auto/search.hpp"

#include <algorithm>
#include <utility>

namespace vernier::choosing {
namespace {

// How far out the rules may be on one rung's time, once another's is measured.
constexpr float kRulesError = 3.0F;
// A rung that took this many times what a later race implies was probably timed on a GPU that had been idle.
constexpr float kSuspiciouslySlow = 2.0F;

}  // namespace

Search::Search(Candidates& candidates) : candidates_(candidates) { enter(candidates.by_rules().rung); }

template <typename Predicate>
void Search::select(const Predicate& runs) {
    runner_count_ = 0;
    for (vnr_auto_candidate& candidate : candidates_.all()) {
        if (candidate.rung == rung_ && runs(candidate)) {
            runners_[runner_count_++] = &candidate;
        }
    }
}

// One form stands for each stage and number of passes, so that the other forms of a slow one are never compiled.
void Search::enter(uint32_t rung) {
    rung_ = rung;
    ++results_[rung].visits;
    select([&](const vnr_auto_candidate& candidate) {
        return std::ranges::none_of(runners(), [&](const auto* runner) { return share_context(*runner, candidate); });
    });
    const bool are_all = std::ranges::count(candidates_.all(), rung, &vnr_auto_candidate::rung) == runner_count_;
    const bool nothing_to_prune = runner_count_ == 1 && runners_[0]->estimated_milliseconds * slowness_ <= budget();
    if (are_all || nothing_to_prune) {
        select([](const vnr_auto_candidate&) { return true; });
        start_race(Race::Goal::kWinner);
    } else {
        start_race(Race::Goal::kShortlist);
    }
}

void Search::start_race(Race::Goal goal) {
    goal_ = goal;
    race_ = Race(runner_count_, goal, goal == Race::Goal::kWinner ? 0 : budget());
}

bool Search::advance() {
    const std::optional<uint32_t> first = race_.leader();
    if (!first) {
        return false;
    }
    for (uint32_t runner = 0; runner < runner_count_; ++runner) {
        runners_[runner]->measured_milliseconds = race_.milliseconds(runner);
    }
    const vnr_auto_candidate& leader = *runners_[*first];
    slowness_ = leader.measured_milliseconds / leader.estimated_milliseconds;
    results_[rung_].best = &leader;
    return (goal_ == Race::Goal::kShortlist && start_final(leader)) || choose_rung();
}

// False if no form of the rung can hope to be picked.
bool Search::start_final(const vnr_auto_candidate& leader) {
    if (leader.measured_milliseconds > Race::kShortlistRatio * budget() && rung_ != candidates_.cheapest().rung) {
        return false;
    }
    auto shortlist = runners_;
    for (uint32_t runner = 0; runner < kMaxForms; ++runner) {
        shortlist[runner] = race_.is_running(runner) ? shortlist[runner] : nullptr;
    }
    select([&](const vnr_auto_candidate& candidate) {
        return std::ranges::any_of(shortlist, [&](const vnr_auto_candidate* kept) {
            return kept != nullptr && share_context(*kept, candidate);
        });
    });
    start_race(Race::Goal::kWinner);
    return true;
}

bool Search::choose_rung() {
    const uint32_t last_resort = candidates_.cheapest().rung;
    uint32_t seen = kMaxRungs;
    for (const vnr_auto_candidate& favourite : candidates_.all()) {
        if (std::exchange(seen, favourite.rung) == favourite.rung) {
            continue;
        }
        const auto [best, visits] = results_[favourite.rung];
        if (best != nullptr && best->measured_milliseconds <= budget()) {
            winner_ = best;
            return false;
        }
        const float expected = slowness_ * (best != nullptr ? best : &favourite)->estimated_milliseconds;
        const bool worth_a_race = best == nullptr ? expected <= kRulesError * budget() || favourite.rung == last_resort
                                                  : visits == 1 && expected <= budget() &&
                                                        best->measured_milliseconds > kSuspiciouslySlow * expected;
        if (worth_a_race) {
            enter(favourite.rung);
            return true;
        }
    }
    winner_ = results_[last_resort].best;
    return false;
}

}  // namespace vernier::choosing
