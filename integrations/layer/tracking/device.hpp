// The game's instance, devices and queues.
#pragma once

#include <span>

#include "layer/tracking/observer.hpp"
#include "vernier/vulkan.h"

namespace vernier::layer {

struct Instance {
    VkInstance handle = VK_NULL_HANDLE;
    InstanceFunctions vk;
    std::string application, engine;  // as the game names them
};

struct Queue {
    VkQueue handle = VK_NULL_HANDLE;
    uint32_t family = 0;
    std::recursive_mutex mutex;  // held round every use, the game's included
};

// The functions that Device::library_desc gives.
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_function_below(VkInstance handle, const char* name);

struct Records;
class Swapchains;

class Device {
public:
    Device();
    ~Device();

    VkDevice handle = VK_NULL_HANDLE;
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    std::shared_ptr<const Instance> instance;
    DeviceFunctions vk;
    VkPhysicalDeviceProperties properties{};
    VkPhysicalDeviceMemoryProperties memory{};
    VkPhysicalDeviceFeatures features{};    // that are enabled
    vnr_vk_device_desc network_features{};  // of which only the flags are set
    std::vector<std::string> extensions;    // that are enabled
    std::vector<VkQueueFamilyProperties> families;
    std::vector<std::unique_ptr<Queue>> queues;
    VkResult(VKAPI_PTR* set_loader_data)(VkDevice, void*) = nullptr;

    bool has_profile = false;  // then pipelines, passes and images are made so that their use can be altered
    // Gives the module that pipelines get if its vertex shader is their only geometry stage, or nothing for no change.
    using ShaderPatch = std::vector<uint32_t> (*)(std::span<const uint32_t> words);
    ShaderPatch patch_vertex_shader = nullptr;
    const char* why_no_patches = nullptr;
    std::atomic<uint64_t> presents = 0;
    std::atomic<bool> is_capturing = false;    // or about to
    std::atomic<VkExtent2D> swapchain_size{};  // of the newest, as the game sees it
    std::atomic<uint64_t> presents_before_swapchain = 0;
    std::unique_ptr<Records> records;
    Swapchains* swapchains = nullptr;  // one of the observers
    std::vector<std::unique_ptr<Observer>> observers;

    void release_own_objects();  // before the device is destroyed

    // For Vernier's own libraries: loads the functions below the layer, and makes the command buffers that they
    // allocate fit for use.
    [[nodiscard]] vnr_vk_device_desc library_desc() const;
    // Made on first use, and logs its errors. Throws if that fails.
    vnr_device* library();

    // From the CPU, as the memory is now. False if the CPU cannot see it, or the range lies outside the buffer.
    bool read(const Buffer& buffer, VkDeviceSize offset, std::span<std::byte> bytes) const;

    // The game's debug name, or empty.
    [[nodiscard]] std::string name_of(const Image& image) const;

    [[nodiscard]] bool has_vulkan_1_1() const { return properties.apiVersion >= VK_API_VERSION_1_1; }
    [[nodiscard]] VkFormatFeatureFlags format_features(VkFormat format) const;  // with optimal tiling
    [[nodiscard]] Queue& queue(VkQueue queue_handle) const;

private:
    std::mutex library_mutex_;
    vnr_device* library_ = nullptr;
};

}  // namespace vernier::layer
