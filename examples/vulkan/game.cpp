#include "game.hpp"

#include <array>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <vector>
#include <vulkan/vulkan.hpp>

#include "gpu/commands.hpp"

namespace example {
namespace {

constexpr uint32_t kSceneVertex[] = {
#include "scene.vert.inc"
};
constexpr uint32_t kSceneFragment[] = {
#include "scene.frag.inc"
};
constexpr uint32_t kUiVertex[] = {
#include "ui.vert.inc"
};
constexpr uint32_t kUiFragment[] = {
#include "ui.frag.inc"
};

// As in scene.vert.
struct Object {
    glm::mat4 to_clip;
    glm::mat4 to_previous_clip;
    glm::mat4 to_jittered_clip;
};
using SceneObjects = std::array<Object, 2>;

glm::mat4 place_wall(uint32_t /*frame_index*/) {
    return glm::scale(glm::translate(glm::mat4(1), {0, 0, -2}), {12, 12, 1});
}

glm::mat4 place_card(uint32_t frame_index) {
    const auto time = static_cast<float>(frame_index);
    return glm::rotate(glm::translate(glm::mat4(1), {0.03F * time - 0.6F, 0.02F * time - 0.4F, 0}), 0.01F * time,
                       {0, 0, 1});
}

gpu::Image make_target(const gpu::Device& device, VkFormat format, VkExtent2D size, VkImageUsageFlags attachment) {
    return {device, {format, size.width, size.height, attachment | VK_IMAGE_USAGE_SAMPLED_BIT}};
}

void cover(vk::CommandBuffer commands, VkExtent2D size) {
    commands.setViewport(0, vk::Viewport(0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1));
    commands.setScissor(0, vk::Rect2D({}, size));
}

}  // namespace

struct Game::Objects {
    // For quads made by the vertex shader. The depth test applies where the subpass has a depth image.
    [[nodiscard]] vk::UniquePipeline make_pipeline(vk::ArrayProxyNoTemporaries<const uint32_t> vertex_code,
                                                   vk::ArrayProxyNoTemporaries<const uint32_t> fragment_code,
                                                   vk::RenderPass pass, uint32_t subpass, size_t target_count) const {
        const auto vertex = device.createShaderModuleUnique({{}, vertex_code});
        const auto fragment = device.createShaderModuleUnique({{}, fragment_code});
        const std::array<vk::PipelineShaderStageCreateInfo, 2> stages{
            {{{}, vk::ShaderStageFlagBits::eVertex, *vertex, "main"},
             {{}, vk::ShaderStageFlagBits::eFragment, *fragment, "main"}}};
        const vk::PipelineVertexInputStateCreateInfo no_vertices;
        const vk::PipelineInputAssemblyStateCreateInfo strip({}, vk::PrimitiveTopology::eTriangleStrip);
        const vk::PipelineViewportStateCreateInfo viewport({}, 1, nullptr, 1, nullptr);
        const auto fill = vk::PipelineRasterizationStateCreateInfo().setLineWidth(1);
        const vk::PipelineMultisampleStateCreateInfo one_sample;
        const vk::PipelineDepthStencilStateCreateInfo nearer_wins({}, VK_TRUE, VK_TRUE, vk::CompareOp::eGreater);
        const std::vector targets(
            target_count, vk::PipelineColorBlendAttachmentState().setColorWriteMask(~vk::ColorComponentFlags()));
        const auto opaque = vk::PipelineColorBlendStateCreateInfo().setAttachments(targets);
        const std::array set_later{vk::DynamicState::eViewport, vk::DynamicState::eScissor};
        const vk::PipelineDynamicStateCreateInfo dynamic({}, set_later);
        const vk::GraphicsPipelineCreateInfo info({}, stages, &no_vertices, &strip, nullptr, &viewport, &fill,
                                                  &one_sample, &nearer_wins, &opaque, &dynamic, *layout, pass, subpass);
        return device.createGraphicsPipelineUnique({}, info).value;
    }

    void create_descriptors() {
        const vk::DescriptorSetLayoutBinding binding(0, vk::DescriptorType::eUniformBuffer, 1,
                                                     vk::ShaderStageFlagBits::eVertex);
        const vk::DescriptorPoolSize pool_size(binding.descriptorType, 1);
        set_layout = device.createDescriptorSetLayoutUnique({{}, binding});
        layout = device.createPipelineLayoutUnique({{}, *set_layout});
        pool = device.createDescriptorPoolUnique({{}, 1, pool_size});
        set = device.allocateDescriptorSets({*pool, *set_layout}).front();
        const vk::DescriptorBufferInfo whole(matrices.handle(), 0, VK_WHOLE_SIZE);
        device.updateDescriptorSets(vk::WriteDescriptorSet(set, 0, 0, binding.descriptorType, {}, whole), {});
    }

