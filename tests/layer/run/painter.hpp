// The test window's plain picture.
#pragma once

#include <array>
#include <map>

#include "objects.hpp"
#include "window.frag.inc"
#include "window.vert.inc"

namespace test_window {

constexpr float kEdge = 0.5F;
using Color = std::array<float, 4>;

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
        form.pass = make_showing_pass(objects_, format, VK_IMAGE_LAYOUT_UNDEFINED);
        form.pipeline = make_pipeline(objects_, {kVertexShader, kFragmentShader, layout_, form.pass});
        return form;
    }

    void paint(VkCommandBuffer commands, VkFormat format, VkFramebuffer framebuffer, VkExtent2D size,
               VkExtent2D viewport_size) {
        const Form& form = form_for(format);
        const VkRenderPassBeginInfo begin{
            VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, form.pass, framebuffer, {{}, size}};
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
        cover(commands, viewport_size, size);
        vkCmdBindDescriptorSets(commands, kGraphics, layout_, 0, 1, &set_, 2, offsets);
        reinterpret_cast<PFN_vkCmdPushDescriptorSetKHR>(vkGetDeviceProcAddr(device_, "vkCmdPushDescriptorSetKHR"))(
            commands, kGraphics, layout_, 1, 1, &write);
        vkCmdPushConstants(commands, layout_, kStage, 0, sizeof kEdge, &kEdge);
        vkCmdDraw(commands, 3, 1, 0, 0);
        vkCmdEndRenderPass(commands);
    }

private:
    static constexpr VkShaderStageFlagBits kStage = VK_SHADER_STAGE_FRAGMENT_BIT;

    VkDevice device_;
    Objects objects_;
    gpu::Buffer colors_;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
    std::map<VkFormat, Form> forms_;
};

}  // namespace test_window
