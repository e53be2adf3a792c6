// Everything that one pass needs which depends on neither sizes nor frames.
#pragma once

#include <array>

#include "backends/vulkan/owned.hpp"

namespace vernier::vulkan {

struct OutputSetup {
    const FormatInfo* format = nullptr;
    bool ui_subpass = false;

    bool operator==(const OutputSetup&) const = default;
};

// A binding's place in the descriptor set. A draw's targets have none.
struct Descriptor {
    uint32_t binding = 0;
    VkDescriptorType type = VK_DESCRIPTOR_TYPE_MAX_ENUM;

    [[nodiscard]] bool exists() const { return type != VK_DESCRIPTOR_TYPE_MAX_ENUM; }
};
Descriptor descriptor_of(const Pass& pass, const Binding& binding);

class PassPipelines {
public:
    // Builds a pipeline for each of the setup's variants in which the pass runs.
    vnr_result create(const Device& device, const Setup& setup, const Pass& pass, const OutputSetup& output);

    [[nodiscard]] VkDescriptorSetLayout set_layout() const { return set_layout_.get(); }
    [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
    [[nodiscard]] VkRenderPass render_pass() const { return render_pass_.get(); }
    [[nodiscard]] VkPipeline pipeline(size_t variant) const { return pipelines_[variant].get(); }
    [[nodiscard]] uint32_t target_count() const { return target_count_; }
    [[nodiscard]] bool has_ui_subpass() const { return has_ui_subpass_; }

private:
    using Stages = std::array<VkPipelineShaderStageCreateInfo, 2>;  // the fragment or compute stage, then the vertex

    vnr_result create_layouts(const Device& device, const Pass& pass);
    vnr_result create_render_pass(const Device& device, const Pass& pass, const OutputSetup& output);
    vnr_result create_graphics_pipeline(const Device& device, const Stages& stages, OwnedPipeline& pipeline) const;
    vnr_result create_compute_pipeline(const Device& device, const Stages& stages, OwnedPipeline& pipeline) const;

    OwnedDescriptorSetLayout set_layout_;
    OwnedPipelineLayout layout_;
    OwnedRenderPass render_pass_;
    std::array<OwnedPipeline, kMaxVariants> pipelines_;
    uint32_t target_count_ = 0;
    bool has_ui_subpass_ = false;
};

}  // namespace vernier::vulkan
