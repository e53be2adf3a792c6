// A made-up game and device: what each frame would cost at any size. It is drawn from a seed before any controller
// runs, so that all of them meet the same frames.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

namespace vernier::tests {

// The standard's distributions differ between libraries; its engines do not.
class Dice {
public:
    explicit Dice(uint32_t seed) : engine_(seed) {}
    double between(double low, double high);
    double normal();

private:
    std::mt19937 engine_;
};

enum class Timer : uint8_t {
    kExact,
    kStarved,  // includes the GPU's waits for the CPU
    kVsync     // the time between presents
};

struct Conditions {
    float frames_per_second = 60;
    uint32_t delay = 3;         // a frame's times are known when the size is chosen for this many frames later
    double fixed_share = 0.25;  // of the cost at native size
    double exponent = 1;        // the rest grows as pixels to this power
    double noise = 0.03;        // standard deviation from frame to frame
    double wander = 0.02;       // and of a change of load over half a second
    double hitches_per_second = 0.1;
    Timer timer = Timer::kExact;

    // Of the cost at native size.
    [[nodiscard]] double share_at_min_scale() const;
};

inline constexpr double kMinScale = 0.5;

// Times are in budgets.
struct WorldFrame {
    double fixed = 0;
    double per_pixel = 0;  // at native size
    double cpu = 0;
};

struct World {
    Conditions conditions;
    std::vector<WorldFrame> frames;

    [[nodiscard]] double gpu_time(size_t frame, double scale) const;
    // Multiplies the GPU's cost of the frames from `first` to before `end`.
    void scale_load(size_t first, size_t end, double factor);
};

// A load that, but for noise and hitches, takes `load` budgets at native size.
World steady_world(const Conditions& conditions, uint32_t seed, double seconds, double load);

// Every 3 to 7 seconds, one of: a step, a ramp, throttling, a CPU-bound stretch, or nothing.
World eventful_world(const Conditions& conditions, uint32_t seed, double seconds);

// Two minutes each of `count` eventful worlds. The search for the controller's constants used other seeds.
std::vector<World> held_out_worlds(const Conditions& conditions, uint32_t count);

// The same, but as different games: noise is from 1% to 5%, and the fixed share from 10% to 40%.
std::vector<World> held_out_games(uint32_t count);

}  // namespace vernier::tests
