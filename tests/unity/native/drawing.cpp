// Images and draws, for Engine/UnityEngine/StandIn/Gpu.cs, whose structs match these.
#include <algorithm>
#include <array>
#include <vulkan/vulkan.hpp>

#include "device.hpp"

namespace vernier::tests {

const gpu::Device& device() {
    static const auto* const kDevice = new gpu::Device();  // outlives whatever C# never destroys
    return *kDevice;
}

struct Binding {
    vk::DescriptorType type;
    uint32_t size;     // of constants, in bytes; of a sampler, whether it filters
    const void* data;  // constants, or a gpu::Image
};

struct Draw {
    std::span<const uint32_t> vertex_shader() const { return {words[0], word_counts[0]}; }
    std::span<const uint32_t> fragment_shader() const { return {words[1], word_counts[1]}; }

    std::array<const uint32_t*, 2> words;
    std::array<uint32_t, 2> word_counts;
    const gpu::Image* const* targets;
    const Binding* bindings;  // by number, in set 0
    uint32_t target_count, binding_count;
    vk::Viewport viewport;
};

struct Pipeline {
    vk::UniqueDescriptorSetLayout set_layout;
    vk::UniquePipelineLayout layout;
    vk::UniqueDescriptorPool pool;
    vk::DescriptorSet set;
    vk::UniqueRenderPass render_pass;
    vk::UniquePipeline handle;
};

namespace {

constexpr auto kGeneral = vk::ImageLayout(kLayout);

vk::Device vulkan() { return device().handle(); }

gpu::Image make_image(VkFormat format, uint32_t width, uint32_t height) {
    gpu::Image image(device(),
                     {format, width, height, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    gpu::run_once(device(), [&](VkCommandBuffer commands) { image.transition(commands, {}, kLayout); });
    return image;
}

gpu::Image floats_like(const gpu::Image& image) {
    return make_image(VK_FORMAT_R32G32B32A32_SFLOAT, image.desc().width, image.desc().height);
}

void convert(const gpu::Image& from, const gpu::Image& to) {
    const vk::ImageSubresourceLayers layer(vk::ImageAspectFlagBits::eColor, 0, 0, 1);
    const std::array<vk::Offset3D, 2> corners{
        {{}, {static_cast<int32_t>(to.desc().width), static_cast<int32_t>(to.desc().height), 1}}};
    gpu::run_once(device(), [&](vk::CommandBuffer commands) {
        gpu::full_barrier(commands);
        commands.blitImage(from.handle(), kGeneral, to.handle(), kGeneral, {{layer, corners, layer, corners}}, {});
    });
}

void create_descriptors(Pipeline& pipeline, const Draw& draw) {
    std::vector<vk::DescriptorSetLayoutBinding> bindings;
    std::vector<vk::DescriptorPoolSize> sizes;
    for (uint32_t number = 0; number < draw.binding_count; ++number) {
        bindings.emplace_back(number, draw.bindings[number].type, 1, vk::ShaderStageFlagBits::eAll);
        sizes.emplace_back(draw.bindings[number].type, 1);
    }
    pipeline.set_layout = vulkan().createDescriptorSetLayoutUnique({{}, bindings});
    pipeline.layout = vulkan().createPipelineLayoutUnique({{}, *pipeline.set_layout});
    pipeline.pool = vulkan().createDescriptorPoolUnique({{}, 1, sizes});
    pipeline.set = vulkan().allocateDescriptorSets({*pipeline.pool, *pipeline.set_layout}).front();
}

vk::UniqueRenderPass make_render_pass(const Draw& draw) {
    std::vector<vk::AttachmentDescription> attachments;
    std::vector<vk::AttachmentReference> uses;
    for (uint32_t slot = 0; slot < draw.target_count; ++slot) {
        const auto format = vk::Format(draw.targets[slot]->desc().format);
        attachments.emplace_back().setFormat(format).setInitialLayout(kGeneral).setFinalLayout(kGeneral);
        uses.emplace_back(slot, kGeneral);
    }
    const vk::SubpassDescription subpass({}, vk::PipelineBindPoint::eGraphics, {}, uses);
    return vulkan().createRenderPassUnique({{}, attachments, subpass});
}

vk::UniquePipeline compile(const Pipeline& pipeline, const Draw& draw) {
    const auto make_module = [](std::span<const uint32_t> words) {
        return vulkan().createShaderModuleUnique({{}, words.size_bytes(), words.data()});
    };
    const vk::UniqueShaderModule vertex = make_module(draw.vertex_shader());
    const vk::UniqueShaderModule fragment = make_module(draw.fragment_shader());
    const std::array<vk::PipelineShaderStageCreateInfo, 2> stages{
        {{{}, vk::ShaderStageFlagBits::eVertex, *vertex, "main"},
         {{}, vk::ShaderStageFlagBits::eFragment, *fragment, "main"}}};
    const std::vector masks(draw.target_count,
                            vk::PipelineColorBlendAttachmentState().setColorWriteMask(~vk::ColorComponentFlags()));
    const auto opaque = vk::PipelineColorBlendStateCreateInfo().setAttachments(masks);
    const vk::PipelineVertexInputStateCreateInfo no_buffers;
    const vk::PipelineInputAssemblyStateCreateInfo triangles({}, vk::PrimitiveTopology::eTriangleList);
    const vk::PipelineViewportStateCreateInfo one_viewport({}, 1, nullptr, 1, nullptr);
    const auto no_culling = vk::PipelineRasterizationStateCreateInfo().setLineWidth(1);
    const vk::PipelineMultisampleStateCreateInfo one_sample;
    const std::array per_draw{vk::DynamicState::eViewport, vk::DynamicState::eScissor};
    const vk::PipelineDynamicStateCreateInfo dynamic({}, per_draw);
    const vk::GraphicsPipelineCreateInfo info({}, stages, &no_buffers, &triangles, nullptr, &one_viewport, &no_culling,
                                              &one_sample, nullptr, &opaque, &dynamic, *pipeline.layout,
                                              *pipeline.render_pass);
    return vulkan().createGraphicsPipelineUnique({}, info).value;
}

// What a draw's descriptors refer to.
struct Bound {
    Bound(vk::DescriptorSet set, const Draw& draw) {
        for (uint32_t number = 0; number < draw.binding_count; ++number) {
            const Binding& binding = draw.bindings[number];
            vk::DescriptorImageInfo image({}, {}, kGeneral);
            vk::DescriptorBufferInfo buffer({}, 0, VK_WHOLE_SIZE);
            if (binding.type == vk::DescriptorType::eUniformBuffer) {
                const std::span bytes(static_cast<const std::byte*>(binding.data), binding.size);
                buffer.buffer = buffers.emplace_back(device(), bytes, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT).handle();
            } else if (binding.type == vk::DescriptorType::eSampler) {
                const vk::Filter filter = binding.size != 0 ? vk::Filter::eLinear : vk::Filter::eNearest;
                const auto clamp = vk::SamplerAddressMode::eClampToEdge;
                samplers.push_back(vulkan().createSamplerUnique({{}, filter, filter, {}, clamp, clamp, clamp}));
                image.sampler = *samplers.back();
            } else {
                image.imageView = static_cast<const gpu::Image*>(binding.data)->view();
            }
            vulkan().updateDescriptorSets(vk::WriteDescriptorSet(set, number, 0, 1, binding.type, &image, &buffer), {});
        }
    }

    std::vector<gpu::Buffer> buffers;
    std::vector<vk::UniqueSampler> samplers;
};

}  // namespace

extern "C" {

gpu::Image* stand_in_create_image(VkFormat format, uint32_t width, uint32_t height) {
    return new gpu::Image(make_image(format, width, height));
}

void stand_in_destroy_image(const gpu::Image* image) { delete image; }

// Texels are four floats, whatever the format.
void stand_in_write_image(const gpu::Image* image, const std::byte* texels) {
    const gpu::Image floats = floats_like(*image);
    floats.upload({texels, floats.byte_size()}, kLayout);
    convert(floats, *image);
}

void stand_in_read_image(const gpu::Image* image, std::byte* texels) {
    const gpu::Image floats = floats_like(*image);
    convert(*image, floats);
    std::ranges::copy(floats.read_back(kLayout).bytes(), texels);
}

// It serves any draw with the same shaders and target formats.
Pipeline* stand_in_create_pipeline(const Draw* draw) {
    auto* pipeline = new Pipeline;
    create_descriptors(*pipeline, *draw);
    pipeline->render_pass = make_render_pass(*draw);
    pipeline->handle = compile(*pipeline, *draw);
    return pipeline;
}

// One triangle.
void stand_in_draw(const Pipeline* pipeline, const Draw* draw) {
    const Bound bound(pipeline->set, *draw);
    std::vector<vk::ImageView> views;
    for (const gpu::Image* target : std::span(draw->targets, draw->target_count)) {
        views.emplace_back(target->view());
    }
    const gpu::ImageDesc& first = draw->targets[0]->desc();
    const vk::Rect2D area({}, {first.width, first.height});
    const vk::UniqueFramebuffer framebuffer =
        vulkan().createFramebufferUnique({{}, *pipeline->render_pass, views, first.width, first.height, 1});
    gpu::run_once(device(), [&](vk::CommandBuffer commands) {
        gpu::full_barrier(commands);
        commands.beginRenderPass({*pipeline->render_pass, *framebuffer, area}, vk::SubpassContents::eInline);
        commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipeline->handle);
        commands.bindDescriptorSets(vk::PipelineBindPoint::eGraphics, *pipeline->layout, 0, pipeline->set, {});
        commands.setViewport(0, draw->viewport);
        commands.setScissor(0, area);
        commands.draw(3, 1, 0, 0);
        commands.endRenderPass();
    });
}

}  // extern "C"

}  // namespace vernier::tests
