// Writes the parts of the Unity package that come from the library, or checks that they are current.
#include <fmt/core.h>

#include "unity/generators.hpp"
#include "unity/package.hpp"

int main(int argc, char** argv) try {
    using namespace vernier::unity;
    const std::string verb = argc == 3 ? argv[1] : "";
    if (verb != "write" && verb != "check")
        throw std::runtime_error("usage: vernier_unity_generator write|check PACKAGE");

    Files files;
    add_shaders(files);
    add_csharp_tables(files);
    add_csharp_numbers(files);
    const Changes changes = changes_for(argv[2], files);
    if (verb == "write") {
        write_changes(changes, argv[2]);
        fmt::print("Changed {} files of {}\n", changes.size(), argv[2]);
        return 0;
    }
    for (const auto& [path, text] : changes) fmt::print("{} {}\n", path, text ? "is missing or old" : "is left over");
    if (!changes.empty()) fmt::print("Build the target unity_package, and commit what it changes.\n");
    return changes.empty() ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
