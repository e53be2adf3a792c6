// Finds the fastest of a few runners from noisy times that arrive late. Each lap times every runner once, and runners
// are compared only within laps, so a change in the GPU's clocks favours none.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>

#include "control/auto/candidates.hpp"

namespace vernier::choosing {

class Race {
public:
    // What a change of precision and fetch might make up: fp16 is known to save up to 29%.
    static constexpr float kShortlistRatio = 1.4F;
    static constexpr uint32_t kMaxLaps = 48;

    enum class Goal : uint8_t {
        kShortlist,  // those that may be within kShortlistRatio of the fastest
        kWinner
    };

    struct Trial {
        uint32_t runner = 0;
        uint32_t lap = 0;
    };

    // Runner 0 wins a tie. While the leader's time is over `doubted_above`, the race goes on as long as that falls.
    Race(uint32_t runner_count, Goal goal, float doubted_above);

    // Empty once the race needs no more.
    [[nodiscard]] std::optional<Trial> next() const;
    void start(Trial trial);
    // Anything but a positive, finite time means that the timer failed.
    void report(Trial trial, float milliseconds);

    // The runner's latest time, or 0.
    [[nodiscard]] float latest(uint32_t runner) const { return latest_[runner]; }
    [[nodiscard]] bool is_running(uint32_t runner) const { return running_[runner]; }
    // Empty if too few trials were timed.
    [[nodiscard]] std::optional<uint32_t> leader() const;
    // At the clocks of the leader's last laps. 0 if unknown.
    [[nodiscard]] float milliseconds(uint32_t runner) const;

private:
    struct Values;

    [[nodiscard]] Values times(uint32_t runner) const;
    [[nodiscard]] Values ratios(uint32_t runner, uint32_t other) const;
    [[nodiscard]] bool has_lost(uint32_t runner, uint32_t leader) const;
    [[nodiscard]] bool is_decided(uint32_t leader) const;

    uint32_t runner_count_;
    Goal goal_;
    float doubted_above_;
    std::bitset<kMaxForms> running_;
    std::bitset<kMaxForms> started_;  // in lap_
    uint32_t lap_ = 0;
    uint32_t timed_ = 0;
    uint32_t untimed_ = 0;
    bool over_ = false;
    std::array<float, kMaxForms> latest_{};
    std::array<std::array<float, kMaxLaps>, kMaxForms> times_{};  // 0: none
};

}  // namespace vernier::choosing
