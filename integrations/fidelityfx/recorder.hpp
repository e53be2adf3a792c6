// What one kind of dispatch needs beside the library: views of the game's images, and small passes of the drop-in's
// own. The API has no fences, so all that a dispatch used is kept for kDispatchesInFlight more of them.
#pragma once

#include <array>
#include <initializer_list>
#include <memory>
#include <vector>

#include "gpu.hpp"

namespace vernier::ffx {

// Twice what AMD's library allows a game.
inline constexpr uint32_t kDispatchesInFlight = 8;

class Recorder {
public:
    explicit Recorder(const Gpu& gpu) : gpu_(gpu) {}

    // Before the rest, for each dispatch.
    vnr_result begin(VkCommandBuffer commands);

    // `image` is empty if the resource is. It goes back to the resource's state. `name` is AMD's for the field.
    vnr_result view_input(const Resource& resource, const char* name, vnr_vk_image& image);
    vnr_result view_output(const Resource& resource, const char* name, vnr_vk_image& image);

    // Takes over something that earlier dispatches may still be using.
    void retire(std::shared_ptr<void> object) { slots_[slot_].retired.push_back(std::move(object)); }

    struct Copy {
        vnr_size source_size;
        vnr_size size;
        vnr_vec2 scale{1, 1};  // of red and green
        bool premultiply = false;
        bool swap_red_and_blue = false;
        bool filtered = false;  // otherwise it takes the nearest texel
    };
    // From the corner of `source`. sRGB stays encoded.
    vnr_result copy(const vnr_vk_image& source, const vnr_vk_image& target, const Copy& how);
    vnr_result make_mask(const vnr_vk_image& opaque_color, const vnr_vk_image& color, const vnr_vk_image& mask,
                         const MakeMask& how);

private:
    static constexpr size_t kMostPasses = 2 + Generate::kMostOutputs;  // in one dispatch

    struct Slot {
        std::vector<vulkan::OwnedImageView> views;
        std::vector<std::shared_ptr<void>> retired;
        std::array<VkDescriptorSet, kMostPasses> sets{};
    };
    struct Pipeline {
        const Shader* shader;
        VkFormat format;
        vulkan::OwnedPipeline handle;
    };
    // Each reads two images, which may be one, and writes a third.
    struct Pass {
        const Shader& shader;
        std::array<const vnr_vk_image*, 2> sources;
        const vnr_vk_image& target;
        vnr_size size;
        std::span<const std::byte> constants;
    };

    vnr_result view(const Resource& resource, const char* name, VkImageUsageFlags usage, vnr_vk_image& image);
    vnr_result create_layouts();
    vnr_result find_pipeline(const Shader& shader, VkFormat format, VkPipeline& pipeline);
    vnr_result run(const Pass& pass);

    const Gpu& gpu_;
    vulkan::OwnedSampler sampler_;
    vulkan::OwnedDescriptorSetLayout set_layout_;
    vulkan::OwnedDescriptorPool pool_;
    vulkan::OwnedPipelineLayout layout_;
    std::vector<Pipeline> pipelines_;
    std::array<Slot, kDispatchesInFlight + 1> slots_;
    size_t slot_ = 0;
    size_t passes_run_ = 0;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

// Whether `image` was given, and has room for `size`.
vnr_result check_holds(const vnr_vk_image& image, vnr_size size, const char* name);

}  // namespace vernier::ffx
