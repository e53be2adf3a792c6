// What scaled commands are given in place of the game's descriptors and push constants: copies in which the sizes are
// scaled and the samplers biased. The game's own memory is never written.
#pragma once

#include <map>

#include "layer/scaling/notes.hpp"
#include "layer/tracking/descriptors.hpp"
#include "layer/tracking/owned.hpp"
#include "layer/tracking/spares.hpp"

namespace vernier::layer {

// What all command buffers share. Any threads may call it.
class StandInStock {
public:
    explicit StandInStock(const Device& device) : device_(device) {}

private:
    friend class StandIns;

    struct SetPool : Owned<VkDescriptorPool, &DeviceFunctions::vkDestroyDescriptorPool> {
        explicit SetPool(const Device& owner);
    };
    using OwnedLayout = Owned<VkDescriptorSetLayout, &DeviceFunctions::vkDestroyDescriptorSetLayout>;
    using SamplerFields = std::array<uint32_t, 16>;  // of a create info, from its flags on

    // The game may destroy its own while its sets are in use.
    VkDescriptorSetLayout layout_like(const std::shared_ptr<const SetLayout>& layout);
    // The same one, if it is not for mipmapped textures.
    VkSampler biased(VkSampler sampler, float bias);

    const Device& device_;
    Spares<SetPool> pools_;
    Spares<OwnedBuffer> pages_;
    std::mutex mutex_;
    std::map<std::shared_ptr<const SetLayout>, std::unique_ptr<OwnedLayout>> layouts_;
    std::map<SamplerFields, std::unique_ptr<OwnedSampler>> samplers_;
};

// Those of one command buffer.
class StandIns {
public:
    // What a command should see. The default is the game's own.
    struct Wish {
        bool scales_sizes = false;
        Scale scale;
        VkExtent2D scene{};
        float mip_bias = 0;
        size_t uploads = 0;  // in its stretch so far
    };

    StandIns(StandInStock& stock, std::span<const SizeRule> rules, CommandBuffer& commands)
        : stock_(stock), rules_(rules), commands_(commands) {}

    // Before a draw or dispatch. Returns whether it replaced push constants, which the game may change before the next
    // without notice. Throws if a size cannot be replaced.
    bool bind(VkPipelineBindPoint point, const Wish& wish, ScalingNotes& notes);
    // For new notes.
    void start_afresh();

private:
    using Descriptors = std::vector<DescriptorSet::Descriptor>;

    // What the driver has at one set's number.
    struct Bound {
        uint64_t number = 0;
        SizeRules rules = 0;
        float mip_bias = 0;
        size_t uploads = 0;
        bool is_replaced = false;
    };

    [[nodiscard]] SizeRules rules_for(const Pipeline& pipeline, std::optional<uint32_t> set) const;
    bool push_sizes(const Pipeline& pipeline, const Wish& wish, ScalingNotes& notes);
    bool bind_set(VkPipelineBindPoint point, uint32_t set, const Bound& wanted, bool was_replaced, const Wish& wish,
                  ScalingNotes& notes);
    std::vector<const SizeBlock*> note_blocks(const SetBinding& bound, uint32_t set, SizeRules rules, const Wish& wish,
                                              ScalingNotes& notes);
    void place_copy(SizeBlock& block);
    std::vector<bool> bias_samplers(const SetLayout& layout, float bias, Descriptors& descriptors);
    VkDescriptorSet allocate(const std::shared_ptr<const SetLayout>& layout);
    VkDescriptorSet make_twin(const SetBinding& bound, const Descriptors& descriptors,
                              const std::vector<bool>& changed);

    StandInStock& stock_;
    std::span<const SizeRule> rules_;
    CommandBuffer& commands_;
    std::array<std::vector<Bound>, 2> bound_;  // by bind point and set
    bool has_replaced_sets_ = false, has_replaced_pushes_ = false;

    std::map<std::tuple<uint32_t, VkDeviceSize, VkDeviceSize, SizeRules, size_t>, SizeBlock> blocks_;
    // By the game's set, the bias and the copies of blocks. Null where nothing differs.
    std::map<std::tuple<VkDescriptorSet, float, std::vector<const SizeBlock*>>, VkDescriptorSet> twins_;
    Loans loans_;
    VkDescriptorPool pool_ = VK_NULL_HANDLE;
    uint32_t sets_left_ = 0, descriptors_left_ = 0;
    const OwnedBuffer* page_ = nullptr;
    VkDeviceSize page_used_ = 0, copied_bytes_ = 0;
};

}  // namespace vernier::layer
