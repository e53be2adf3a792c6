// A weights file in pieces, for tests to alter. zlib's checksum stands against the library's own.
#pragma once

#include <zlib.h>

#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "vernier/vernier.h"

namespace vernier::tests {

struct WeightsFile {
    // By default the one that the library embeds.
    explicit WeightsFile(const char* path = VERNIER_SHIPPED_WEIGHTS) {
        std::ifstream file(path, std::ios::binary);
        file.exceptions(std::ios::failbit);
        file.read(reinterpret_cast<char*>(&header), sizeof(header));
        numbers.resize(header.count);
        file.read(reinterpret_cast<char*>(numbers.data()), std::ssize(numbers) * std::streamsize{sizeof(float)});
    }

    [[nodiscard]] std::string bytes() const {
        std::string all(reinterpret_cast<const char*>(&header), sizeof(header));
        all.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(float));
        const auto crc = static_cast<uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(all.data()), all.size()));
        return all.append(reinterpret_cast<const char*>(&crc), sizeof(crc));
    }

    struct {
        char magic[4];
        uint32_t version, description_crc, count;
    } header{};
    std::vector<float> numbers;
};

inline void give_weights(vnr_context_desc& desc, const std::string& bytes) {
    desc.weights = bytes.data();
    desc.weights_size = bytes.size();
}

// Still a sound network, but another.
inline std::string altered_weights() {
    WeightsFile file;
    for (size_t index = 0; index < file.numbers.size() / 2; ++index) {
        file.numbers[index] *= 0.5F;
    }
    return file.bytes();
}

}  // namespace vernier::tests
