// Decides which candidates to time next, and the pick once there are none. It knows no context and no graphics API.
#pragma once

#include "control/auto/race.hpp"

namespace vernier::choosing {

// Whether two forms of a rung can be options of one context. With both stages, its images would have usages that the
// host's will not, which can cost them their compression.
constexpr bool share_context(const vnr_auto_candidate& a, const vnr_auto_candidate& b) {
    return a.options.stage == b.options.stage && a.single_pass == b.single_pass;
}

class Search {
public:
    // Starts with the rules' rung. It writes the candidates' measured times.
    explicit Search(Candidates& candidates);

    // The candidates of the present race, by runner. They are of one rung.
    [[nodiscard]] std::span<vnr_auto_candidate* const> runners() const { return {runners_.data(), runner_count_}; }
    [[nodiscard]] Race& race() { return race_; }

    // When the race wants no more trials, and all are reported. False if no other race follows.
    bool advance();
    // Then null if the timers failed.
    [[nodiscard]] const vnr_auto_candidate* winner() const { return winner_; }

private:
    struct Result {
        const vnr_auto_candidate* best = nullptr;
        uint32_t visits = 0;
    };

    void enter(uint32_t rung);
    void start_race(Race::Goal goal);
    bool start_final(const vnr_auto_candidate& leader);
    bool choose_rung();
    template <typename Predicate>
    void select(const Predicate& runs);
    [[nodiscard]] float budget() const { return candidates_.wishes().budget_milliseconds; }

    Candidates& candidates_;
    uint32_t rung_ = 0;
    std::array<vnr_auto_candidate*, kMaxForms> runners_{};
    uint32_t runner_count_ = 0;
    Race::Goal goal_ = Race::Goal::kWinner;
    Race race_{1, goal_, 0};
    float slowness_ = 1;  // measured / estimated, in the latest race
    std::array<Result, kMaxRungs> results_{};
    const vnr_auto_candidate* winner_ = nullptr;
};

}  // namespace vernier::choosing
