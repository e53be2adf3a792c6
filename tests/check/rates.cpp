// Plants every known mistake in each of the given sequences, and counts how often `vernier check` names it.
// Usage: check_rates FRAMES SEQUENCE...
#include <fmt/core.h>

#include <map>

#include "mistakes.hpp"

namespace vernier::tests {
namespace {

struct Counts {
    size_t false_alarms = 0;
    size_t planted = 0;
    size_t named = 0;
    size_t named_alone = 0;
    size_t left_out = 0;
};

Clip read_clip(const char* folder, size_t most_frames) {
    Clip clip{.sequence = tools::read_sequence(folder)};
    clip.sequence.frames.resize(std::min(most_frames, clip.sequence.frames.size()));
    for (size_t frame = 0; frame < clip.sequence.frames.size(); ++frame)
        clip.images.push_back(tools::read_frame_images(clip.sequence, frame));
    return clip;
}

void count(const Clip& clean, Counts& counts) {
    if (const std::string causes = causes_of(clean.check()); !causes.empty()) {
        ++counts.false_alarms;
        fmt::print("  clean: {}\n", causes);
    }
    std::map<Needs, bool> possible;
    for (const Mistake& mistake : known_mistakes()) {
        if (!possible.contains(mistake.needs)) possible[mistake.needs] = has(clean, mistake.needs);
        if (!possible[mistake.needs]) {
            ++counts.left_out;
            continue;
        }
        Clip clip = clean;
        mistake.plant(clip);
        const tools::checker::Report report = clip.check();
        ++counts.planted;
        if (report.found(mistake.cause)) ++counts.named;
        if (causes_of(report) == mistake.cause) {
            ++counts.named_alone;
        } else {
            fmt::print("  {}: {}\n", mistake.name, report.findings.empty() ? "nothing" : causes_of(report));
        }
    }
}

}  // namespace
}  // namespace vernier::tests

int main(int argc, char** argv) try {
    using namespace vernier::tests;
    if (argc < 3) throw std::runtime_error("usage: check_rates FRAMES SEQUENCE...");
    Counts counts;
    for (const char* folder : std::span(argv + 2, argv + argc)) {
        fmt::print("{}\n", folder);
        count(read_clip(folder, std::max(std::stoul(argv[1]), 8UL)), counts);
        std::fflush(stdout);
    }
    fmt::print("{} kinds; {} planted, {} named, {} with no other finding; {} left out; {} false alarms\n",
               known_mistakes().size(), counts.planted, counts.named, counts.named_alone, counts.left_out,
               counts.false_alarms);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
