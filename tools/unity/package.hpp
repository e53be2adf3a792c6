// Brings the package's folder in line with what was generated.
#pragma once

#include <optional>

#include "unity/text.hpp"

namespace vernier::unity {

// New contents by path, or none for a file that must go.
using Changes = std::map<std::string, std::optional<std::string>>;

// These cover the .meta files of the whole package, hand-written files included. One that exists keeps its GUID.
Changes changes_for(const std::filesystem::path& package, const Files& generated);

void write_changes(const Changes& changes, const std::filesystem::path& package);

}  // namespace vernier::unity
