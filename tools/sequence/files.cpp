#include "sequence/files.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace vernier::tools {

namespace fs = std::filesystem;

std::string in_lower_case(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return text;
}

fs::path partial_name(fs::path file) { return file += ".partial"; }

void write_file(const fs::path& file, const std::function<void(std::ofstream&)>& write) {
    const fs::path partial = partial_name(file);
    try {
        fs::create_directories(fs::absolute(file).parent_path());
        fs::remove(partial);  // Writing through a link of that name would change the file that it leads to.
        std::ofstream stream(partial, std::ios::binary);
        try {
            if (stream) write(stream);
        } catch (const std::exception&) {
            if (stream) throw;  // Otherwise the system's reason is plainer than an encoder's.
        }
        if (stream) stream.close();
        if (!stream) throw std::system_error(errno, std::generic_category());
        fs::rename(partial, file);
    } catch (const std::exception& error) {
        std::error_code ignored;
        fs::remove(partial, ignored);
        const auto* from_system = dynamic_cast<const std::system_error*>(&error);
        throw std::runtime_error("cannot write " + file.string() + ": " +
                                 (from_system != nullptr ? from_system->code().message() : error.what()));
    }
}

void write_file(const fs::path& file, std::string_view contents) {
    write_file(file, [contents](std::ofstream& stream) { stream << contents; });
}

}  // namespace vernier::tools
