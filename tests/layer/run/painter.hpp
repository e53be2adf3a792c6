// What the test window draws.
#pragma once

#include <array>
#include <map>

#include "gpu.hpp"
#include "gpu/resources.hpp"
#include "window.frag.inc"
#include "window.vert.inc"

namespace test_window {

namespace gpu = vernier::tools::gpu;
using test_game::check;

constexpr float kEdge = 0.5F;
constexpr uint32_t kBlockBytes = 256;
using Color = std::array<float, 4>;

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

// The left colour comes through a template and a dynamic offset, and the right one through a pushed descriptor.
class Painter {
public:
    Painter(const gpu::Device& device, const Color& left, const Color& right)
        : device_(device.handle()),
          objects_(device_),
          colors_(device, size_t{3} * kBlockBytes, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT) {
        std::memcpy(&colors_.bytes()[kBlockBytes], &left, sizeof left);
        std::memcpy(&colors_.bytes()[size_t{2} * kBlockBytes], &right, sizeof right);
        constexpr VkDescriptorType kDynamic = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
        const VkDescriptorSetLayoutBinding bindings[] = {
            {1, kDynamic, 1, kStage}, {0, kDynamic, 1, kStage}, {0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, kStage}};
        const auto set_layout = [&](VkFlags flags, uint32_t count, const VkDescriptorSetLayoutBinding* first) {
            return objects_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                 {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, flags, count, first});
        };
        const VkDescriptorSetLayout sets[] = {
            set_layout(0, 2, bindings),
            set_layout(VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, 1, bindings + 2)};
        const VkPushConstantRange range{kStage, 0, sizeof kEdge};
        layout_ = objects_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 2, sets, 1, &range});

        const VkDescriptorPoolSize size{kDynamic, 2};
        VkDescriptorPool pool = objects_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                              {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size});
        const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                                     sets};
        check(vkAllocateDescriptorSets(device_, &allocation, &set_), "allocate a set");
        const VkDescriptorUpdateTemplateEntry entries[] = {{0, 0, 1, kDynamic, 0},
                                                           {1, 0, 1, kDynamic, sizeof(VkDescriptorBufferInfo)}};
        VkDescriptorUpdateTemplate update = objects_.make(
            vkCreateDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate,
            {VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, nullptr, 0, 2, entries, {}, sets[0]});
        const VkDescriptorBufferInfo blocks[] = {{colors_.handle(), 0, 2 * sizeof(Color)},
                                                 {colors_.handle(), 0, sizeof(Color)}};
        vkUpdateDescriptorSetWithTemplate(device_, set_, update, blocks);
    }

    struct Form {
        VkRenderPass pass = VK_NULL_HANDLE;
        VkPipeline pipeline = VK_NULL_HANDLE;
    };

    const Form& form_for(VkFormat format) {
        Form& form = forms_[format];
        if (form.pass != VK_NULL_HANDLE) return form;
        const VkAttachmentDescription attachment{.format = format,
                                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                                 .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                                 .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
        const VkAttachmentReference target{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
        const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &target};
        form.pass = objects_.make(vkCreateRenderPass, vkDestroyRenderPass,
                                  {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1, &attachment, 1, &subpass});
        form.pipeline = make_pipeline(form.pass);
        return form;
    }

    void paint(VkCommandBuffer commands, VkFormat format, VkFramebuffer framebuffer, VkExtent2D size,
               VkExtent2D viewport_size) {
        const Form& form = form_for(format);
        const VkRenderPassBeginInfo begin{
            VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, form.pass, framebuffer, {{}, size}};
        const VkViewport viewport{
            0, 0, static_cast<float>(viewport_size.width), static_cast<float>(viewport_size.height), 0, 1};
        const uint32_t offsets[] = {0, kBlockBytes};
        const VkDescriptorBufferInfo right{colors_.handle(), VkDeviceSize{2} * kBlockBytes, sizeof(Color)};
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .descriptorCount = 1,
                                         .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                         .pBufferInfo = &right};
        constexpr VkPipelineBindPoint kGraphics = VK_PIPELINE_BIND_POINT_GRAPHICS;
        test_game::memory_barrier(commands);
        vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
        vkCmdBindPipeline(commands, kGraphics, form.pipeline);
        vkCmdSetViewport(commands, 0, 1, &viewport);
        vkCmdSetScissor(commands, 0, 1, &begin.renderArea);
        vkCmdBindDescriptorSets(commands, kGraphics, layout_, 0, 1, &set_, 2, offsets);
        reinterpret_cast<PFN_vkCmdPushDescriptorSetKHR>(vkGetDeviceProcAddr(device_, "vkCmdPushDescriptorSetKHR"))(
            commands, kGraphics, layout_, 1, 1, &write);
        vkCmdPushConstants(commands, layout_, kStage, 0, sizeof kEdge, &kEdge);
        vkCmdDraw(commands, 3, 1, 0, 0);
        vkCmdEndRenderPass(commands);
    }

private:
    static constexpr VkShaderStageFlagBits kStage = VK_SHADER_STAGE_FRAGMENT_BIT;

    VkPipeline make_pipeline(VkRenderPass pass) {
        const auto stage = [&](VkShaderStageFlagBits kind, std::span<const uint32_t> words) {
            VkShaderModule module = objects_.make(
                vkCreateShaderModule, vkDestroyShaderModule,
                {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, words.size_bytes(), words.data()});
            return VkPipelineShaderStageCreateInfo{
                VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, kind, module, "main"};
        };
        const VkPipelineShaderStageCreateInfo stages[] = {stage(VK_SHADER_STAGE_VERTEX_BIT, kVertexShader),
                                                          stage(kStage, kFragmentShader)};
        const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
        const VkPipelineInputAssemblyStateCreateInfo assembly{
            VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0,
            VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
        const VkPipelineViewportStateCreateInfo viewport{
            VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, nullptr, 1};
        const VkPipelineRasterizationStateCreateInfo raster{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
        const VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                           nullptr, 0, VK_SAMPLE_COUNT_1_BIT};
        const VkPipelineColorBlendAttachmentState written{.colorWriteMask = 0xF};
        const VkPipelineColorBlendStateCreateInfo blend{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = 1,
            .pAttachments = &written};
        const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
        const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0,
                                                       2, states};
        return objects_.make(create_pipeline, vkDestroyPipeline,
                             {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, nullptr, 0, 2, stages, &input, &assembly,
                              nullptr, &viewport, &raster, &samples, nullptr, &blend, &dynamic, layout_, pass});
    }

    VkDevice device_;
    Objects objects_;
    gpu::Buffer colors_;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
    std::map<VkFormat, Form> forms_;
};

}  // namespace test_window
