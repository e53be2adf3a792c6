// Whether a profile's rules match the game's images and commands.
#pragma once

#include "layer/profile/profile.hpp"
#include "layer/tracking/command_buffer.hpp"
#include "layer/tracking/device.hpp"

namespace vernier::layer {

// Games round their targets up, to whole tiles or thread groups.
inline constexpr uint32_t kMaxPadding = 8;

// Whether `size` is `wanted`, rounded either way or padded.
bool is_padded(VkExtent2D size, VkExtent2D wanted, double scale = 1);

// The pixels that a viewport covers, whichever way up it is.
VkRect2D area_of(const VkViewport& viewport);
VkRect2D within(VkRect2D area, VkExtent2D size);

// As in a split screen. It goes by the middle, since padding, letterboxing and half-size effects overlap the scene.
bool lies_beside(const VkViewport& viewport, const VkViewport& scene);

inline bool is_same(const ImageView& a, const ImageView& b) {
    return a.image == b.image && a.level == b.level && a.layer == b.layer;
}

// Ignores the rule's set and binding.
bool matches(const Device& device, const TargetRule& rule, const ImageView& view);

// `rule` is the profile's scene.depth.
bool is_scene_depth(const Device& device, const TargetRule& rule, const ImageView& view);

// Whether so many groups could be tiles of a picture, and not a list.
inline bool is_grid_over(VkExtent2D groups, VkExtent2D size) {
    constexpr uint64_t kLargestTile = 64;
    return groups.width * kLargestTile >= size.width && groups.height * kLargestTile >= size.height;
}

struct ImageInUse {
    ImageView view;  // without an image if there is none
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
};

// The game's next command: a draw, a dispatch, a transfer, or the start of a pass.
class Command {
public:
    enum class Kind : uint8_t { kPass, kDraw, kDispatch, kTransfer };

    Command(CommandBuffer& buffer, Kind which) : commands(buffer), kind(which) {}
    Command(CommandBuffer& buffer, const Transfer& copy) : commands(buffer), kind(Kind::kTransfer), transfer(&copy) {}

    CommandBuffer& commands;
    const Kind kind;
    const Transfer* transfer = nullptr;

    // Ignores `after_scene`.
    [[nodiscard]] bool is(const Anchor& anchor) const;
    // The first image of its descriptors that matches.
    [[nodiscard]] ImageInUse bound(const TargetRule& rule, bool storage_only = false) const;
    // The first image that it writes and that matches.
    [[nodiscard]] ImageInUse target(const TargetRule& rule) const;
    // As it is where put_before adds work; UNDEFINED if the command buffer has not said.
    [[nodiscard]] VkImageLayout layout_of(const ImageView& view) const;
    // What it covers of that image.
    [[nodiscard]] VkRect2D area_in(const ImageView& view) const;

    // Calls `add_work` where compute and transfer commands can go before this one. Throws why there is no such place.
    void put_before(const std::function<void()>& add_work) const;
    void require_room() const;  // throws that alone

private:
    [[nodiscard]] VkPipelineBindPoint point() const {
        return kind == Kind::kDraw ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;
    }
    [[nodiscard]] bool has_state_of(const Anchor& anchor) const;
};

}  // namespace vernier::layer
