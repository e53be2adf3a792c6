// The test window's other picture: a scene with depth and a rising camera, and then UI in a pass of its own. Each of
// these words reaches the same picture in another way.
//   storage   the camera is in a storage buffer
//   update    it is written by vkCmdUpdateBuffer
//   queues    it is copied on a queue without graphics, which also dispatches
//   flipped   the vertex shader negates y after the projection
//   subpasses the nearer square is in a second subpass
//   msaa      the scene has four samples, and is resolved
#pragma once

#include <array>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <map>
#include <set>
#include <string>

#include "objects.hpp"
#include "scenery.comp.inc"
#include "scenery.frag.inc"
#include "scenery.vert.inc"

namespace test_window {

class Scenery {
public:
    Scenery(const gpu::Device& device, const std::set<std::string>& words)
        : device_(device),
          words_(words),
          objects_(device.handle()),
          samples_(words.contains("msaa") ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT),
          cameras_{make_cameras(), make_cameras(), make_cameras()},
          written_(device, {VK_FORMAT_R8G8B8A8_UNORM, 1, 1, VK_IMAGE_USAGE_STORAGE_BIT}) {
        make_set();
        dispatched_ = objects_.make(create_compute_pipeline, vkDestroyPipeline,
                                    {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                     shader_stage(objects_, VK_SHADER_STAGE_COMPUTE_BIT, kSceneryCompute), layout_});
    }

    // What the scene's pass has attached beside a swapchain's image.
    std::vector<VkImageView> make_targets(Objects& owner, VkFormat format, VkExtent2D size) const {
        std::vector views{make_target(owner, kDepth, size)};
        if (samples_ != VK_SAMPLE_COUNT_1_BIT) views.push_back(make_target(owner, format, size));
        return views;
    }

    // With `queues`, `aside` must run on the other queue before `commands`.
    void move_camera(VkCommandBuffer commands, VkCommandBuffer aside, VkExtent2D size) {
        const float aspect = static_cast<float>(size.width) / static_cast<float>(size.height);
        Camera camera{glm::translate(glm::mat4(1), {0, 0.1F * static_cast<float>(++frame_ % kSlots), 0}),
                      glm::perspectiveZO(1.0F, aspect, 0.5F, 20.0F)};
        camera.projection[1][1] *= y_sign();
        offset_ = words_.contains("update") ? 0 : frame_ % kSlots * kBlockBytes;
        const gpu::Buffer& bound = cameras_[words_.contains("storage") ? 1 : 0];
        if (words_.contains("update")) {
            test_game::memory_barrier(commands);
            vkCmdUpdateBuffer(commands, bound.handle(), 0, sizeof camera, &camera);
            return;
        }
        std::memcpy(&(aside != VK_NULL_HANDLE ? cameras_[2] : bound).bytes()[offset_], &camera, sizeof camera);
        if (aside == VK_NULL_HANDLE) return;
        const VkBufferCopy region{offset_, offset_, sizeof camera};
        vkCmdCopyBuffer(aside, cameras_[2].handle(), bound.handle(), 1, &region);
        test_game::memory_barrier(aside);
        written_.transition(aside, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
        bind(aside, VK_PIPELINE_BIND_POINT_COMPUTE, dispatched_, 0);
        vkCmdDispatch(aside, 1, 1, 1);
    }

    void paint(VkCommandBuffer commands, Objects& owner, VkFormat format, VkImageView shown,
               std::vector<VkImageView> targets, VkExtent2D size) {
        const Form& form = form_for(format);
        const auto begin = [&](VkRenderPass pass, std::span<const VkImageView> views) {
            const auto count = static_cast<uint32_t>(views.size());
            VkFramebuffer framebuffer = owner.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                                                   {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass, count,
                                                    views.data(), size.width, size.height, 1});
            const VkClearValue clears[3] = {{}, {.depthStencil = {1}}};
            const VkRenderPassBeginInfo info{
                VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass, framebuffer, {{}, size}, count, clears};
            test_game::memory_barrier(commands);
            vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
            cover(commands, size, size);
        };
        const auto draw = [&](VkPipeline pipeline, float distance) {
            bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline, distance);
            vkCmdDraw(commands, 12, 1, 0, 0);
        };
        targets.insert(targets.begin(), shown);
        begin(form.scene_pass, targets);
        draw(form.farther, 10);
        if (words_.contains("subpasses")) vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
        draw(form.nearer, 4);
        vkCmdEndRenderPass(commands);
        begin(form.ui_pass, {&shown, 1});
        draw(form.ui, 0);
        vkCmdEndRenderPass(commands);
    }

private:
    static constexpr VkFormat kDepth = VK_FORMAT_D32_SFLOAT;
    static constexpr VkImageLayout kDrawn = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    static constexpr uint32_t kSlots = 16;  // more than there are frames in flight

    struct Camera {
        glm::mat4 view, projection;
    };
    struct Square {
        float distance, y_sign;
        VkBool32 is_camera_in_storage;
    };
    struct Form {
        VkRenderPass scene_pass = VK_NULL_HANDLE, ui_pass = VK_NULL_HANDLE;
        VkPipeline farther = VK_NULL_HANDLE, nearer = VK_NULL_HANDLE, ui = VK_NULL_HANDLE;
    };

