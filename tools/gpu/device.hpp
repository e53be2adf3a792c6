// A Vulkan 1.1 device for the program and the tests. The headers of this folder use the C handles only, which
// keeps Vulkan-Hpp's compile time away from their users. Failures throw std::runtime_error. Nothing is thread-safe.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

namespace vernier::tools::gpu {

struct Queue {
    VkQueue handle = VK_NULL_HANDLE;
    uint32_t family = 0;
};

struct DeviceOptions {
    // Optional features to enable. A device that lacks one is an error.
    VkPhysicalDeviceFeatures features{};
    // Enables shaderFloat16 if the device has it and, if it has them too, the features for neural's faster forms.
    bool prefer_shader_float16 = false;
    // When set, the validation layer runs with synchronisation validation and reports every warning and error here,
    // up to and including the leaks that it finds while the device is destroyed.
    std::function<void(std::string_view message)> on_validation_message;
    // For a window. A missing one is an error.
    std::vector<const char*> instance_extensions;
    std::vector<const char*> device_extensions;
    // Enables pipelineExecutableInfo if the device has it.
    bool prefer_pipeline_statistics = false;
};

// Picks a discrete GPU, else an integrated one, else any device. The environment variable VERNIER_DEVICE narrows the
// choice to devices whose name contains its value, such as "llvmpipe" or "NVIDIA".
class Device {
public:
    explicit Device(DeviceOptions options = {});
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    [[nodiscard]] VkInstance instance() const;
    [[nodiscard]] VkPhysicalDevice physical_device() const;
    [[nodiscard]] VkDevice handle() const;
    [[nodiscard]] const VkPhysicalDeviceProperties& properties() const;
    [[nodiscard]] std::string_view name() const { return properties().deviceName; }
    // Whether VK_EXT_debug_utils is enabled: it is wherever the loader offers it.
    [[nodiscard]] bool has_debug_utils() const;
    // Whether shaderFloat16 is enabled.
    [[nodiscard]] bool has_shader_float16() const;
    // Whether all is enabled that vnr_vk_device_desc.cooperative_matrix asks for.
    [[nodiscard]] bool has_cooperative_matrix() const;
    [[nodiscard]] bool has_integer_dot_product() const;
    // Whether pipelineExecutableInfo is enabled.
    [[nodiscard]] bool has_pipeline_statistics() const;

    // Runs graphics, compute and transfers.
    [[nodiscard]] Queue graphics_queue() const;
    // A queue without graphics where the device has one, else graphics_queue().
    [[nodiscard]] Queue compute_queue() const;

    // Whether images of this format, with optimal tiling, have all of `features`.
    [[nodiscard]] bool supports(VkFormat format, VkFormatFeatureFlags features) const;
    // The first memory type among `type_bits` with all of `required`, favouring one that also has `preferred`.
    [[nodiscard]] uint32_t memory_type(uint32_t type_bits, VkMemoryPropertyFlags required,
                                       VkMemoryPropertyFlags preferred = 0) const;
    void wait_idle() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace vernier::tools::gpu