    // Two colour images, then the depth image.
    void create_render_pass(const std::array<const gpu::Image*, 3>& images) {
        const std::array<vk::AttachmentReference, 3> uses{{{0, vk::ImageLayout::eColorAttachmentOptimal},
                                                           {1, vk::ImageLayout::eColorAttachmentOptimal},
                                                           {2, vk::ImageLayout::eDepthStencilAttachmentOptimal}}};
        std::array<vk::AttachmentDescription, 3> attachments;
        std::array<vk::ImageView, 3> views;
        for (size_t index = 0; index < images.size(); ++index) {
            views[index] = images[index]->view();
            attachments[index].setFormat(vk::Format(images[index]->desc().format));
            attachments[index].setLoadOp(vk::AttachmentLoadOp::eClear).setFinalLayout(uses[index].layout);
        }
        const vk::SubpassDescription subpass({}, vk::PipelineBindPoint::eGraphics, 0, nullptr, 2, uses.data(), nullptr,
                                             &uses[2]);
        render_pass = device.createRenderPassUnique({{}, attachments, subpass});
        framebuffer = device.createFramebufferUnique({{}, *render_pass, views, size.width, size.height, 1});
    }

    vk::Device device;
    VkExtent2D size;
    gpu::Buffer matrices;
    vk::UniqueDescriptorSetLayout set_layout;
    vk::UniquePipelineLayout layout;
    vk::UniqueDescriptorPool pool;
    vk::DescriptorSet set;
    vk::UniqueRenderPass render_pass;
    vk::UniqueFramebuffer framebuffer;
    vk::UniquePipeline scene_pipeline;
    std::vector<vk::UniquePipeline> ui_pipelines;
};

Game::Game(const gpu::Device& device, VkExtent2D render_size)
    : color(make_target(device, VK_FORMAT_R16G16B16A16_SFLOAT, render_size, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)),
      motion(make_target(device, VK_FORMAT_R16G16_SFLOAT, render_size, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)),
      depth(make_target(device, VK_FORMAT_D16_UNORM, render_size, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)),
      objects_(new Objects{device.handle(), render_size,
                           gpu::Buffer(device, sizeof(SceneObjects),
                                       VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)}) {
    objects_->create_descriptors();
    objects_->create_render_pass({&color, &motion, &depth});
    objects_->scene_pipeline = objects_->make_pipeline(kSceneVertex, kSceneFragment, *objects_->render_pass, 0, 2);
}

Game::~Game() = default;

Camera Game::camera(uint32_t frame_index) {
    constexpr float kNear = 1.0F;
    constexpr float kFar = 50.0F;
    const auto time = static_cast<float>(frame_index);
    return {glm::translate(glm::mat4(1), {-0.01F * time, 0.005F * time, -3}),
            glm::perspectiveRH_ZO(glm::radians(60.0F), 16.0F / 9.0F, kFar, kNear)};  // swapped, for reversed depth
}

void Game::draw_scene(VkCommandBuffer commands, uint32_t frame_index, const glm::mat4& jittered_projection) const {
    const uint32_t previous_index = frame_index == 0 ? 0 : frame_index - 1;
    const Camera now = camera(frame_index);
    const Camera before = camera(previous_index);
    const auto describe = [&](glm::mat4 (*place)(uint32_t)) {
        return Object{now.projection * now.view * place(frame_index),
                      before.projection * before.view * place(previous_index),
                      jittered_projection * now.view * place(frame_index)};
    };
    const SceneObjects scene{describe(place_wall), describe(place_card)};
    gpu::full_barrier(commands);
    vkCmdUpdateBuffer(commands, objects_->matrices.handle(), 0, sizeof(scene), scene.data());
    gpu::full_barrier(commands);

    const vk::CommandBuffer recorder(commands);
    const std::array<vk::ClearValue, 3> zeros{};
    recorder.beginRenderPass({*objects_->render_pass, *objects_->framebuffer, {{}, objects_->size}, zeros},
                             vk::SubpassContents::eInline);
    cover(recorder, objects_->size);
    recorder.bindPipeline(vk::PipelineBindPoint::eGraphics, *objects_->scene_pipeline);
    recorder.bindDescriptorSets(vk::PipelineBindPoint::eGraphics, *objects_->layout, 0, objects_->set, {});
    recorder.draw(4, scene.size(), 0, 0);
    recorder.endRenderPass();
}

void Game::add_ui_pipeline(VkRenderPass render_pass, uint32_t subpass) {
    objects_->ui_pipelines.push_back(objects_->make_pipeline(kUiVertex, kUiFragment, render_pass, subpass, 1));
}

void Game::draw_ui(VkCommandBuffer commands, VkExtent2D display_size, uint32_t pipeline_index) const {
    const vk::CommandBuffer recorder(commands);
    cover(recorder, display_size);
    recorder.bindPipeline(vk::PipelineBindPoint::eGraphics, *objects_->ui_pipelines.at(pipeline_index));
    recorder.draw(4, 1, 0, 0);
}

}  // namespace example
