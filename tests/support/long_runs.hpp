// Tests that repeat are short by default. The environment makes them longer: see docs/testing.md.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace vernier::tests {

inline uint32_t from_environment(const char* name, uint32_t fallback) {
    const char* value = std::getenv(name);
    return value == nullptr ? fallback : static_cast<uint32_t>(std::stoul(value));
}

inline uint32_t run_count(uint32_t by_default) { return from_environment("VERNIER_TEST_RUNS", by_default); }

// Such a run also takes the cases that are slow to compile and seldom differ.
inline bool is_long_run() { return run_count(0) != 0; }

inline uint32_t seed_of(uint32_t run) { return from_environment("VERNIER_TEST_SEED", 1) + run; }

// What repeats a failed run.
inline std::string naming_seed(uint32_t run) { return "VERNIER_TEST_SEED=" + std::to_string(seed_of(run)); }

}  // namespace vernier::tests
