// A pass and its pipelines, as a render pass or as dynamic rendering.
#pragma once

#include "gpu.hpp"

namespace test_game {

struct Attachment {
    enum class Use { kClear, kLoad, kTest /* depth that is not written */, kTestAndDiscard };

    Image image;
    Use use = Use::kClear;
    VkClearValue clear{};

    [[nodiscard]] VkAttachmentDescription description() const;
    [[nodiscard]] VkImageLayout layout() const;
};

struct PipelineDesc {
    std::span<const uint32_t> vertex, fragment;
    VkCompareOp depth_test = VK_COMPARE_OP_NEVER;  // which means none
    bool depth_write = false;
    bool blend = false;  // premultiplied, and leaves alpha as it is if the pass loads its target
    bool fixed_viewport = false;
    std::span<const VkVertexInputBindingDescription> bindings;
    std::span<const VkVertexInputAttributeDescription> attributes;
    bool strips = false;  // which indices can restart
};

class Pass {
public:
    // Depth comes last.
    Pass(Gpu& gpu, bool dynamic_rendering, VkExtent2D size, std::vector<Attachment> attachments);

    [[nodiscard]] VkPipeline make_pipeline(VkPipelineLayout layout, const PipelineDesc& desc) const;
    // Calls `draw` inside the pass, with `secondary` if there is one, which is then not told the framebuffer.
    void record(VkCommandBuffer commands, const std::function<void(VkCommandBuffer)>& draw,
                VkCommandBuffer secondary = VK_NULL_HANDLE) const;
    void set_viewport(VkCommandBuffer commands) const;

private:
    void make_render_pass();
    void begin_rendering(VkCommandBuffer commands, bool has_secondary) const;
    [[nodiscard]] VkViewport viewport() const;

    Gpu& gpu_;
    VkRect2D area_;
    std::vector<Attachment> attachments_;
    std::vector<VkFormat> color_formats_;
    VkFormat depth_format_ = VK_FORMAT_UNDEFINED;
    VkRenderPass render_pass_ = VK_NULL_HANDLE;
    VkFramebuffer framebuffer_ = VK_NULL_HANDLE;
};

}  // namespace test_game
