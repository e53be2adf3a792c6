#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cerrno>
#include <charconv>

#include "cli/command.hpp"
#include "vernier/vendor.h"

namespace vernier::tools {
namespace {

template <typename Value>
CLI::Option* add(CLI::App& app, const char* name, Value& value, const char* help) {
    CLI::Option* option = app.add_option(name, value, help);
    return option->required(option->get_positional());
}

// Unlike CLI::Range, refuses NaN; unlike CLI11's own conversion, reads "010" as ten.
template <typename Number>
Number parse_number(const char* name, std::string_view text, Number lowest, Number highest) {
    Number value{};
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, value);
    if (error == std::errc{} && end == last && value >= lowest && value <= highest) return value;
    throw CLI::ValidationError(name, fmt::format("\"{}\" is not a {}number from {} to {}", text,
                                                 std::is_integral_v<Number> ? "whole " : "", lowest, highest));
}

template <typename Number>
void add_number(CLI::App& app, const char* name, Number& value, Number lowest, Number highest, const char* help) {
    const auto parse = [=, &value](const std::string& text) { value = parse_number(name, text, lowest, highest); };
    app.add_option_function<std::string>(name, parse, help)
        ->type_name(fmt::format("{}..{}", lowest, highest))
        ->default_str(value >= lowest ? fmt::format("{}", value) : "");
}

Size parse_size(const char* name, const std::string& text) {
    const size_t cross = text.find_first_of("xX");
    if (cross == std::string::npos) {
        throw CLI::ValidationError(name, fmt::format("\"{}\" is not a size such as 1920x1080", text));
    }
    return {parse_number(name, text.substr(0, cross), 1U, kMaxImageSide),
            parse_number(name, text.substr(cross + 1), 1U, kMaxImageSide)};
}

template <typename Value, typename Parse>
CLI::Option* add_repeated(CLI::App& app, const char* name, std::vector<Value>& values, Parse parse, const char* help) {
    const auto parse_all = [parse, &values](const std::vector<std::string>& texts) {
        values.resize(texts.size());
        std::ranges::transform(texts, values.begin(), parse);
    };
    return app.add_option_function<std::vector<std::string>>(name, parse_all, help)->allow_extra_args(false);
}

const CLI::Validator& not_empty() {
    static const CLI::Validator validator(
        [](const std::string& text) { return text.empty() ? "the path is empty" : ""; }, "");
    return validator;
}

ExitStatus run_command_line(int argc, char** argv, const std::vector<CommandEntry>& commands) {
    CLI::App app("Vernier rebuilds a game's full picture from fewer pixels.", "vernier");
    app.set_version_flag("--version", "vernier " VERNIER_PROGRAM_VERSION);
    app.require_subcommand(0, 1);

    std::map<const CLI::App*, std::unique_ptr<Command>> by_subcommand;
    for (const CommandEntry& entry : commands) {
        CLI::App* subcommand = app.add_subcommand(entry.name, entry.summary);
        if (entry.hand_over != nullptr) {
            if (argc > 1 && subcommand->check_name(argv[1])) entry.hand_over(argv);
            continue;
        }
        Arguments arguments(*subcommand);
        (by_subcommand[subcommand] = entry.make())->declare(arguments);
    }

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? ExitStatus::kDone : ExitStatus::kBadInput;
    }
    if (app.get_subcommands().empty() || !by_subcommand.contains(app.get_subcommands().front())) {
        std::cerr << app.help();
        return ExitStatus::kBadInput;
    }
    return by_subcommand.at(app.get_subcommands().front())->run();
}

}  // namespace

void Arguments::flag(const char* name, bool& value, const char* help) { app_.add_flag(name, value, help); }

void Arguments::path(const char* name, std::filesystem::path& value, const char* help) {
    add(app_, name, value, help)->type_name("PATH")->check(not_empty());
}

void Arguments::optional_path(const char* name, std::filesystem::path& value, const char* help) {
    add(app_, name, value, help)->type_name("PATH")->check(not_empty())->required(false);
}

void Arguments::paths(const char* name, std::vector<std::filesystem::path>& values, const char* help) {
    add(app_, name, values, help)->type_name("PATH")->check(not_empty());
}

void Arguments::text(const char* name, std::string& value, const char* help) {
    add(app_, name, value, help)->default_str(value);
}

