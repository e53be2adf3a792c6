#include <fmt/core.h>

#include "unity/generators.hpp"

namespace vernier::unity {
namespace {

struct NumberSource {
    const char* csharp_class;
    std::vector<const char*> files;
};

std::string library_source(const std::string& path) { return read_text(VERNIER_SOURCE_FOLDER "/" + path); }

// Each constant whose value is plain arithmetic.
std::string scalar_constants(const std::string& source) {
    std::string text;
    for (const Match& constant :
         find_all(source, R"(const(?:expr)? (double|float|int|uint32_t) k(\w+) = ([-+*/ .eF\d]+);)")) {
        text += fmt::format("            public const {} {} = {};\n", constant[1] == "uint32_t" ? "int" : constant[1],
                            constant[2], constant[3]);
    }
    return text;
}

std::string mode_ratios(const std::string& source) {
    const Match ratios = find(source, R"(kModeRatios\{(.*)\};)");
    return ratios.empty()
               ? ""
               : fmt::format("            public static readonly double[] ModeRatios = {{ {} }};\n", ratios[1]);
}

std::string controller_presets(const std::string& source) {
    const Match fields = find(source, R"(struct Preset \{\s*float ([^;]+);)");
    if (fields.empty()) return "";
    const std::vector<Match> names = find_all(fields[1], R"(\w+)");
    std::string text = "            public static readonly Core.ControllerOptions[] Presets =\n            {\n";
    for (const Match& preset : find_all(source, R"(\n +\{([\d.F, ]+)\},)")) {
        auto name = names.begin();
        const auto named = [&](const Match& value) { return pascal_case((*name++)[0]) + " = " + value[0]; };
        text += fmt::format("                new() {{ {} }},\n", replace_each(preset[1], R"([\d.]+F)", named));
    }
    return text + "            };\n";
}

std::string numbers_class() {
    const std::vector<NumberSource> sources{{"Auto", {"control/auto/candidates.cpp"}},
                                            {"Camera", {"core/camera.cpp"}},
                                            {"Controller", {"control/controller.cpp"}},
                                            {"ControllerOptions", {"control/controller_options.cpp"}},
                                            {"CostModel", {"control/cost_model.cpp"}},
                                            {"Fetching", {"core/geometry.hpp"}},
                                            {"Jitter", {"core/jitter.cpp"}},
                                            {"Resolution", {"core/resolution.hpp", "core/resolution.cpp"}},
                                            {"Sgsr2", {"techniques/sgsr2/sgsr2.cpp"}},
                                            {"SizeSearch", {"control/size_search.cpp"}},
                                            {"Spatial", {"techniques/spatial/interface.h"}},
                                            {"Temporal",
                                             {"techniques/temporal/geometry.h", "techniques/temporal/geometry.cpp",
                                              "techniques/temporal/weight_table.hpp"}}};
    std::string text = "    internal static class Numbers\n    {\n";
    for (const NumberSource& source : sources) {
        text += fmt::format("        internal static class {}\n        {{\n", source.csharp_class);
        for (const char* file : source.files) {
            const std::string code = library_source(file);
            text += fmt::format("            // src/{} explains these.\n{}{}{}", file, scalar_constants(code),
                                mode_ratios(code), controller_presets(code));
        }
        text += "        }\n";
    }
    return text + "    }\n";
}

std::string weights_class() {
    std::string text = "    internal static class Weights\n    {\n";
    for (const auto& [name, file] : Files{{"Fast", "fast/weights.inc"},
                                          {"FastSingle", "fast/single_weights.inc"},
                                          {"Quality", "quality/weights.inc"},
                                          {"QualitySingle", "quality/single_weights.inc"},
                                          {"Spatial", "spatial/weights.inc"}}) {
        text += fmt::format("        public static readonly float[][] {} =\n        {{\n", name);
        for (const std::string& line : lines_of(library_source("techniques/" + file))) {
            if (line.ends_with("// format version")) {
                if (!line.starts_with("1,")) throw std::runtime_error(file + " has a format that the package lacks");
            } else if (!line.starts_with("//")) {
                text += (line.starts_with('{') ? "new float[] " : "") + line + '\n';
            }
        }
        text += "        };\n";
    }
    return text + "    }\n";
}

// From the rows that the build made of auto_rules.json for the library.
std::string auto_rules_class() {
    std::string text = "    internal static class AutoRules\n    {\n";
    for (const std::string& line : lines_of(read_text(VERNIER_AUTO_RULES))) {
        if (line.find("vernier.neural") != std::string::npos) continue;  // The package has no dispatches.
        if (const Match array = find(line, R"(^constexpr (\w+) k(\w+)\[\])"); !array.empty()) {
            text += fmt::format("        public static readonly {}[] {} =\n        {{\n", array[1], array[2]);
        } else if (const Match row = find(line, R"(^ +\{(.*)\},)"); !row.empty()) {
            const auto member = [](const Match& field) {
                const std::string value = !field[2].empty()   ? "Upscaler." + pascal_case(field[2])
                                          : !field[3].empty() ? fmt::format("{}", std::stod(field[3]))
                                                              : field[4];
                return pascal_case(field[1]) + " = " + value;
            };
            const char* const field = R"re(\.(\w+) = (?:"vernier\.(\w+)"|(\d+\.\d+)|([^,]+)))re";
            text += fmt::format("            new() {{ {} }},\n", replace_each(row[1], field, member));
        } else if (line == "};") {
            text += "        };\n";
        }
    }
    return text + "    }\n";
}

}  // namespace

void add_csharp_numbers(Files& files) {
    add_csharp("Numbers", "sources", numbers_class(), files);
    add_csharp("Weights", "trained weights, whose data docs/training.md credits", weights_class(), files);
    add_csharp("AutoRules", "src/control/auto/auto_rules.json", auto_rules_class(), files);
}

}  // namespace vernier::unity
