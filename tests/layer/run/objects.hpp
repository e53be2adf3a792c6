// Vulkan objects for the test window's two pictures.
#pragma once

#include "gpu.hpp"
#include "gpu/resources.hpp"

namespace test_window {

namespace gpu = vernier::tools::gpu;
using test_game::check;

constexpr uint32_t kBlockBytes = 256;

// Destroys what it has made, last first.
class Objects {
public:
    explicit Objects(VkDevice device) : device_(device) {}
    Objects(const Objects&) = delete;
    Objects& operator=(const Objects&) = delete;
    ~Objects() {
        for (; !endings_.empty(); endings_.pop_back()) endings_.back()();
    }

    template <typename Info, typename Handle>
    Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
        Handle handle = VK_NULL_HANDLE;
        check(create(device_, &info, nullptr, &handle), "create an object");
        endings_.emplace_back([=, this] { destroy(device_, handle, nullptr); });
        return handle;
    }

private:
    VkDevice device_;
    std::vector<std::function<void()>> endings_;
};

inline VkResult create_pipeline(VkDevice device, const VkGraphicsPipelineCreateInfo* info,
                                const VkAllocationCallbacks* allocator, VkPipeline* made) {
    return vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, info, allocator, made);
}

inline VkImageView make_view(Objects& owner, VkImage image, VkFormat format, VkImageAspectFlags aspect) {
    return owner.make(vkCreateImageView, vkDestroyImageView,
                      {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                       nullptr,
                       0,
                       image,
                       VK_IMAGE_VIEW_TYPE_2D,
                       format,
                       {},
                       {aspect, 0, 1, 0, 1}});
}

// A frame's last. It keeps what the image holds, unless that comes in no layout.
inline VkRenderPass make_showing_pass(Objects& owner, VkFormat format, VkImageLayout before) {
    const VkAttachmentDescription attachment{
        .format = format,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .loadOp = before == VK_IMAGE_LAYOUT_UNDEFINED ? VK_ATTACHMENT_LOAD_OP_DONT_CARE : VK_ATTACHMENT_LOAD_OP_LOAD,
        .initialLayout = before,
        .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    const VkAttachmentReference target{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &target};
    const VkSubpassDependency last{0,
                                   VK_SUBPASS_EXTERNAL,
                                   VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                                   VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                   VK_ACCESS_MEMORY_WRITE_BIT,
                                   VK_ACCESS_MEMORY_READ_BIT};
    return owner.make(vkCreateRenderPass, vkDestroyRenderPass,
                      {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1, &attachment, 1, &subpass, 1, &last});
}

inline VkPipelineShaderStageCreateInfo shader_stage(Objects& owner, VkShaderStageFlagBits kind,
                                                    std::span<const uint32_t> words) {
    VkShaderModule module =
        owner.make(vkCreateShaderModule, vkDestroyShaderModule,
                   {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, words.size_bytes(), words.data()});
    return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, kind, module, "main"};
}

struct PipelineDesc {
    std::span<const uint32_t> vertex, fragment;
    VkPipelineLayout layout;
    VkRenderPass pass;
    uint32_t subpass = 0;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    bool tests_depth = false, writes_depth = false;
};

inline VkPipeline make_pipeline(Objects& owner, const PipelineDesc& desc) {
    const VkPipelineShaderStageCreateInfo stages[] = {shader_stage(owner, VK_SHADER_STAGE_VERTEX_BIT, desc.vertex),
                                                      shader_stage(owner, VK_SHADER_STAGE_FRAGMENT_BIT, desc.fragment)};
    const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                          nullptr, 0, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, nullptr, 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                       nullptr, 0, desc.samples};
    const VkPipelineDepthStencilStateCreateInfo depth{VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                      nullptr,
                                                      0,
                                                      desc.tests_depth,
                                                      desc.writes_depth,
                                                      VK_COMPARE_OP_LESS};
    const VkPipelineColorBlendAttachmentState written{.colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = 1,
                                                    .pAttachments = &written};
    const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 2,
                                                   states};
    return owner.make(
        create_pipeline, vkDestroyPipeline,
        {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, nullptr, 0, 2, stages, &input, &assembly, nullptr, &viewport,
         &raster, &samples, &depth, &blend, &dynamic, desc.layout, desc.pass, desc.subpass});
}

inline void cover(VkCommandBuffer commands, VkExtent2D viewport_size, VkExtent2D scissor_size) {
    const VkViewport viewport{0, 0, static_cast<float>(viewport_size.width), static_cast<float>(viewport_size.height),
                              0, 1};
    const VkRect2D scissor{{}, scissor_size};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &scissor);
}

}  // namespace test_window
