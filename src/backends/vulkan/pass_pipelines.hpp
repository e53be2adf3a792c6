// Everything that one pass needs which depends on neither sizes nor frames.
#pragma once

#include <array>

#include "backends/vulkan/render_passes.hpp"
#include "core/pipeline_key.hpp"

namespace vernier::vulkan {

struct OutputSetup {
    const FormatInfo* format = nullptr;
    bool ui_subpass = false;
    vnr_vk_output_hook hook{};  // its modules last only as long as the call that gave them

    [[nodiscard]] bool has_hook() const { return hook.module_count != 0; }
    [[nodiscard]] bool same_as(const OutputSetup& other) const {
        return format == other.format && ui_subpass == other.ui_subpass && has_hook() == other.has_hook() &&
               hook.constant_bytes == other.hook.constant_bytes && hook.set_layout == other.hook.set_layout;
    }
};

// A binding's place in the descriptor set. A draw's targets have none.
struct Descriptor {
    uint32_t binding = 0;
    VkDescriptorType type = VK_DESCRIPTOR_TYPE_MAX_ENUM;

    [[nodiscard]] bool exists() const { return type != VK_DESCRIPTOR_TYPE_MAX_ENUM; }
};
Descriptor descriptor_of(const Pass& pass, const Binding& binding);

inline VkShaderStageFlagBits shader_stage_of(const Pass& pass) {
    return pass.stage == VNR_STAGE_FRAGMENT ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_COMPUTE_BIT;
}

struct Pipeline {
    uint32_t used_switches;
    PipelineKey key;
    const RenderPass* render_pass = nullptr;  // of a draw
    OwnedPipeline handle;
    // For a draw into our own images alone, by parity. One with the host's output lives in its frame's slot.
    std::array<OwnedFramebuffer, 2> framebuffers;
};

class PassPipelines {
public:
    vnr_result create_layouts(const Device& device, const Pass& pass, const OutputSetup& output);
    // Builds the variant's pipeline unless it exists.
    vnr_result add(const Device& device, const Variant& variant, const MatrixShape& shape, const OutputSetup& output,
                   RenderPasses& render_passes);
    // Null unless it was added.
    [[nodiscard]] Pipeline* find(const Variant& variant) const;
    void forget_framebuffers();

    [[nodiscard]] VkDescriptorSetLayout set_layout() const { return set_layout_.get(); }
    [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }

private:
    using Stages = std::array<VkPipelineShaderStageCreateInfo, 2>;  // the fragment or compute stage, then the vertex

    vnr_result create_graphics_pipeline(const Device& device, const Stages& stages, Pipeline& pipeline) const;
    vnr_result create_compute_pipeline(const Device& device, const Stages& stages, Pipeline& pipeline) const;

    const Pass* pass_ = nullptr;
    OwnedDescriptorSetLayout set_layout_;
    OwnedPipelineLayout layout_;
    HeapList<Pipeline> pipelines_;
};

}  // namespace vernier::vulkan
