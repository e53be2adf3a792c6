// What a subcommand of the program is made of.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "sequence/image.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's name.
class App;
}

namespace vernier::tools {

enum class ExitStatus { kDone = 0, kFoundSomething = 1, kBadInput = 2 };

// Binds a command's arguments to its variables, whose present values are the defaults. A name without dashes is a
// required positional argument. CLI11 does the parsing; it is slow to compile, so only command_line.cpp includes it.
class Arguments {
public:
    explicit Arguments(CLI::App& app) : app_(app) {}

    void flag(const char* name, bool& value, const char* help);
    void path(const char* name, std::filesystem::path& value, const char* help);
    void optional_path(const char* name, std::filesystem::path& value, const char* help);
    void paths(const char* name, std::vector<std::filesystem::path>& values, const char* help);
    void text(const char* name, std::string& value, const char* help);
    void texts(const char* name, std::vector<std::string>& values, const char* help);  // The option may be repeated.
    void choice(const char* name, std::string& value, const std::vector<std::string>& choices, const char* help);
    void integer(const char* name, uint32_t& value, uint32_t lowest, uint32_t highest, const char* help);
    void number(const char* name, float& value, float lowest, float highest, const char* help);
    void size(const char* name, Size& value, const char* help);  // WxH
    // These two may be repeated, and then replace the defaults.
    void numbers(const char* name, std::vector<float>& values, float lowest, float highest, const char* help);
    void sizes(const char* name, std::vector<Size>& values, const char* help);
    // --ffx, --dlss and --xess, whose libraries are loaded before the command runs.
    void vendor_libraries(bool for_generation = false);

private:
    CLI::App& app_;
};

class Command {
public:
    virtual ~Command() = default;

    virtual void declare(Arguments& arguments) = 0;

    // An exception ends the program with its message and ExitStatus::kBadInput.
    virtual ExitStatus run() = 0;
};

struct CommandEntry {
    const char* name;
    const char* summary;
    std::unique_ptr<Command> (*make)();
    void (*hand_over)(char** argv) = nullptr;  // In place of `make`, for a command that is a program of its own.
};

// Parses the command line, runs the command that it names and reports any error. Returns the exit status.
int run_program(int argc, char** argv, const std::vector<CommandEntry>& commands);

// For a report's file. This also keeps it from replacing any of the input.
void require_extension(const char* option, const std::filesystem::path& file, const char* extension);

inline constexpr const char* kValidationHelp =
    "Run under validation layers or debug output; any message gives exit status 1";
// For --validate: prints each message, and sets `status` to kFoundSomething.
std::function<void(std::string_view)> print_as_finding(ExitStatus& status);

}  // namespace vernier::tools
