#include "control/world.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <span>

namespace vernier::tests {
namespace {

constexpr uint32_t kFirstHeldOutSeed = 3001;
constexpr double kHeldOutSeconds = 120;

constexpr double kUsualCpu = 0.6;
constexpr double kCpuNoise = 0.05;
constexpr double kWanderSeconds = 0.5;

enum class Event : uint8_t { kStep, kRamp, kThrottling, kCpuBound, kNothing };

// Scales frames by a load, which it moves about between one that fits at native size and one that barely fits at all.
class Director {
public:
    Director(const Conditions& conditions, uint32_t seed)
        : dice_(seed),
          most_load_(0.85 / conditions.share_at_min_scale()),
          load_(dice_.between(kLeastLoad, most_load_)) {}

    size_t next_length(double frames_per_second) {
        return static_cast<size_t>(dice_.between(3, 7) * frames_per_second);
    }

    void direct(std::span<WorldFrame> frames) {
        constexpr std::array kEvents{Event::kStep,       Event::kStep,     Event::kRamp,   Event::kRamp,
                                     Event::kThrottling, Event::kCpuBound, Event::kNothing};
        const Event event = kEvents.at(static_cast<size_t>(dice_.between(0, kEvents.size())));
        const double from = load_;
        const double ramp_share = dice_.between(0.2, 1);
        const double cpu = dice_.between(1.2, 1.8);
        if (event == Event::kStep || event == Event::kRamp) {
            const double factor = dice_.between(1.15, 1.5);
            const bool rises = dice_.between(kLeastLoad, most_load_) > load_;
            load_ = std::clamp(rises ? load_ * factor : load_ / factor, kLeastLoad, most_load_);
        }
        for (size_t index = 0; index < frames.size(); ++index) {
            const double progress = static_cast<double>(index) / static_cast<double>(frames.size());
            double load = load_;
            if (event == Event::kRamp) {
                load = std::lerp(from, load_, std::min(progress / ramp_share, 1.0));
            } else if (event == Event::kThrottling) {  // the clock falls by three notches, and then recovers
                load *= std::pow(1.07, std::floor(1 + 3 * progress));
            } else if (event == Event::kCpuBound) {
                frames[index].cpu *= cpu / kUsualCpu;
            }
            frames[index].fixed *= load;
            frames[index].per_pixel *= load;
        }
    }

private:
    static constexpr double kLeastLoad = 0.85;

    Dice dice_;
    double most_load_;
    double load_;
};

}  // namespace

double Dice::between(double low, double high) {
    return low + (high - low) * (static_cast<double>(engine_()) + 0.5) / 0x1p32;
}

double Dice::normal() {  // Box and Muller
    const double radius = std::sqrt(-2 * std::log(between(0, 1)));
    return radius * std::cos(between(0, 2 * std::numbers::pi));
}

double Conditions::share_at_min_scale() const {
    return fixed_share + (1 - fixed_share) * std::pow(kMinScale * kMinScale, exponent);
}

double World::gpu_time(size_t frame, double scale) const {
    const double area = scale * scale;
    return frames[frame].fixed +
           frames[frame].per_pixel * (conditions.exponent == 1 ? area : std::pow(area, conditions.exponent));
}

void World::scale_load(size_t first, size_t end, double factor) {
    for (size_t frame = first; frame < std::min(end, frames.size()); ++frame) {
        frames[frame].fixed *= factor;
        frames[frame].per_pixel *= factor;
    }
}

World steady_world(const Conditions& conditions, uint32_t seed, double seconds, double load) {
    World world{conditions, std::vector<WorldFrame>(static_cast<size_t>(seconds * conditions.frames_per_second))};
    Dice dice(seed);
    const double kept = std::exp(-1 / (kWanderSeconds * conditions.frames_per_second));
    const auto hitch = [&] {
        const double size = dice.between(1.5, 4);
        return dice.between(0, conditions.frames_per_second) < conditions.hitches_per_second ? size : 1;
    };
    double wander = 0;
    for (WorldFrame& frame : world.frames) {
        wander = kept * wander + std::sqrt(1 - kept * kept) * conditions.wander * dice.normal();
        double gpu = load * std::exp(wander + conditions.noise * dice.normal());
        gpu *= hitch();
        double cpu = kUsualCpu * std::exp(kCpuNoise * dice.normal());
        cpu *= hitch();
        frame = {gpu * conditions.fixed_share, gpu * (1 - conditions.fixed_share), cpu};
    }
    return world;
}

World eventful_world(const Conditions& conditions, uint32_t seed, double seconds) {
    World world = steady_world(conditions, seed, seconds, 1);
    Director director(conditions, ~seed);
    for (std::span<WorldFrame> rest(world.frames); !rest.empty();) {
        const size_t length = std::min(director.next_length(conditions.frames_per_second), rest.size());
        director.direct(rest.first(length));
        rest = rest.subspan(length);
    }
    return world;
}

std::vector<World> held_out_worlds(const Conditions& conditions, uint32_t count) {
    std::vector<World> worlds(count);
    for (uint32_t index = 0; index < count; ++index) {
        worlds[index] = eventful_world(conditions, kFirstHeldOutSeed + index, kHeldOutSeconds);
    }
    return worlds;
}

std::vector<World> held_out_games(uint32_t count) {
    Dice dice(kFirstHeldOutSeed);
    std::vector<World> worlds(count);
    for (uint32_t index = 0; index < count; ++index) {
        const double noise = dice.between(0.01, 0.05);
        const Conditions game = {.fixed_share = dice.between(0.1, 0.4), .noise = noise, .wander = noise * 2 / 3};
        worlds[index] = eventful_world(game, kFirstHeldOutSeed + index, kHeldOutSeconds);
    }
    return worlds;
}

}  // namespace vernier::tests
