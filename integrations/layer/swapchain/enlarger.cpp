#include "layer/swapchain/enlarger.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "layer/log.hpp"
#include "layer/settings.hpp"

namespace vernier::layer {
namespace {

constexpr VkImageLayout kPresenting = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;

const vnr_upscaler* spatial_upscaler() {
    const vnr_upscaler* upscaler = vnr_upscaler_find(settings().upscaler.c_str());
    if (upscaler != nullptr && !upscaler->temporal) return upscaler;
    if (settings().profile.empty())  // which otherwise takes it
        log_once(fmt::format("VERNIER_UPSCALER is ignored: \"{}\" is not an upscaler that works from colour alone",
                             settings().upscaler));
    return vnr_upscaler_find("spatial");
}

vnr_size library_size(VkExtent2D size) { return {size.width, size.height}; }

}  // namespace

const char* why_colors_are_unfit(VkFormat format) {
    // PQ and HLG lie within 0 to 1, and are filtered as any other curve is.
    return format == VK_FORMAT_R16G16B16A16_SFLOAT
               ? "its floating-point colours may be negative, and those would be lost"
               : nullptr;
}

Enlarger::Slot::Slot(const Device& device, uint32_t queue_family)
    : commands(device, queue_family), finished(device, VK_FENCE_CREATE_SIGNALED_BIT), written(device) {}

Enlarger::Enlarger(Device& device, const Desc& desc) : device_(device), desc_(desc) {
    if ((device.families[desc.queue_family].queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0)
        throw std::runtime_error("the game presents from a queue without graphics");
    for (uint32_t index = 0; index < desc.image_count; ++index)
        slots_.push_back(std::make_unique<Slot>(device, desc.queue_family));
    if (why_colors_are_unfit(desc.format) != nullptr) return;

    const vnr_upscaler* upscaler = spatial_upscaler();
    vnr_resolution range{};
    check(vnr_upscaler_resolution(upscaler, library_size(desc.to), VNR_MODE_CUSTOM, &range));
    if (desc.least_from.width < range.min.width || desc.least_from.height < range.min.height ||
        desc.from.width > range.max.width || desc.from.height > range.max.height) {
        log_once("the picture is stretched bilinearly while the window is not 1 to 3 times its size");
        return;
    }
    const vnr_context_desc context{
        .upscaler = upscaler,
        .display_size = library_size(desc.to),
        .max_render_size = library_size(desc.from),
        .conventions = {.color = VNR_COLOR_TONE_MAPPED},
        .options = {.alpha = desc.has_alpha && upscaler->upscales_alpha ? VNR_ALPHA_UPSCALED : VNR_ALPHA_OPAQUE,
                    .sharpen = settings().sharpness > 0 && upscaler->can_sharpen},
        .frames_in_flight = desc.image_count};
    const vnr_vk_context_desc vk_context{.output_format = desc.format, .queue_family_index = desc.queue_family};
    if (vnr_vk_context_create(device.library(), &context, &vk_context, &context_) == VNR_OK) {
        log(fmt::format("{} takes {}x{} to {}x{}", upscaler->id, desc.least_from.width, desc.least_from.height,
                        desc.to.width, desc.to.height));
    }
    sharpness_ = context.options.sharpen ? settings().sharpness : 0;
}

Enlarger::~Enlarger() { vnr_context_destroy(context_); }

VkSemaphore Enlarger::submit(Queue& queue, uint32_t index, VkImage source, VkExtent2D drawn, VkImage destination,
                             std::span<const VkSemaphore> waits) {
    if (queue.family != desc_.queue_family) throw std::runtime_error("the game presents from several queue families");
    Slot& slot = *slots_[index];
    check(device_.vk.vkWaitForFences(device_.handle, 1, &slot.finished.handle, VK_TRUE, UINT64_MAX),
          "wait for a fence");
    VkCommandBuffer commands = slot.commands.begin();
    context_ != nullptr
        ? upscale(commands, slot, source, drawn, destination)
        : stretch(device_, commands, {source, drawn, kPresenting}, {destination, desc_.to, kPresenting});
    slot.commands.end();
    check(device_.vk.vkResetFences(device_.handle, 1, &slot.finished.handle), "reset a fence");
    submit_after(device_, queue, waits, commands, slot.written.handle, slot.finished.handle);
    return slot.written.handle;
}

void Enlarger::upscale(VkCommandBuffer commands, Slot& slot, VkImage source, VkExtent2D drawn, VkImage destination) {
    if (!slot.destination) {
        slot.source.emplace(device_, source, desc_.format, VK_IMAGE_USAGE_SAMPLED_BIT);
        slot.destination.emplace(device_, destination, desc_.format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    }
    const vnr_frame frame{.render_size = library_size(drawn), .sharpness = sharpness_};
    const vnr_vk_frame vk_frame{.command_buffer = commands,
                                .color = {.image = source,
                                          .view = slot.source->handle,
                                          .format = desc_.format,
                                          .size = library_size(desc_.from),
                                          .before = {kPresenting}},
                                .output = {.image = destination,
                                           .view = slot.destination->handle,
                                           .format = desc_.format,
                                           .size = library_size(desc_.to),
                                           .after = {kPresenting}}};
    check(vnr_vk_record(context_, &frame, &vk_frame));
}

void stretch(const Device& device, VkCommandBuffer commands, const Picture& from, const Picture& to) {
    constexpr VkImageLayout kRead = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                            kWritten = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    constexpr VkImageSubresourceLayers kColor{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    change_layout(device, commands, from.image, kFirstColorLevel, from.layout, kRead);
    change_layout(device, commands, to.image, kFirstColorLevel, VK_IMAGE_LAYOUT_UNDEFINED, kWritten);
    const VkImageBlit all{kColor, {{}, blit_corner(from.size)}, kColor, {{}, blit_corner(to.size)}};
    device.vk.vkCmdBlitImage(commands, from.image, kRead, to.image, kWritten, 1, &all, VK_FILTER_LINEAR);
    change_layout(device, commands, from.image, kFirstColorLevel, kRead, from.layout);
    change_layout(device, commands, to.image, kFirstColorLevel, kWritten, to.layout);
}

void submit_after(const Device& device, Queue& queue, std::span<const VkSemaphore> waits, VkCommandBuffer commands,
                  VkSemaphore signal, VkFence fence) {
    const std::vector<VkPipelineStageFlags> stages(waits.size(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .waitSemaphoreCount = static_cast<uint32_t>(waits.size()),
                            .pWaitSemaphores = waits.data(),
                            .pWaitDstStageMask = stages.data(),
                            .commandBufferCount = commands != VK_NULL_HANDLE ? 1U : 0U,
                            .pCommandBuffers = &commands,
                            .signalSemaphoreCount = signal != VK_NULL_HANDLE ? 1U : 0U,
                            .pSignalSemaphores = &signal};
    const std::scoped_lock lock(queue.mutex);
    check(device.vk.vkQueueSubmit(queue.handle, 1, &info, fence), "submit");
}

}  // namespace vernier::layer
