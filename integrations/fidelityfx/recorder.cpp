#include "recorder.hpp"

#include <algorithm>

#include "backends/vulkan/barriers.hpp"
#include "core/fitted_spirv.hpp"
#include "shaders/ffx_copy.h"
#include "shaders/ffx_mask.h"
#include "techniques/common/shared.h"
#include "vendor/ffx/images.hpp"

namespace vernier::ffx {
namespace {

#include "passes.h"

constexpr uint32_t kConstantBytes = std::max(sizeof(CopyConstants), sizeof(MaskConstants));
constexpr std::array<VkDescriptorSetLayoutBinding, 3> kPassBindings{
    {{1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
     {2, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
     {VNR_FIRST_STORAGE_BINDING, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT}}};

template <typename Constants>
std::span<const std::byte> bytes_of(const Constants& constants) {
    return std::as_bytes(std::span(&constants, 1));
}

}  // namespace

vnr_result check_holds(const vnr_vk_image& image, vnr_size size, const char* name) {
    VNR_TRY(require(image.image, name));
    return fits(size, image.size) ? VNR_OK
                                  : fail(VNR_ERROR_RECTANGLE, "%s is %ux%u, and %ux%u is needed.", name,
                                         image.size.width, image.size.height, size.width, size.height);
}

vnr_result Recorder::begin(VkCommandBuffer commands) {
    VNR_TRY(require(commands, "commandList"));
    commands_ = commands;
    passes_run_ = 0;
    slot_ = (slot_ + 1) % slots_.size();
    slots_[slot_].views.clear();
    slots_[slot_].retired.clear();
    return VNR_OK;
}

vnr_result Recorder::view_input(const Resource& resource, const char* name, vnr_vk_image& image) {
    return view(resource, name, VK_IMAGE_USAGE_SAMPLED_BIT, image);
}

vnr_result Recorder::view_output(const Resource& resource, const char* name, vnr_vk_image& image) {
    VNR_TRY(require(resource.image, name));
    VNR_TRY(view(resource, name, VK_IMAGE_USAGE_STORAGE_BIT, image));
    if ((resource.flags & Resource::kUndefined) != 0) {
        image.before = {};
    }
    return VNR_OK;
}

vnr_result Recorder::view(const Resource& resource, const char* name, VkImageUsageFlags usage, vnr_vk_image& image) {
    image = {};
    if (resource.image == VK_NULL_HANDLE) {
        return VNR_OK;
    }
    const bool stored = usage == VK_IMAGE_USAGE_STORAGE_BIT;
    const vulkan::FormatInfo* format =
        vulkan::find_format(stored ? without_srgb(format_of(resource)) : format_of(resource));
    if (resource.kind != Resource::kImage2d) {
        return fail(VNR_ERROR_FORMAT, "%s.description.type is %u, which is not a 2D texture.", name, resource.kind);
    }
    if (format == nullptr) {
        return fail(VNR_ERROR_FORMAT, "%s.description has format %u and usage 0x%x, which Vernier does not take.", name,
                    resource.format, resource.usage);
    }
    if (const char* ability = gpu_.device().support(*format).missing_ability({.sampled = !stored, .stored = stored})) {
        return fail(VNR_ERROR_FORMAT, "%s is %s, which the device cannot %s.", name, format->name, ability);
    }
    // An sRGB image may have storage usage, for the sake of its other views.
    const VkImageViewUsageCreateInfo only{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, .usage = usage};
    const VkImageViewCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .pNext = &only,
        .image = resource.image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = format->format,
        .subresourceRange = {format->aspects & ~VkImageAspectFlags{VK_IMAGE_ASPECT_STENCIL_BIT}, 0, 1, 0, 1}};
    vulkan::OwnedImageView& made = slots_[slot_].views.emplace_back();
    VNR_TRY(made.create(gpu_.device(), info, "create an image view"));
    image = {.image = resource.image,
             .view = made.get(),
             .format = format->format,
             .size = resource.size,
             .before = {layout_of(resource)},
             .after = {layout_of(resource)}};
    return VNR_OK;
}

vnr_result Recorder::copy(const vnr_vk_image& source, const vnr_vk_image& target, const Copy& how) {
    const CopyConstants constants{.size = to_ivec2(how.size),
                                  .source_step = to_vec2(how.source_size) / to_vec2(how.size),
                                  .scale = {how.scale.x, how.scale.y},
                                  .encode_srgb = source.format != without_srgb(source.format),
                                  .premultiply = how.premultiply,
                                  .swap_red_and_blue = how.swap_red_and_blue,
                                  .filtered = how.filtered};
    return run({shaders::kFfxCopy, {&source, &source}, target, how.size, bytes_of(constants)});
}

vnr_result Recorder::make_mask(const vnr_vk_image& opaque_color, const vnr_vk_image& color, const vnr_vk_image& mask,
                               const MakeMask& how) {
    const MaskConstants constants{.size = to_ivec2(how.render_size),
                                  .scale = how.scale,
                                  .threshold = how.threshold,
                                  .value_over_threshold = how.value_over_threshold,
                                  .tone_map = (how.flags & MakeMask::kToneMap) != 0,
                                  .undo_tone_map = (how.flags & MakeMask::kUndoToneMap) != 0,
                                  .has_threshold = (how.flags & MakeMask::kThreshold) != 0,
                                  .largest_channel = (how.flags & MakeMask::kLargestChannel) != 0};
    return run({shaders::kFfxMask, {&opaque_color, &color}, mask, how.render_size, bytes_of(constants)});
}

vnr_result Recorder::create_layouts() {
    const vulkan::Device& device = gpu_.device();
    VNR_TRY(sampler_.create(device, VkSamplerCreateInfo{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO}, "create a sampler"));
    VNR_TRY(
        set_layout_.create(device,
                           VkDescriptorSetLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                           .bindingCount = kPassBindings.size(),
                                                           .pBindings = kPassBindings.data()},
                           "create a descriptor set layout"));
    constexpr uint32_t kSets = (kDispatchesInFlight + 1) * kMostPasses;
    constexpr std::array<VkDescriptorPoolSize, 2> kSizes{
        {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 2 * kSets}, {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, kSets}}};
    VNR_TRY(pool_.create(device,
                         VkDescriptorPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                    .maxSets = kSets,
                                                    .poolSizeCount = kSizes.size(),
                                                    .pPoolSizes = kSizes.data()},
                         "create a descriptor pool"));
    std::array<VkDescriptorSetLayout, kMostPasses> layouts{};
    layouts.fill(set_layout_.get());
    const VkDescriptorSetAllocateInfo sets{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pool_.get(),
                                           .descriptorSetCount = kMostPasses,
                                           .pSetLayouts = layouts.data()};
    for (Slot& slot : slots_) {
        VNR_TRY(vulkan::check_call(device.vk().vkAllocateDescriptorSets(device.handle(), &sets, slot.sets.data()),
                                   "allocate descriptor sets"));
    }
    const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, kConstantBytes};
    return layout_.create(device,
                          VkPipelineLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                     .setLayoutCount = 1,
                                                     .pSetLayouts = layouts.data(),
                                                     .pushConstantRangeCount = 1,
                                                     .pPushConstantRanges = &constants},
                          "create a pipeline layout");
}

