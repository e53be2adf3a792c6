#include "render/pipelines.hpp"

#include <array>

namespace vernier::tools::render {
namespace {

constexpr auto kResting = static_cast<vk::ImageLayout>(kRestingLayout);
constexpr size_t kMaxAttachments = 4;

bool is_depth(VkFormat format) { return format == VK_FORMAT_D16_UNORM || format == VK_FORMAT_D32_SFLOAT; }

vk::UniqueRenderPass make_render_pass(vk::Device device, const std::vector<VkFormat>& formats,
                                      vk::AttachmentLoadOp load) {
    std::vector<vk::AttachmentDescription> attachments;
    std::vector<vk::AttachmentReference> colors;
    vk::AttachmentReference depth(VK_ATTACHMENT_UNUSED);
    for (const VkFormat format : formats) {
        const auto index = static_cast<uint32_t>(attachments.size());
        attachments.push_back(
            vk::AttachmentDescription({}, static_cast<vk::Format>(format))
                .setLoadOp(load)
                .setInitialLayout(load == vk::AttachmentLoadOp::eLoad ? kResting : vk::ImageLayout::eUndefined)
                .setStencilLoadOp(vk::AttachmentLoadOp::eDontCare)
                .setFinalLayout(kResting));
        if (is_depth(format)) {
            depth = vk::AttachmentReference(index, vk::ImageLayout::eDepthStencilAttachmentOptimal);
        } else {
            colors.emplace_back(index, vk::ImageLayout::eColorAttachmentOptimal);
        }
    }
    const auto subpass = vk::SubpassDescription().setColorAttachments(colors).setPDepthStencilAttachment(&depth);

    // Each pass follows everything before it and precedes everything after it.
    const auto all = vk::PipelineStageFlagBits::eAllCommands;
    const auto graphics = vk::PipelineStageFlagBits::eAllGraphics;
    const auto writes = vk::AccessFlagBits::eMemoryWrite;
    const auto any = vk::AccessFlagBits::eMemoryRead | writes;
    const std::array<vk::SubpassDependency, 2> dependencies{
        {{VK_SUBPASS_EXTERNAL, 0, all, graphics, writes, any}, {0, VK_SUBPASS_EXTERNAL, graphics, all, writes, any}}};
    return device.createRenderPassUnique({{}, attachments, subpass, dependencies});
}

}  // namespace

Framebuffer::Framebuffer(const gpu::Device& device, const std::vector<const gpu::Image*>& images,
                         vk::AttachmentLoadOp load)
    : size_(size_of(*images.front())) {
    std::vector<VkFormat> formats;
    std::vector<vk::ImageView> views;
    for (const gpu::Image* image : images) {
        formats.push_back(image->desc().format);
        views.emplace_back(image->view());
    }
    const vk::Device owner = device.handle();
    pass_ = make_render_pass(owner, formats, load);
    framebuffer_ = owner.createFramebufferUnique({{}, *pass_, views, size_.width, size_.height, 1});
}

void Framebuffer::begin(vk::CommandBuffer commands, Size size) const {
    const std::array<vk::ClearValue, kMaxAttachments> zeros{};
    const vk::Rect2D area({}, {size.width, size.height});
    const auto height = static_cast<float>(size.height);
    commands.beginRenderPass({*pass_, *framebuffer_, area, zeros}, vk::SubpassContents::eInline);
    commands.setViewport(0, vk::Viewport(0, height, static_cast<float>(size.width), -height, 0, 1));
    commands.setScissor(0, area);
}

Layout::Layout(const gpu::Device& device) : device_(device.handle()) {
    const std::array<vk::DescriptorSetLayoutBinding, 3> bindings{{
        {0, vk::DescriptorType::eUniformBuffer, 1, kStages},
        {1, vk::DescriptorType::eCombinedImageSampler, 1, kStages},
        {2, vk::DescriptorType::eCombinedImageSampler, 1, kStages},
    }};
    set_layout_ = device_.createDescriptorSetLayoutUnique({{}, bindings});
    const std::array sets{*set_layout_, *set_layout_};
    const vk::PushConstantRange push_constants(kStages, 0, kPushConstantBytes);
    pipeline_layout_ = device_.createPipelineLayoutUnique({{}, sets, push_constants});
}

vk::UniquePipeline Layout::make_pipeline(const PipelineDesc& desc) const {
    const auto make_module = [&](std::span<const uint32_t> code) {
        return device_.createShaderModuleUnique({{}, code.size_bytes(), code.data()});
    };
    const auto vertex_module = make_module(desc.vertex_shader);
    const auto fragment_module = make_module(desc.fragment_shader);
    std::vector<vk::SpecializationMapEntry> entries;
    entries.reserve(desc.switches.size());
    for (uint32_t id = 0; id < desc.switches.size(); ++id) {
        entries.emplace_back(id, id * sizeof(vk::Bool32), sizeof(vk::Bool32));
    }
    const auto switches = vk::SpecializationInfo().setMapEntries(entries).setData<vk::Bool32>(desc.switches);
    const std::array<vk::PipelineShaderStageCreateInfo, 2> stages{{
        {{}, vk::ShaderStageFlagBits::eVertex, *vertex_module, "main"},
        {{}, vk::ShaderStageFlagBits::eFragment, *fragment_module, "main", &switches},
    }};

    vk::PipelineVertexInputStateCreateInfo input;
    if (!desc.attributes.empty()) {
        input.setVertexBindingDescriptions(desc.vertices).setVertexAttributeDescriptions(desc.attributes);
    }
    const vk::PipelineInputAssemblyStateCreateInfo assembly({}, vk::PrimitiveTopology::eTriangleList);
    const vk::PipelineViewportStateCreateInfo viewport({}, 1, nullptr, 1, nullptr);
    const auto raster = vk::PipelineRasterizationStateCreateInfo().setLineWidth(1).setCullMode(
        desc.culls_back_faces ? vk::CullModeFlagBits::eBack : vk::CullModeFlagBits::eNone);
    const vk::PipelineMultisampleStateCreateInfo multisample;
    const vk::PipelineDepthStencilStateCreateInfo depth({}, VK_TRUE, desc.blends ? VK_FALSE : VK_TRUE,
                                                        vk::CompareOp::eGreaterOrEqual);

    using Factor = vk::BlendFactor;
    const vk::PipelineColorBlendAttachmentState over(
        desc.blends ? VK_TRUE : VK_FALSE, Factor::eOne, Factor::eOneMinusSrcAlpha, vk::BlendOp::eAdd, Factor::eOne,
        Factor::eOneMinusSrcAlpha, vk::BlendOp::eAdd, ~vk::ColorComponentFlags());
    const std::vector blends(desc.formats.size() - (is_depth(desc.formats.back()) ? 1 : 0), over);
    const auto blend = vk::PipelineColorBlendStateCreateInfo().setAttachments(blends);
    const std::array dynamic_states{vk::DynamicState::eViewport, vk::DynamicState::eScissor};
    const vk::PipelineDynamicStateCreateInfo dynamic({}, dynamic_states);

    // A pipeline serves every render pass with the same formats, whatever it loads.
    const auto pass = make_render_pass(device_, desc.formats, vk::AttachmentLoadOp::eClear);
    return device_
        .createGraphicsPipelineUnique({}, {{},
                                           stages,
                                           &input,
                                           &assembly,
                                           nullptr,
                                           &viewport,
                                           &raster,
                                           &multisample,
                                           &depth,
                                           &blend,
                                           &dynamic,
                                           *pipeline_layout_,
                                           *pass})
        .value;
}

DescriptorSet Layout::make_set(const gpu::Buffer& constants,
                               const std::vector<std::pair<vk::Sampler, const gpu::Image*>>& textures) const {
    const std::array<vk::DescriptorPoolSize, 2> sizes{
        {{vk::DescriptorType::eUniformBuffer, 1}, {vk::DescriptorType::eCombinedImageSampler, 2}}};
    auto pool = device_.createDescriptorPoolUnique({{}, 1, sizes});
    const vk::DescriptorSet set = device_.allocateDescriptorSets({*pool, *set_layout_}).front();
    const vk::DescriptorBufferInfo buffer(constants.handle(), 0, VK_WHOLE_SIZE);
    device_.updateDescriptorSets({{set, 0, 0, vk::DescriptorType::eUniformBuffer, {}, buffer}}, {});
    uint32_t binding = 1;
    // A lone texture fills both bindings: lavapipe 22 reads even those that no shader uses.
    for (const auto& [sampler, image] : {textures.front(), textures.back()}) {
        const vk::DescriptorImageInfo texture(sampler, image->view(), kResting);
        device_.updateDescriptorSets({{set, binding++, 0, vk::DescriptorType::eCombinedImageSampler, texture}}, {});
    }
    return {std::move(pool), set};
}

void Layout::bind(vk::CommandBuffer commands, uint32_t index, const DescriptorSet& set) const {
    commands.bindDescriptorSets(vk::PipelineBindPoint::eGraphics, *pipeline_layout_, index, set.set, {});
}

}  // namespace vernier::tools::render
