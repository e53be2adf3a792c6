// Reading and rewriting source text.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace vernier::unity {

// Contents by path, within the package.
using Files = std::map<std::string, std::string>;

// The whole of what a pattern matched, and then its groups.
using Match = std::vector<std::string>;

// With Unix line ends, however the file was checked out.
std::string read_text(const std::filesystem::path& file);
std::vector<std::string> lines_of(const std::string& text);

// Patterns are those of std::regex. `find` gives nothing if there is no match.
Match find(const std::string& text, const std::string& pattern);
std::vector<Match> find_all(const std::string& text, const std::string& pattern);
std::string replace(const std::string& text, const std::string& pattern, const std::string& replacement);
std::string replace_each(const std::string& text, const std::string& pattern,
                         const std::function<std::string(const Match&)>& replacement);

// From "reactive_mask", "reactive-mask" or "reactive mask" to "ReactiveMask".
std::string pascal_case(const std::string& words);

// The first line of a generated file.
std::string generated_from(const std::string& source);

}  // namespace vernier::unity
