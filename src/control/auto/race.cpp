#include "control/auto/race.hpp"

#include <algorithm>
#include <cmath>

#include "core/digest.hpp"

namespace vernier::choosing {
namespace {

constexpr size_t kFewestTimes = 3;  // for a median that one hitch cannot move
constexpr size_t kRecentTimes = 4;
constexpr size_t kFewestToBeHopeless = 5;  // hitches come in runs
constexpr size_t kFewestForConfidence = 7;
constexpr float kStandardErrors = 2.5F;  // noise alone passes this about one time in a hundred

constexpr float kTieRatio = 0.99F;         // a runner takes the lead only from below this
constexpr float kWorthWaitingFor = 0.98F;  // one that is surely not below this leaves
constexpr float kHopelessRatio = 2.0F;     // as does one that is above this in each of its first laps
constexpr float kStillFallingRatio = 0.97F;

constexpr uint32_t kMostUntimed = 12;  // beyond the number that were timed
constexpr float kLongestMilliseconds = 60'000.0F;

}  // namespace

struct Race::Values {
    void add(float value) { all[count++] = value; }

    // The `wanted` latest, or as many as there are, before the last `skipped`.
    [[nodiscard]] Values latest(size_t wanted, size_t skipped = 0) const {
        Values part;
        for (size_t age = skipped; age < std::min(count, skipped + wanted); ++age) {
            part.add(all[count - 1 - age]);
        }
        return part;
    }

    [[nodiscard]] float ranked(size_t rank) const {
        std::array<float, kMaxLaps> sorted = all;
        std::nth_element(sorted.data(), sorted.data() + rank, sorted.data() + count);
        return sorted[rank];
    }

    [[nodiscard]] float median() const { return count == 0 ? 0.0F : (ranked(count / 2) + ranked((count - 1) / 2)) / 2; }

    // A lower bound on the true median, by the sign test, which assumes nothing of the noise.
    [[nodiscard]] float least_median() const {
        const auto total = static_cast<float>(count);
        return ranked(static_cast<size_t>((total - kStandardErrors * std::sqrt(total)) / 2));
    }

    std::array<float, kMaxLaps> all{};
    size_t count = 0;
};

Race::Race(uint32_t runner_count, Goal goal, float doubted_above)
    : runner_count_(runner_count), goal_(goal), doubted_above_(doubted_above), running_((1U << runner_count) - 1) {}

// Each lap starts somewhere else, so that no runner keeps the first place in a frame, where the caches are cold.
std::optional<Race::Trial> Race::next() const {
    const bool new_lap = (running_ & ~started_).none();
    const uint32_t lap = lap_ + (new_lap ? 1 : 0);
    if (over_ || lap == kMaxLaps) {
        return std::nullopt;
    }
    constexpr uint32_t kWellMixedBit = 24;
    const uint64_t scatter = Digest().add(lap).add("lap order").value() >> kWellMixedBit;
    auto runner = static_cast<uint32_t>(scatter % runner_count_);
    while (!running_[runner] || (!new_lap && started_[runner])) {
        runner = (runner + 1) % runner_count_;
    }
    return Trial{runner, lap};
}

void Race::start(Trial trial) {
    if (trial.lap != lap_) {
        started_.reset();
    }
    lap_ = trial.lap;
    started_[trial.runner] = true;
}

void Race::report(Trial trial, float milliseconds) {
    if (!(milliseconds > 0 && milliseconds < kLongestMilliseconds)) {
        over_ |= ++untimed_ > timed_ + kMostUntimed;
        return;
    }
    ++timed_;
    latest_[trial.runner] = milliseconds;
    if (trial.lap == 0) {  // it has no history, and some drivers compile on first use
        return;
    }
    times_[trial.runner][trial.lap] = milliseconds;
    if (const std::optional<uint32_t> first = leader(); first && !over_) {
        for (uint32_t runner = 0; runner < runner_count_; ++runner) {
            running_[runner] = running_[runner] && (runner == *first || !has_lost(runner, *first));
        }
        over_ = is_decided(*first);
    }
}

Race::Values Race::times(uint32_t runner) const {
    Values values;
    for (const float time : times_[runner]) {
        if (time > 0) {
            values.add(time);
        }
    }
    return values;
}

Race::Values Race::ratios(uint32_t runner, uint32_t other) const {
    Values values;
    for (uint32_t lap = 0; lap < kMaxLaps; ++lap) {
        if (times_[runner][lap] > 0 && times_[other][lap] > 0) {
            values.add(times_[runner][lap] / times_[other][lap]);
        }
    }
    return values;
}

std::optional<uint32_t> Race::leader() const {
    std::optional<uint32_t> best;
    for (uint32_t runner = 0; runner < runner_count_; ++runner) {
        if (running_[runner] && times(runner).count >= kFewestTimes) {
            const Values against_best = ratios(runner, best.value_or(runner));
            best = !best || (against_best.count > 0 && against_best.median() < kTieRatio) ? runner : best;
        }
    }
    return best;
}

bool Race::has_lost(uint32_t runner, uint32_t leader) const {
    const Values against = ratios(runner, leader);
    if (against.count >= kFewestForConfidence) {
        return against.least_median() > (goal_ == Goal::kWinner ? kWorthWaitingFor : kShortlistRatio);
    }
    return against.count >= kFewestToBeHopeless && against.ranked(0) > kHopelessRatio;
}

bool Race::is_decided(uint32_t leader) const {
    for (uint32_t runner = 0; runner < runner_count_; ++runner) {
        const bool shortlisted = goal_ == Goal::kShortlist && ratios(runner, leader).count >= kFewestForConfidence;
        if (running_[runner] && runner != leader && !shortlisted) {
            return false;
        }
    }
    const Values own = times(leader);
    return milliseconds(leader) <= doubted_above_ ||
           (own.count >= 2 * kRecentTimes &&
            own.latest(kRecentTimes).median() > kStillFallingRatio * own.latest(kRecentTimes, kRecentTimes).median());
}

float Race::milliseconds(uint32_t runner) const {
    const std::optional<uint32_t> first = leader();
    return first ? times(*first).latest(2 * kRecentTimes).median() * ratios(runner, *first).median() : 0.0F;
}

}  // namespace vernier::choosing
