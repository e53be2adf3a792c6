// Any bytes are refused with messages that name the file and a line, or give a profile that survives being written.
#include <cstdlib>

#include "layer/profile/profile.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace vernier::layer;
    const ProfileReading reading = read_profile({reinterpret_cast<const char*>(data), size}, "file");
    if (reading.profile.has_value() != reading.mistakes.empty()) std::abort();
    for (const std::string& line : reading.mistakes) {
        if (!line.starts_with("file:") || line[5] < '1' || line[5] > '9') std::abort();
        if (line.find('\n') != std::string::npos) std::abort();
    }
    if (!reading.profile) return 0;
    const std::string text = write_profile(*reading.profile);
    if (text.size() <= kMaxProfileBytes && read_profile(text, "file").profile != reading.profile) std::abort();
    return 0;
}
