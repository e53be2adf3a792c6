// Fills the copies of uniform buffers as their command buffer is submitted. The CPU does that where the game's CPU
// writes the buffer. Where uploads do, it knows only the recent ones, and the GPU copies the rest.
#pragma once

#include <map>

#include "layer/scaling/notes.hpp"
#include "layer/temporal/upload_mirror.hpp"
#include "layer/tracking/spares.hpp"

namespace vernier::layer {

// One thread at a time may call it.
class BlockFiller {
public:
    // What is known of a block at its place in the submission.
    struct Contents {
        std::span<const std::byte> bytes;     // zeros where they are not known; empty if none is
        bool has_uploads = false;             // lately, to any part of its buffer
        std::span<const KeptUpload> uploads;  // of its own command buffer, before it
    };

    BlockFiller(const Device& device, std::span<const SizeRule> rules) : device_(device), rules_(rules) {}

    // Returns the rules that found a size. `prelude` gives a command buffer that runs before the game's.
    SizeRules fill(const SizeBlock& block, const Contents& contents, VkExtent2D scene,
                   const std::function<VkCommandBuffer()>& prelude, Loans& loans);

private:
    using Pair = std::array<std::byte, 8>;
    using Address = std::pair<uint32_t, VkDeviceSize>;  // a buffer's id, and an offset

    void recall_sizes(const SizeBlock& block, const std::function<VkCommandBuffer()>& prelude, Loans& loans);
    void read_back(const Buffer& buffer, VkDeviceSize offset, VkCommandBuffer commands, Loans& loans);
    void copy_the_rest(const SizeBlock& block, SizeRules scaled, std::span<const KeptUpload> uploads,
                       const std::function<VkCommandBuffer()>& prelude) const;

    const Device& device_;
    std::span<const SizeRule> rules_;
    std::vector<std::byte> bytes_;
    std::mutex mutex_;
    // As last seen in buffers that the CPU cannot read, since a game may upload its size only once.
    std::map<Address, Pair> sizes_;
};

// Scales the sizes that some of the rules name in a block, and returns those that it found.
SizeRules scale_sizes(std::span<const SizeRule> all, SizeRules rules, std::span<std::byte> block, VkExtent2D scene,
                      Scale scale);

}  // namespace vernier::layer
