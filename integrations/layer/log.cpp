#include "layer/log.hpp"

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>

namespace vernier::layer {
namespace {

std::FILE* open_log() {
    const char* name = std::getenv("VERNIER_LOG");
    if (name == nullptr || *name == '\0') return stderr;
    if (std::FILE* file = std::fopen(name, "a")) return file;
    std::fprintf(stderr, "vernier: VERNIER_LOG: cannot write to %s\n", name);
    return stderr;
}

}  // namespace

void log(const std::string& line) {
    static std::FILE* const file = open_log();
    std::fprintf(file, "vernier: %s\n", line.c_str());
    std::fflush(file);
}

void log_once(const std::string& line) {
    static std::mutex mutex;
    static auto& written = *new std::set<std::string>;  // games call Vulkan from their own static destructors
    const std::scoped_lock lock(mutex);
    if (written.insert(line).second) log(line);
}

}  // namespace vernier::layer
