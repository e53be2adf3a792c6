// From a weights file to what a network's shaders read. docs/neural.md has the file's format.
#pragma once

#include "core/heap.hpp"
#include "core/setup.hpp"

namespace vernier {

// A context's weights. All is empty if it has no network.
class PackedWeights {
public:
    // Within the call that gave the descriptor.
    vnr_result create(const Setup& setup, const vnr_callbacks& callbacks);

    [[nodiscard]] const Weights& numbers() const { return numbers_; }
    // The contents of kWeights.
    [[nodiscard]] std::span<const std::byte> packed() const { return packed_; }
    // For a dump: the host's file, if it gave one.
    [[nodiscard]] std::string_view hosts_file() const { return hosts_file_; }

private:
    HeapArray<std::byte> room_;
    Weights numbers_;
    std::span<std::byte> packed_;
    std::string_view hosts_file_;
};

}  // namespace vernier
