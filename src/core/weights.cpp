#include "core/weights.hpp"

#include <algorithm>
#include <cinttypes>

namespace vernier {
namespace {

constexpr std::string_view kWeightsMagic = "VNRW";
constexpr uint32_t kWeightsVersion = 1;

struct WeightsHeader {
    std::array<char, kWeightsMagic.size()> magic;
    uint32_t version;
    uint32_t description_crc;
    uint32_t count;
};
constexpr size_t kCrcBytes = sizeof(uint32_t);

// As in zlib and PNG.
uint32_t crc32_of(std::string_view bytes) {
    constexpr uint32_t kReversedPolynomial = 0xEDB88320;
    uint32_t crc = ~0U;
    for (const char byte : bytes) {
        crc ^= static_cast<uint8_t>(byte);
        for (int bit = 0; bit < 8; ++bit) {
            crc = crc >> 1U ^ (crc & 1U) * kReversedPolynomial;
        }
    }
    return ~crc;
}

// All that needs no knowledge of a network.
vnr_result read_header(std::string_view file, WeightsHeader& header) {
    if (!file.starts_with(kWeightsMagic)) {
        return fail(VNR_ERROR_WEIGHTS, "weights is not a weights file: it does not begin with \"VNRW\".");
    }
    if (file.size() < sizeof(header)) {
        return fail(VNR_ERROR_WEIGHTS, "weights is truncated: its %zu bytes end within the header.", file.size());
    }
    std::memcpy(&header, file.data(), sizeof(header));
    if (header.version != kWeightsVersion) {
        return fail(VNR_ERROR_WEIGHTS, "weights is %s: its format version is %u, and this library reads %u.",
                    header.version > kWeightsVersion ? "from a newer Vernier" : "damaged", header.version,
                    kWeightsVersion);
    }
    const uint64_t whole = sizeof(header) + uint64_t{header.count} * sizeof(float) + kCrcBytes;
    if (file.size() != whole) {
        return fail(VNR_ERROR_WEIGHTS, "weights is %s: it has %zu bytes, and its header says %" PRIu64 ".",
                    file.size() < whole ? "truncated" : "damaged", file.size(), whole);
    }
    uint32_t crc = 0;
    std::memcpy(&crc, &file[file.size() - kCrcBytes], kCrcBytes);
    file.remove_suffix(kCrcBytes);
    return crc == crc32_of(file) ? VNR_OK : fail(VNR_ERROR_WEIGHTS, "weights is damaged: its checksum is wrong.");
}

Weights numbers_of(std::string_view file) {
    return Weights({&file[sizeof(WeightsHeader)], file.size() - sizeof(WeightsHeader) - kCrcBytes});
}

vnr_result check_file(std::string_view file, const Technique& technique) {
    WeightsHeader header{};
    VNR_TRY(read_header(file, header));
    const Network& network = *technique.network;
    if (header.description_crc != network.description_crc || header.count != network.weight_count) {
        return fail(VNR_ERROR_WEIGHTS,
                    "weights is for another network: %08x with %u weights, where this library's %s is %08x with %u.",
                    header.description_crc, header.count, technique.info.id, network.description_crc,
                    network.weight_count);
    }
    const Weights weights = numbers_of(file);
    for (size_t index = 0; index < weights.size(); ++index) {
        if (const float value = weights[index]; !(std::abs(value) <= kLargestHalf)) {
            return fail(VNR_ERROR_WEIGHTS, "weights has %g as number %zu, which %s.", value, index,
                        std::isfinite(value) ? "overflows a half" : "is not finite");
        }
    }
    return VNR_OK;
}

}  // namespace

vnr_result PackedWeights::create(const Setup& setup, const vnr_callbacks& callbacks) {
    const Network* network = setup.technique().network;
    if (network == nullptr) {
        return VNR_OK;
    }
    const std::string_view given = setup.given_weights();
    VNR_TRY(check_file(given.empty() ? network->shipped() : given, setup.technique()));
    VNR_TRY(room_.create(callbacks, network->packed_bytes + given.size()));
    packed_ = {&room_[0], network->packed_bytes};
    char* const copy = reinterpret_cast<char*>(packed_.data() + packed_.size());
    std::ranges::copy(given, copy);
    hosts_file_ = {copy, given.size()};
    numbers_ = numbers_of(given.empty() ? network->shipped() : hosts_file_);
    network->pack(numbers_, setup.inference().form, packed_);
    return VNR_OK;
}

}  // namespace vernier
