#include "layer/scaling/block_filler.hpp"

#include <cstring>

#include "layer/tracking/owned.hpp"

namespace vernier::layer {
namespace {

size_t bytes_of(const SizeRule& rule) { return rule.kind == VNR_SIZE_LENGTH ? sizeof(float) : 2 * sizeof(float); }

}  // namespace

SizeRules scale_sizes(std::span<const SizeRule> all, SizeRules rules, std::span<std::byte> block, VkExtent2D scene,
                      Scale scale) {
    const vnr_vec2 factor{static_cast<float>(scale.x), static_cast<float>(scale.y)};
    SizeRules found = 0;
    std::vector<int32_t> scaled;  // offsets, since two rules may name the same words
    for (size_t index = 0; index < all.size(); ++index) {
        if ((rules >> index & 1) == 0) continue;
        const SizeRule& rule = all[index];
        if (std::ranges::count(scaled, rule.offset) != 0 ||
            vnr_scale_size(block.data(), block.size(), static_cast<size_t>(rule.offset), rule.kind,
                           {scene.width, scene.height}, factor)) {
            scaled.push_back(rule.offset);
            found |= SizeRules{1} << index;
        }
    }
    return found;
}

SizeRules BlockFiller::fill(const SizeBlock& block, const Contents& contents, VkExtent2D scene,
                            const std::function<VkCommandBuffer()>& prelude, Loans& loans) {
    bytes_.assign(contents.bytes.begin(), contents.bytes.end());
    bytes_.resize(block.resource.size);
    std::byte first{};
    const bool is_hidden = !device_.read(*block.resource.buffer, block.resource.offset, {&first, 1});
    if (is_hidden) recall_sizes(block, prelude, loans);
    const SizeRules found = scale_sizes(rules_, block.rules, bytes_, scene, block.scale);
    if (block.copy.empty()) return found;
    std::ranges::copy(bytes_, block.copy.begin());
    if (is_hidden || contents.has_uploads) copy_the_rest(block, found, contents.uploads, prelude);
    return found;
}

void BlockFiller::recall_sizes(const SizeBlock& block, const std::function<VkCommandBuffer()>& prelude, Loans& loans) {
    constexpr size_t kMostSizes = 4096;
    const Buffer& buffer = *block.resource.buffer;
    const std::scoped_lock lock(mutex_);
    if (sizes_.size() > kMostSizes) sizes_.clear();
    for (size_t index = 0; index < rules_.size(); ++index) {
        const auto offset = static_cast<size_t>(rules_[index].offset);
        const size_t size = bytes_of(rules_[index]);
        if ((block.rules >> index & 1) == 0 || offset + size > bytes_.size()) continue;
        Pair seen{};
        std::memcpy(seen.data(), &bytes_[offset], size);
        const auto [entry, is_new] = sizes_.try_emplace({buffer.id, block.resource.offset + offset});
        if (seen != Pair{}) entry->second = seen;
        if (seen == Pair{} && is_new) read_back(buffer, entry->first.second, prelude(), loans);
        std::memcpy(&bytes_[offset], entry->second.data(), size);
    }
}

// The words arrive when the game resets its command buffer.
void BlockFiller::read_back(const Buffer& buffer, VkDeviceSize offset, VkCommandBuffer commands, Loans& loans) {
    const auto landing = std::make_shared<OwnedBuffer>(device_, sizeof(Pair), VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    std::ranges::fill(landing->bytes(), std::byte{});
    loans.emplace_back(landing.get(), [this, landing, address = Address{buffer.id, offset}](const void* /*same*/) {
        const std::scoped_lock lock(mutex_);
        if (Pair& known = sizes_[address]; known == Pair{}) std::ranges::copy(landing->bytes(), known.begin());
    });
    const VkBufferCopy region{offset, 0, std::min<VkDeviceSize>(sizeof(Pair), buffer.size - offset)};
    device_.vk.vkCmdCopyBuffer(commands, buffer.handle, landing->handle(), 1, &region);
}

void BlockFiller::copy_the_rest(const SizeBlock& block, SizeRules scaled, std::span<const KeptUpload> uploads,
                                const std::function<VkCommandBuffer()>& prelude) const {
    const Resource& source = block.resource;
    std::vector<std::pair<VkDeviceSize, VkDeviceSize>> filled{{source.offset + source.size, 0}};  // starts and ends
    for (const auto& [upload, unused] : uploads) {
        if (upload.destination == source.buffer) filled.emplace_back(upload.offset, upload.offset + upload.size);
    }
    for (size_t index = 0; index < rules_.size(); ++index) {
        const VkDeviceSize start = source.offset + static_cast<VkDeviceSize>(rules_[index].offset);
        if ((scaled >> index & 1) != 0) filled.emplace_back(start, start + bytes_of(rules_[index]));
    }
    std::ranges::sort(filled);
    std::vector<VkBufferCopy> gaps;
    VkDeviceSize at = source.offset;
    for (const auto& [start, end] : filled) {
        if (start > source.offset + source.size) break;
        if (start > at) gaps.push_back({at, block.place.offset + at - source.offset, start - at});
        at = std::max({at, start, end});
    }
    if (gaps.empty()) return;
    device_.vk.vkCmdCopyBuffer(prelude(), source.buffer->handle, block.place.buffer, static_cast<uint32_t>(gaps.size()),
                               gaps.data());
}

}  // namespace vernier::layer
