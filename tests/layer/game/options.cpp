#include "options.hpp"

#include <cstdio>
#include <map>
#include <stdexcept>

namespace test_game {

Options read_options(int count, char** arguments) {
    Options options;
    const std::map<std::string, bool*> flags{{"--textured", &options.textured},
                                             {"--labels", &options.labels},
                                             {"--veil", &options.veil},
                                             {"--times", &options.times},
                                             {"--unseen", &options.unseen},
                                             {"--headless", &options.headless},
                                             {"--dynamic-rendering", &options.dynamic_rendering},
                                             {"--threads", &options.threads},
                                             {"--replay", &options.replay},
                                             {"--staged", &options.staged},
                                             {"--velocity", &options.velocity},
                                             {"--blit", &options.blit},
                                             {"--late", &options.late},
                                             {"--still", &options.still},
                                             {"--indirect", &options.indirect},
                                             {"--split", &options.split},
                                             {"--bars", &options.bars},
                                             {"--in-order", &options.in_order},
                                             {"--gizmo", &options.gizmo},
                                             {"--inspect", &options.inspect},
                                             {"--simultaneous", &options.simultaneous},
                                             {"--typeless", &options.typeless},
                                             {"--primed", &options.primed},
                                             {"--no-smoothing", &options.smoothing}};
    const std::map<std::string, uint32_t*> numbers{{"--focus", &options.focus},
                                                   {"--glass", &options.glass},
                                                   {"--shading", &options.shading},
                                                   {"--fog-steps", &options.fog_steps},
                                                   {"--divisor", &options.divisor},
                                                   {"--first-frame", &options.first_frame},
                                                   {"--frames", &options.frames},
                                                   {"--cut", &options.cut},
                                                   {"--pause", &options.pause},
                                                   {"--stop", &options.stop},
                                                   {"--resize", &options.resize},
                                                   {"--crowd", &options.crowd},
                                                   {"--cast", &options.cast},
                                                   {"--detail", &options.detail},
                                                   {"--loading", &options.loading},
                                                   {"--exotic", &options.exotic},
                                                   {"--settle", &options.settle},
                                                   {"--batch", &options.batch},
                                                   {"--multi-draw", &options.multi_draw}};
    for (int index = 1; index < count; ++index) {
        const std::string name = arguments[index];
        const char* value = !flags.contains(name) && ++index < count ? arguments[index] : "";
        if (flags.contains(name)) {
            *flags.at(name) = !name.starts_with("--no-");
        } else if (numbers.contains(name)) {
            *numbers.at(name) = std::stoul(value);
        } else if (name == "--output") {
            options.output = value;
        } else if (name != "--size" || std::sscanf(value, "%ux%u", &options.size.width, &options.size.height) != 2) {
            throw std::runtime_error("cannot read " + name + "; tests/layer/game/options.hpp describes the options");
        }
    }
    options.velocity |= options.cast != 0;
    return options;
}

}  // namespace test_game
