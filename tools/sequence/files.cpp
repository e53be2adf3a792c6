#include "sequence/files.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

namespace vernier::tools {

namespace fs = std::filesystem;

void write_file(const fs::path& file, const std::function<void(std::ofstream&)>& write) {
    fs::path partial = file;
    partial += ".partial";
    try {
        fs::create_directories(fs::absolute(file).parent_path());
        std::ofstream stream(partial, std::ios::binary);
        if (stream) write(stream);
        stream.close();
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
