// Names of files, and writing files so that a failure leaves nothing half-written.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

namespace vernier::tools {

std::string in_lower_case(std::string text);

// What `file` is called until it is complete.
std::filesystem::path partial_name(std::filesystem::path file);

// Lets `write` fill a temporary file beside `file`, then renames it. Makes the folder if it is missing.
void write_file(const std::filesystem::path& file, const std::function<void(std::ofstream&)>& write);
void write_file(const std::filesystem::path& file, std::string_view contents);

}  // namespace vernier::tools