    static VkResult create_compute_pipeline(VkDevice device, const VkComputePipelineCreateInfo* info,
                                            const VkAllocationCallbacks* allocator, VkPipeline* made) {
        return vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, info, allocator, made);
    }

    [[nodiscard]] float y_sign() const { return words_.contains("flipped") ? -1 : 1; }

    [[nodiscard]] gpu::Buffer make_cameras() const {
        return {device_, std::vector<std::byte>(size_t{kSlots} * kBlockBytes),
                VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                    VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    }

    void make_set() {
        const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1},
                                              {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 1},
                                              {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1}};
        VkDescriptorSetLayoutBinding bindings[3];
        for (uint32_t index = 0; index < 3; ++index)
            bindings[index] = {index, sizes[index].type, 1, VK_SHADER_STAGE_ALL};
        VkDescriptorSetLayout set_layout =
            objects_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                          {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 3, bindings});
        const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0, sizeof(Square)};
        layout_ = objects_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout, 1, &range});
        VkDescriptorPool pool = objects_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                              {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 3, sizes});
        const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                                     &set_layout};
        check(vkAllocateDescriptorSets(device_.handle(), &allocation, &set_), "allocate a set");
        for (uint32_t index = 0; index < 3; ++index) {
            const VkDescriptorBufferInfo block{cameras_[index].handle(), 0, sizeof(Camera)};
            const VkDescriptorImageInfo image{VK_NULL_HANDLE, written_.view(), VK_IMAGE_LAYOUT_GENERAL};
            const VkWriteDescriptorSet write{
                VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set_, index, 0, 1, sizes[index].type, &image, &block};
            vkUpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
        }
    }

    VkImageView make_target(Objects& owner, VkFormat format, VkExtent2D size) const {
        const bool is_depth = format == kDepth;
        VkImage image =
            owner.make(vkCreateImage, vkDestroyImage,
                       {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                        nullptr,
                        0,
                        VK_IMAGE_TYPE_2D,
                        format,
                        {size.width, size.height, 1},
                        1,
                        1,
                        samples_,
                        VK_IMAGE_TILING_OPTIMAL,
                        is_depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
        VkMemoryRequirements needs{};
        vkGetImageMemoryRequirements(device_.handle(), image, &needs);
        VkDeviceMemory memory = owner.make(vkAllocateMemory, vkFreeMemory,
                                           {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
                                            device_.memory_type(needs.memoryTypeBits, 0)});
        check(vkBindImageMemory(device_.handle(), image, memory, 0), "bind memory");
        return make_view(owner, image, format, is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT);
    }

    VkRenderPass make_scene_pass(VkFormat format) {
        constexpr VkImageLayout kTested = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
        constexpr VkAttachmentLoadOp kClear = VK_ATTACHMENT_LOAD_OP_CLEAR;
        constexpr VkAttachmentStoreOp kDiscard = VK_ATTACHMENT_STORE_OP_DONT_CARE;
        const VkAttachmentDescription attachments[] = {
            {.format = format, .samples = VK_SAMPLE_COUNT_1_BIT, .loadOp = kClear, .finalLayout = kDrawn},
            {.format = kDepth, .samples = samples_, .loadOp = kClear, .storeOp = kDiscard, .finalLayout = kTested},
            {.format = format, .samples = samples_, .loadOp = kClear, .storeOp = kDiscard, .finalLayout = kDrawn}};
        const bool resolves = samples_ != VK_SAMPLE_COUNT_1_BIT;
        const VkAttachmentReference shown{0, kDrawn}, depth{1, kTested}, multisampled{2, kDrawn};
        const VkSubpassDescription subpass{.colorAttachmentCount = 1,
                                           .pColorAttachments = resolves ? &multisampled : &shown,
                                           .pResolveAttachments = resolves ? &shown : nullptr,
                                           .pDepthStencilAttachment = &depth};
        const VkSubpassDescription subpasses[] = {subpass, subpass};
        constexpr VkPipelineStageFlags kStages = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
        constexpr VkAccessFlags kAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
        const VkSubpassDependency dependencies[] = {{VK_SUBPASS_EXTERNAL, 0, kStages, kStages, kAccess, kAccess},
                                                    {0, 1, kStages, kStages, kAccess, kAccess}};
        const uint32_t count = words_.contains("subpasses") ? 2 : 1;
        return objects_.make(vkCreateRenderPass, vkDestroyRenderPass,
                             {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, resolves ? 3U : 2U, attachments,
                              count, subpasses, count, dependencies});
    }

    const Form& form_for(VkFormat format) {
        Form& form = forms_[format];
        if (form.scene_pass != VK_NULL_HANDLE) return form;
        form = {make_scene_pass(format), make_showing_pass(objects_, format, kDrawn)};
        PipelineDesc desc{kSceneryVertex, kSceneryFragment, layout_, form.ui_pass};
        form.ui = make_pipeline(objects_, desc);
        desc.pass = form.scene_pass;
        desc.samples = samples_;
        desc.tests_depth = desc.writes_depth = true;
        form.farther = make_pipeline(objects_, desc);
        desc.subpass = words_.contains("subpasses") ? 1 : 0;
        desc.writes_depth = false;
        form.nearer = make_pipeline(objects_, desc);
        return form;
    }

    void bind(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline, float distance) const {
        const uint32_t offsets[] = {offset_, offset_};
        const Square square{distance, y_sign(), words_.contains("storage")};
        vkCmdBindPipeline(commands, point, pipeline);
        vkCmdBindDescriptorSets(commands, point, layout_, 0, 1, &set_, 2, offsets);
        vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_ALL, 0, sizeof square, &square);
    }

    const gpu::Device& device_;
    const std::set<std::string>& words_;
    Objects objects_;
    VkSampleCountFlagBits samples_;
    std::array<gpu::Buffer, 3> cameras_;  // uniform, storage and staging
    gpu::Image written_;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
    VkPipeline dispatched_ = VK_NULL_HANDLE;
    std::map<VkFormat, Form> forms_;
    uint32_t frame_ = 0, offset_ = 0;
};

}  // namespace test_window
