#include "graphics.hpp"

#include <algorithm>
#include <array>
#include <vulkan/vulkan.hpp>

#include "gpu/commands.hpp"

namespace example {
namespace {

constexpr vk::ImageLayout kGeneral = vk::ImageLayout::eGeneral;

}  // namespace

std::vector<uint32_t> ShaderCompiler::copy_words(const vnr_code& code, VkShaderStageFlagBits /*stage*/) {
    const std::span words(static_cast<const uint32_t*>(code.data), code.size / sizeof(uint32_t));
    return {words.begin(), words.end()};
}

VkFormat to_vulkan(vnr_format format) {
    constexpr std::array kFormats{VK_FORMAT_R8_UNORM,
                                  VK_FORMAT_R8G8_UNORM,
                                  VK_FORMAT_R8G8B8A8_UNORM,
                                  VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                  VK_FORMAT_R16_SFLOAT,
                                  VK_FORMAT_R16G16_SFLOAT,
                                  VK_FORMAT_R16G16B16A16_SFLOAT,
                                  VK_FORMAT_R32_SFLOAT,
                                  VK_FORMAT_R32G32B32A32_SFLOAT};
    return kFormats.at(format - VNR_FORMAT_R8);
}

gpu::Image create_image(const gpu::Device& device, const vnr_list_image& wanted) {
    VkImageUsageFlags usage = 0;
    usage |= wanted.sampled ? VK_IMAGE_USAGE_SAMPLED_BIT : 0;
    usage |= wanted.drawn ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : 0;
    usage |= wanted.stored ? VK_IMAGE_USAGE_STORAGE_BIT : 0;
    gpu::Image image(device, {to_vulkan(wanted.format), wanted.size.width, wanted.size.height, usage});
    gpu::run_once(device, [&](VkCommandBuffer commands) {
        image.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    });
    return image;
}

// In host memory, for brevity. An engine would take the device's own, which is far faster.
gpu::Buffer create_buffer(const gpu::Device& device, const vnr_list_image& wanted) {
    gpu::Buffer buffer(device, wanted.buffer_bytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    if (wanted.contents != nullptr) {
        std::memcpy(buffer.bytes().data(), wanted.contents, wanted.buffer_bytes);
    }
    return buffer;
}

struct Pipeline::Objects {
    [[nodiscard]] bool draws() const { return wanted.stage == VNR_STAGE_FRAGMENT; }
    [[nodiscard]] std::span<const vnr_list_input> inputs() const { return {wanted.inputs, wanted.input_count}; }
    [[nodiscard]] std::span<const vnr_list_target> targets() const { return {wanted.targets, wanted.target_count}; }

    void create_descriptors() {
        std::vector<vk::DescriptorSetLayoutBinding> bindings;
        std::vector<vk::DescriptorPoolSize> sizes;
        const auto add = [&](uint32_t binding, vk::DescriptorType type) {
            bindings.emplace_back(binding, type, 1, vk::ShaderStageFlagBits::eAll);
            sizes.emplace_back(type, 1);
        };
        add(0, vk::DescriptorType::eUniformBuffer);
        for (const vnr_list_input& input : inputs()) {
            add(input.slot, vk::DescriptorType::eCombinedImageSampler);
            const vk::Filter filter = input.linear ? vk::Filter::eLinear : vk::Filter::eNearest;
            const auto clamp = vk::SamplerAddressMode::eClampToEdge;
            samplers.push_back(device.createSamplerUnique({{}, filter, filter, {}, clamp, clamp, clamp}));
        }
        for (const vnr_list_target& target : targets()) {
            if (!draws()) {
                add(target.slot + storage_shift, vk::DescriptorType::eStorageImage);
            }
        }
        for (const vnr_list_buffer& buffer : std::span(wanted.buffers, wanted.buffer_count)) {
            add(buffer.slot + storage_shift, vk::DescriptorType::eStorageBuffer);
        }
        set_layout = device.createDescriptorSetLayoutUnique({{}, bindings});
        layout = device.createPipelineLayoutUnique({{}, *set_layout});
        pool = device.createDescriptorPoolUnique({{}, 1, sizes});
        set = device.allocateDescriptorSets({*pool, *set_layout}).front();
    }

    // Up to the last slot, with gaps where the shader has no target.
    [[nodiscard]] uint32_t attachment_count() const {
        return std::ranges::max(targets(), {}, &vnr_list_target::slot).slot + 1;
    }

    [[nodiscard]] vk::UniqueRenderPass make_render_pass(VkFormat output_format, bool loads_output) const {
        std::vector<vk::AttachmentDescription> attachments;
        std::vector<vk::AttachmentReference> uses(attachment_count(), {VK_ATTACHMENT_UNUSED, kGeneral});
        for (const vnr_list_target& target : targets()) {
            const bool is_output = target.format == 0;
            uses[target.slot].attachment = static_cast<uint32_t>(attachments.size());
            attachments.emplace_back()
                .setFormat(vk::Format(is_output ? output_format : to_vulkan(target.format)))
                .setLoadOp(is_output && loads_output ? vk::AttachmentLoadOp::eLoad : vk::AttachmentLoadOp::eDontCare)
                .setInitialLayout(kGeneral)
                .setFinalLayout(kGeneral);
        }
        const vk::SubpassDescription subpass({}, vk::PipelineBindPoint::eGraphics, {}, uses);
        return device.createRenderPassUnique({{}, attachments, subpass});
    }

    void create_draw(vk::ArrayProxyNoTemporaries<const vk::PipelineShaderStageCreateInfo> stages) {
        const vk::ColorComponentFlags all = ~vk::ColorComponentFlags();
        // Without independentBlend one mask serves all targets. None needs its alpha when the output's is kept.
        const bool keeps_alpha = std::ranges::any_of(targets(), &vnr_list_target::keeps_alpha);
        const std::vector masks(attachment_count(), vk::PipelineColorBlendAttachmentState().setColorWriteMask(
                                                        keeps_alpha ? all ^ vk::ColorComponentFlagBits::eA : all));
        const auto opaque = vk::PipelineColorBlendStateCreateInfo().setAttachments(masks);
        const vk::PipelineVertexInputStateCreateInfo no_buffers;
        const vk::PipelineInputAssemblyStateCreateInfo triangles({}, vk::PrimitiveTopology::eTriangleList);
        const vk::PipelineViewportStateCreateInfo one_viewport({}, 1, nullptr, 1, nullptr);
        const auto no_culling = vk::PipelineRasterizationStateCreateInfo().setLineWidth(1);
        const vk::PipelineMultisampleStateCreateInfo one_sample;
        const std::array per_pass{vk::DynamicState::eViewport, vk::DynamicState::eScissor};
        const vk::PipelineDynamicStateCreateInfo dynamic({}, per_pass);
        handle = device
                     .createGraphicsPipelineUnique({}, {{},
                                                        stages,
                                                        &no_buffers,
                                                        &triangles,
                                                        nullptr,
                                                        &one_viewport,
                                                        &no_culling,
                                                        &one_sample,
                                                        nullptr,
                                                        &opaque,
                                                        &dynamic,
                                                        *layout,
                                                        *discarding_pass})
                     .value;
    }

    void bind(vk::CommandBuffer commands, const vnr_pass& pass, std::span<const gpu::Image* const> images,
              std::span<const gpu::Buffer* const> buffers, const gpu::Buffer& constants) const {
        const auto bind_image = [&](uint32_t binding, vk::DescriptorType type, uint32_t image, vk::Sampler sampler) {
            const vk::DescriptorImageInfo info(sampler, images[image]->view(), kGeneral);
            device.updateDescriptorSets(vk::WriteDescriptorSet(set, binding, 0, type, info), {});
        };
        const auto bind_buffer = [&](uint32_t binding, vk::DescriptorType type, const gpu::Buffer& buffer) {
            const vk::DescriptorBufferInfo whole(buffer.handle(), 0, VK_WHOLE_SIZE);
            device.updateDescriptorSets(vk::WriteDescriptorSet(set, binding, 0, type, {}, whole), {});
        };
        bind_buffer(0, vk::DescriptorType::eUniformBuffer, constants);
        for (uint32_t index = 0; index < wanted.buffer_count; ++index) {
            bind_buffer(wanted.buffers[index].slot + storage_shift, vk::DescriptorType::eStorageBuffer,
                        *buffers[pass.buffers[index]]);
        }
        for (uint32_t index = 0; index < wanted.input_count; ++index) {
            bind_image(wanted.inputs[index].slot, vk::DescriptorType::eCombinedImageSampler, pass.inputs[index],
                       *samplers[index]);
        }
        for (uint32_t index = 0; index < wanted.target_count && !draws(); ++index) {
            bind_image(wanted.targets[index].slot + storage_shift, vk::DescriptorType::eStorageImage,
                       pass.targets[index], {});
        }
        const vk::PipelineBindPoint point =
            draws() ? vk::PipelineBindPoint::eGraphics : vk::PipelineBindPoint::eCompute;
        commands.bindPipeline(point, *handle);
        commands.bindDescriptorSets(point, *layout, 0, set, {});
    }

    void draw(vk::CommandBuffer commands, const vnr_pass& pass, std::span<const gpu::Image* const> images) {
        std::vector<vk::ImageView> views;
        for (const uint32_t image : std::span(pass.targets, wanted.target_count)) {
            views.emplace_back(images[image]->view());
        }
        const auto [x, y] = pass.viewport_offset;
        const auto [width, height] = pass.viewport_size;
        const vk::RenderPass render_pass = pass.loads_output ? *loading_pass : *discarding_pass;
        framebuffer = device.createFramebufferUnique({{}, render_pass, views, x + width, y + height, 1});

        const vk::Rect2D area({static_cast<int32_t>(x), static_cast<int32_t>(y)}, {width, height});
        commands.beginRenderPass({render_pass, *framebuffer, area}, vk::SubpassContents::eInline);
        commands.setViewport(0, vk::Viewport(static_cast<float>(x), static_cast<float>(y), static_cast<float>(width),
                                             static_cast<float>(height), 0, 1));
        commands.setScissor(0, area);
        commands.draw(3, 1, 0, 0);
        commands.endRenderPass();
    }

    vk::Device device;
    const vnr_list_pipeline& wanted;
    uint32_t storage_shift;
    std::vector<vk::UniqueSampler> samplers;
    vk::UniqueDescriptorSetLayout set_layout;
    vk::UniquePipelineLayout layout;
    vk::UniqueDescriptorPool pool;
    vk::DescriptorSet set;
    vk::UniqueRenderPass discarding_pass, loading_pass;
    vk::UniqueFramebuffer framebuffer;
    vk::UniquePipeline handle;
};

Pipeline::Pipeline(const gpu::Device& device, const ShaderCompiler& compiler, const vnr_list_pipeline& wanted,
                   VkFormat output_format)
    : objects_(new Objects{device.handle(), wanted, compiler.storage_shift}) {
    Objects& own = *objects_;
    std::vector<vk::UniqueShaderModule> modules;
    const auto stage_of = [&](const vnr_code& code, VkShaderStageFlagBits stage) {
        const std::vector<uint32_t> words = compiler.compile(code, stage);
        modules.push_back(own.device.createShaderModuleUnique({{}, words}));
        return vk::PipelineShaderStageCreateInfo({}, vk::ShaderStageFlagBits(stage), *modules.back(), code.entry_point);
    };
    own.create_descriptors();
    if (own.draws()) {
        own.discarding_pass = own.make_render_pass(output_format, false);
        own.loading_pass = own.make_render_pass(output_format, true);
        const std::array stages{stage_of(wanted.vertex_shader, VK_SHADER_STAGE_VERTEX_BIT),
                                stage_of(wanted.shader, VK_SHADER_STAGE_FRAGMENT_BIT)};
        own.create_draw(stages);
    } else {
        const vk::ComputePipelineCreateInfo info({}, stage_of(wanted.shader, VK_SHADER_STAGE_COMPUTE_BIT), *own.layout);
        own.handle = own.device.createComputePipelineUnique({}, info).value;
    }
}

Pipeline::~Pipeline() = default;
Pipeline::Pipeline(Pipeline&&) noexcept = default;

void Pipeline::run(VkCommandBuffer commands, const vnr_pass& pass, std::span<const gpu::Image* const> images,
                   std::span<const gpu::Buffer* const> buffers, const gpu::Buffer& constants) {
    gpu::full_barrier(commands);
    objects_->bind(commands, pass, images, buffers, constants);
    if (objects_->draws()) {
        objects_->draw(commands, pass, images);
    } else {
        vkCmdDispatch(commands, pass.group_count.width, pass.group_count.height, 1);
    }
}

}  // namespace example
