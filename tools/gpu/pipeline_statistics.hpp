// What a driver says of the code that it compiled. Names and meanings are the driver's own.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace vernier::tools::gpu {

struct Statistic {
    std::string name;
    std::string description;
    std::variant<bool, int64_t, uint64_t, double> value;
};

// A pipeline has one for each stage, or for each SIMD width that the driver may choose.
struct Executable {
    std::string name;
    uint32_t subgroup_size = 0;
    std::vector<Statistic> statistics;  // Never empty.
};

// By the name of the pass. One of which the driver says nothing is absent.
using PassStatistics = std::map<std::string, std::vector<Executable>>;

}  // namespace vernier::tools::gpu