vnr_result Recorder::find_pipeline(const Shader& shader, VkFormat format, VkPipeline& pipeline) {
    for (const Pipeline& known : pipelines_) {
        if (known.shader == &shader && known.format == format) {
            pipeline = known.handle.get();
            return VNR_OK;
        }
    }
    if (layout_.get() == VK_NULL_HANDLE) {
        VNR_TRY(create_layouts());
    }
    const vulkan::Device& device = gpu_.device();
    HeapArray<uint32_t> room;
    Spirv code;
    VNR_TRY(fit_spirv(
        shader.module(),
        {.stage = VNR_STAGE_COMPUTE, .output_target = 0, .output_format = vulkan::find_format(format)->storage},
        device.callbacks, room, code));
    vulkan::OwnedShaderModule module;
    VNR_TRY(module.create(
        device,
        VkShaderModuleCreateInfo{
            .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size_bytes(), .pCode = code.data()},
        "create a shader module"));
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                     .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                     .module = module.get(),
                                                     .pName = "main"},
                                           .layout = layout_.get()};
    const VkResult result =
        device.vk().vkCreateComputePipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline);
    vulkan::OwnedPipeline made;
    VNR_TRY(made.adopt(device, result, pipeline, "create a pipeline"));
    pipelines_.push_back({&shader, format, std::move(made)});
    return VNR_OK;
}

vnr_result Recorder::run(const Pass& pass) {
    VkPipeline pipeline = VK_NULL_HANDLE;
    VNR_TRY(find_pipeline(pass.shader, pass.target.format, pipeline));
    VkDescriptorSet set = slots_[slot_].sets.at(passes_run_++);

    const std::array images{pass.sources[0], pass.sources[1], &pass.target};
    std::array<VkDescriptorImageInfo, images.size()> infos{};
    std::array<VkWriteDescriptorSet, images.size()> writes{};
    vulkan::Barriers before;
    vulkan::Barriers after;
    for (size_t index = 0; index < images.size(); ++index) {
        const vnr_vk_image& image = *images[index];
        const vnr_vk_state used = &image == &pass.target
                                      ? vulkan::target_state(VNR_STAGE_COMPUTE)
                                      : vulkan::sampled_state(VNR_STAGE_COMPUTE, image.before.layout);
        if (index != 1 || image.image != images[0]->image) {
            vulkan::TrackedImage tracked{image.image,
                                         {vulkan::find_format(image.format)->aspects, 0, 1, 0, 1},
                                         vulkan::any_work(image.before.layout)};
            before.add(tracked, used);
            after.add(tracked, vulkan::any_work(image.after.layout));
        }
        infos[index] = {sampler_.get(), image.view, used.layout};
        writes[index] = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                         .dstSet = set,
                         .dstBinding = kPassBindings[index].binding,
                         .descriptorCount = 1,
                         .descriptorType = kPassBindings[index].descriptorType,
                         .pImageInfo = &infos[index]};
    }

    const vulkan::Device& device = gpu_.device();
    const vulkan::Functions& vk = device.vk();
    const vnr_size groups = tile_count(pass.size, {kGroupSide, kGroupSide});
    vk.vkUpdateDescriptorSets(device.handle(), writes.size(), writes.data(), 0, nullptr);
    before.record(device, commands_);
    vk.vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vk.vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, layout_.get(), 0, 1, &set, 0, nullptr);
    vk.vkCmdPushConstants(commands_, layout_.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                          static_cast<uint32_t>(pass.constants.size()), pass.constants.data());
    vk.vkCmdDispatch(commands_, groups.width, groups.height, 1);
    after.record(device, commands_);
    return VNR_OK;
}

}  // namespace vernier::ffx
