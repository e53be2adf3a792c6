// A game, a pacer and a display, in milliseconds. The pacer hears of a frame only once it is finished, and every figure
// is taken from what the display shows, not from what the pacer planned.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "vernier/pacing.h"
#include "vernier/vernier.hpp"

namespace vernier::tests {

class PacedGame {
public:
    struct Shown {
        double time;
        double planned;
        double content;  // in real frames
    };
    struct Real {
        uint32_t count;
        double latency;  // against the same frame presented at once to an idle display
        double reported_latency;
    };

    explicit PacedGame(const vnr_pacer_desc& options) : desc(options) {
        check(vnr_pacer_create(&desc, nullptr, out(pacer_)));
    }

    void configure() { check(vnr_pacer_configure(pacer_.get(), &desc)); }

    // Draws a real frame that takes this long, and returns its number of presents.
    uint32_t play(double milliseconds) {
        const double blocked = blocks ? std::max(shown_before_last_ - (now_ + milliseconds), 0.0) : 0;
        now_ += milliseconds + blocked;
        const vnr_pacer_frame frame{.finish_time = to_clock(now_),
                                    .refresh_time = tells_refreshes ? to_clock(next_chance(now_) - refresh()) : 0,
                                    .generation_milliseconds = static_cast<float>(generation),
                                    .blocked_milliseconds = static_cast<float>(blocked)};
        vnr_schedule schedule{};
        check(vnr_pacer_schedule(pacer_.get(), &frame, &schedule));

        shown_before_last_ = last_shown_;
        for (uint32_t index = 0; index < schedule.count; ++index) {
            const vnr_present& present = schedule.presents[index];
            const double ready = now_ + (index + 1 < schedule.count ? (index + 1) * generation : 0);
            const double free = last_shown_ + (desc.variable_refresh ? refresh() : refresh() / 2);
            last_shown_ = next_chance(std::max({from_clock(present.present_time), ready, free}));
            shown.push_back({last_shown_, from_clock(present.display_time), frames_ + present.moment});
        }
        ++frames_;
        reals.push_back({schedule.count, last_shown_ - next_chance(now_), schedule.added_latency_milliseconds});
        return schedule.count;
    }

    void play_steadily(double frames_per_second, double seconds) {
        for (int frame = 0; frame < frames_per_second * seconds; ++frame) {
            play(1000 / frames_per_second);
        }
    }

    void forget() {
        shown.clear();
        reals.clear();
    }

    [[nodiscard]] vnr_pacer_status status() const {
        vnr_pacer_status status{};
        check(vnr_pacer_get_status(pacer_.get(), &status));
        return status;
    }

    [[nodiscard]] double refresh() const { return 1000.0 / (desc.refresh_rate * true_rate_share); }
    [[nodiscard]] double gap_before(size_t index) const { return shown[index].time - shown[index - 1].time; }

    // The share of gaps within 15% of the mean of the `reach` gaps on either side.
    [[nodiscard]] double even_share(size_t reach = 1) const {
        double even = 0;
        double all = 0;
        for (size_t index = reach + 1; index + reach < shown.size(); ++index) {
            const double gap = gap_before(index);
            const double others = shown[index + reach].time - shown[index - reach - 1].time - gap;
            even += std::abs(gap * static_cast<double>(2 * reach) / others - 1) <= 0.15 ? 1 : 0;
            ++all;
        }
        return even / all;
    }

    template <typename Field>
    [[nodiscard]] double mean(Field Real::*field) const {
        double sum = 0;
        for (const Real& real : reals) {
            sum += real.*field;
        }
        return sum / static_cast<double>(reals.size());
    }

    vnr_pacer_desc desc;
    double generation = 1.5;
    double true_rate_share = 1;  // of the stated refresh rate
    bool tells_refreshes = false;
    bool blocks = false;  // a frame cannot finish until the one before last is shown
    std::vector<Shown> shown;
    std::vector<Real> reals;

private:
    // Nanoseconds since 1970, more than a double holds exactly.
    static constexpr uint64_t kClockStart = 1'800'000'000'000'000'000;
    static constexpr double kFirstRefresh = 2.345;

    static uint64_t to_clock(double time) { return kClockStart + static_cast<uint64_t>(std::llround(time * 1e6)); }
    static double from_clock(uint64_t time) { return static_cast<double>(time - kClockStart) / 1e6; }

    [[nodiscard]] double next_chance(double time) const {
        return desc.variable_refresh ? time : kFirstRefresh + std::ceil((time - kFirstRefresh) / refresh()) * refresh();
    }

    UniquePacer pacer_;
    double now_ = 1000;
    double frames_ = 0;
    double last_shown_ = 0;
    double shown_before_last_ = 0;
};

}  // namespace vernier::tests
