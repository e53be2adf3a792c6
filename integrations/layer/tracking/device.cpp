#include "layer/tracking/device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "layer/log.hpp"
#include "layer/tracking/owned.hpp"
#include "layer/tracking/records.hpp"

namespace vernier::layer {
namespace {

// The loader does this for the game's command buffers, above the layer.
VKAPI_ATTR VkResult VKAPI_CALL allocate_own_command_buffers(VkDevice handle, const VkCommandBufferAllocateInfo* info,
                                                            VkCommandBuffer* made) {
    const Device& device = device_of(handle);
    VkResult result = device.vk.vkAllocateCommandBuffers(handle, info, made);
    for (uint32_t index = 0; result == VK_SUCCESS && index < info->commandBufferCount; ++index)
        result = device.set_loader_data(handle, made[index]);
    return result;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function_below(VkDevice handle, const char* name) {
    if (std::string_view(name) == "vkAllocateCommandBuffers")
        return reinterpret_cast<PFN_vkVoidFunction>(allocate_own_command_buffers);
    return device_of(handle).vk.vkGetDeviceProcAddr(handle, name);
}

}  // namespace

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_function_below(VkInstance handle, const char* name) {
    if (std::string_view(name) == "vkGetDeviceProcAddr")
        return reinterpret_cast<PFN_vkVoidFunction>(device_function_below);
    return instance_of(handle).vk.vkGetInstanceProcAddr(handle, name);
}

// These outlive the game's static destructors.
Registry<const void*, Instance>& instances() {
    static auto& all = *new Registry<const void*, Instance>;
    return all;
}

Registry<const void*, Device>& devices() {
    static auto& all = *new Registry<const void*, Device>;
    return all;
}

Device::Device() : records(std::make_unique<Records>()) {}
Device::~Device() = default;

void Device::release_own_objects() {
    observers.clear();
    vnr_device_destroy(library_);
}

vnr_vk_device_desc Device::library_desc() const {
    const auto log_error = [](void* /*user*/, vnr_result /*result*/, const char* message) { log_once(message); };
    return {.get_instance_proc_addr = instance_function_below,
            .instance = instance->handle,
            .physical_device = physical,
            .device = handle,
            .enabled_features = &features,
            .callbacks = {.log = log_error}};
}

vnr_device* Device::library() {
    const std::scoped_lock lock(library_mutex_);
    if (library_ == nullptr) {
        const vnr_vk_device_desc desc = library_desc();
        check(vnr_vk_device_create(&desc, &library_));
    }
    return library_;
}

bool Device::read(const Buffer& buffer, VkDeviceSize offset, std::span<std::byte> bytes) const {
    Memory* const held = buffer.memory.get();
    if (held == nullptr || !held->host_visible || offset > buffer.size || bytes.size() > buffer.size - offset)
        return false;
    const VkDeviceSize first = buffer.memory_offset + offset;
    const std::scoped_lock lock(held->mutex);
    if (held->mapped != nullptr) {
        if (first < held->mapped_offset || first + bytes.size() > held->mapped_offset + held->mapped_size) return false;
        std::memcpy(bytes.data(), held->mapped + (first - held->mapped_offset), bytes.size());
        return true;
    }
    void* mapped = nullptr;
    if (held->handle == VK_NULL_HANDLE || vk.vkMapMemory(handle, held->handle, first, bytes.size(), 0, &mapped) < 0)
        return false;
    std::memcpy(bytes.data(), mapped, bytes.size());
    vk.vkUnmapMemory(handle, held->handle);
    return true;
}

std::string Device::name_of(const Image& image) const {
    const auto name = records->image_names.find(image.id);
    return name ? *name : "";
}

VkFormatFeatureFlags Device::format_features(VkFormat format) const {
    VkFormatProperties found{};
    instance->vk.vkGetPhysicalDeviceFormatProperties(physical, format, &found);
    return found.optimalTilingFeatures;
}

Queue& Device::queue(VkQueue queue_handle) const {
    return **std::ranges::find(queues, queue_handle, [](const auto& queue) { return queue->handle; });
}

VkExtent2D ImageView::size() const {
    return {std::max(image->extent.width >> level, 1U), std::max(image->extent.height >> level, 1U)};
}

VkImageAspectFlags aspects_of(VkFormat format) {
    if (format < VK_FORMAT_D16_UNORM || format > VK_FORMAT_D32_SFLOAT_S8_UINT) return VK_IMAGE_ASPECT_COLOR_BIT;
    return (format != VK_FORMAT_S8_UINT ? VK_IMAGE_ASPECT_DEPTH_BIT : 0) |
           (format >= VK_FORMAT_S8_UINT ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
}

std::string format_name(VkFormat format) {
    struct Name {
        int format;
        const char* text;
    };
    static constexpr Name kNames[] = {
#include "format_names.inc"
    };
    const Name* found = std::ranges::find(kNames, format, &Name::format);
    return found != std::end(kNames) ? found->text : fmt::format("format {}", static_cast<int>(format));
}

std::string hash_text(uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace vernier::layer