void Arguments::texts(const char* name, std::vector<std::string>& values, const char* help) {
    add(app_, name, values, help)->allow_extra_args(false);
}

void Arguments::choice(const char* name, std::string& value, const std::vector<std::string>& choices,
                       const char* help) {
    add(app_, name, value, help)
        ->type_name(fmt::to_string(fmt::join(choices, "|")))
        ->default_str(value)
        ->transform(CLI::IsMember(choices, CLI::ignore_case).description(""));
}

void Arguments::integer(const char* name, uint32_t& value, uint32_t lowest, uint32_t highest, const char* help) {
    add_number(app_, name, value, lowest, highest, help);
}

void Arguments::number(const char* name, float& value, float lowest, float highest, const char* help) {
    add_number(app_, name, value, lowest, highest, help);
}

void Arguments::size(const char* name, Size& value, const char* help) {
    const auto parse = [name, &value](const std::string& text) { value = parse_size(name, text); };
    app_.add_option_function<std::string>(name, parse, help)
        ->type_name("WxH")
        ->default_str(value.area() > 0 ? to_string(value) : "");
}

void Arguments::numbers(const char* name, std::vector<float>& values, float lowest, float highest, const char* help) {
    const auto parse = [=](const std::string& text) { return parse_number(name, text, lowest, highest); };
    add_repeated(app_, name, values, parse, help)
        ->type_name(fmt::format("{}..{}", lowest, highest))
        ->default_str(fmt::to_string(fmt::join(values, " ")));
}

void Arguments::sizes(const char* name, std::vector<Size>& values, const char* help) {
    const auto parse = [name](const std::string& text) { return parse_size(name, text); };
    add_repeated(app_, name, values, parse, help)->type_name("WxH");
}

void Arguments::vendor_libraries(bool for_generation) {
    struct Named {
        std::array<std::filesystem::path, VNR_VENDOR_XESS + 1> paths;
        std::string ffx_version;
    };
    static constexpr std::array kOptions = {"--ffx", "--dlss", "--xess"};  // by vnr_vendor
    const auto named = std::make_shared<Named>();
    if (for_generation) {
        path("--ffx", named->paths[VNR_VENDOR_FFX], "Generate with this library, which has AMD's FidelityFX API");
    } else {
        path("--ffx", named->paths[VNR_VENDOR_FFX],
             "Add the upscaler ffx, from this library with AMD's FidelityFX API");
        add(app_, "--ffx-version", named->ffx_version, "One of its versions, as `vernier list` shows them")
            ->needs("--ffx");
        path("--dlss", named->paths[VNR_VENDOR_DLSS], "Add dlss, from the library in this folder");
        path("--xess", named->paths[VNR_VENDOR_XESS], "Add xess, from this library");
    }
    app_.callback([named, for_generation] {
        for (size_t vendor = 0; vendor < kOptions.size(); ++vendor) {
            if (named->paths[vendor].empty()) continue;
            const std::u8string file = absolute(named->paths[vendor]).u8string();
            const vnr_vendor_desc desc = {.vendor = static_cast<vnr_vendor>(vendor),
                                          .path = reinterpret_cast<const char*>(file.c_str()),
                                          .version = named->ffx_version.empty() ? nullptr : named->ffx_version.c_str(),
                                          .generates_frames = for_generation};
            const vnr_upscaler* upscaler = nullptr;
            if (vnr_vendor_load(&desc, &upscaler) != VNR_OK) {
                throw std::runtime_error(fmt::format("{}: {}", kOptions[vendor], vnr_error_message()));
            }
        }
    });
}

void require_extension(const char* option, const std::filesystem::path& file, const char* extension) {
    if (file.extension() != extension)
        throw std::runtime_error(fmt::format("{}: {} does not end in {}", option, file.string(), extension));
}

std::function<void(std::string_view)> print_as_finding(ExitStatus& status) {
    return [&status](std::string_view message) {
        fmt::print(stderr, "vernier: validation: {}\n", message);
        status = ExitStatus::kFoundSomething;
    };
}

int run_program(int argc, char** argv, const std::vector<CommandEntry>& commands) {
    try {
        const ExitStatus status = run_command_line(argc, argv, commands);
        if (std::fflush(stdout) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot print the report");
        return static_cast<int>(status);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "vernier: %s\n", error.what());
        return static_cast<int>(ExitStatus::kBadInput);
    }
}

}  // namespace vernier::tools
