#include "gpu/device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>
#include <vulkan/vulkan.hpp>

#include "backends/vulkan/cooperative_matrix.hpp"
#include "gpu/queue_lock.hpp"
#include "vernier/vendor.h"

namespace vernier::tools::gpu {
namespace {

constexpr const char* kValidationLayer = "VK_LAYER_KHRONOS_validation";

VKAPI_ATTR VkBool32 VKAPI_CALL forward_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                               VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                               const VkDebugUtilsMessengerCallbackDataEXT* data, void* options) {
    static_cast<const DeviceOptions*>(options)->on_validation_message(data->pMessage);
    return VK_FALSE;
}

// Through the C API, since Vulkan-Hpp's dispatcher and callback types differ between its versions.
class Messenger {
public:
    Messenger(VkInstance instance, DeviceOptions& options) : instance_(instance) {
        // General messages are the loader's remarks about the machine's drivers, not about our use of Vulkan.
        const VkDebugUtilsMessengerCreateInfoEXT info{
            .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
            .messageSeverity =
                VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
            .messageType =
                VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
            .pfnUserCallback = forward_message,
            .pUserData = &options};
        const auto create = load<PFN_vkCreateDebugUtilsMessengerEXT>("vkCreateDebugUtilsMessengerEXT");
        if (create(instance, &info, nullptr, &handle_) != VK_SUCCESS) {
            throw std::runtime_error("cannot listen to the Vulkan validation layer");
        }
    }
    Messenger(const Messenger&) = delete;
    Messenger& operator=(const Messenger&) = delete;
    ~Messenger() {
        load<PFN_vkDestroyDebugUtilsMessengerEXT>("vkDestroyDebugUtilsMessengerEXT")(instance_, handle_, nullptr);
    }

private:
    template <typename Function>
    Function load(const char* name) const {
        return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance_, name));
    }

    VkInstance instance_;
    VkDebugUtilsMessengerEXT handle_ = VK_NULL_HANDLE;
};

bool includes(const std::vector<vk::ExtensionProperties>& extensions, std::string_view name) {
    return std::ranges::any_of(extensions,
                               [name](const auto& extension) { return extension.extensionName.data() == name; });
}

// `features` has its sType, and nothing chained.
template <typename Features>
bool offers(vk::PhysicalDevice device, const char* extension, Features features, vk::Bool32 Features::*feature) {
    if (!includes(device.enumerateDeviceExtensionProperties(), extension)) {
        return false;
    }
    vk::PhysicalDeviceFeatures2 all;
    all.pNext = &features;
    device.getFeatures2(&all);
    return features.*feature == VK_TRUE;
}

vk::UniqueInstance create_instance(std::vector<const char*> extensions, bool debug_utils, bool validation) {
    const vk::ApplicationInfo application("vernier", 0, nullptr, 0, VK_API_VERSION_1_1);
    const auto synchronisation = vk::ValidationFeatureEnableEXT::eSynchronizationValidation;
    const vk::ValidationFeaturesEXT validation_features(synchronisation);
    vk::InstanceCreateInfo info({}, &application);
    if (debug_utils || validation) {
        extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    }
    if (validation) {
        // Newer layers overlook what shaders read and write unless asked, and older headers have no other way to ask.
        constexpr const char* kWatchShaders = "VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC";
#ifdef _WIN32
        _putenv_s(kWatchShaders, "1");
#else
        setenv(kWatchShaders, "1", /*replace=*/0);
#endif
        extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
        info.setPEnabledLayerNames(kValidationLayer).setPNext(&validation_features);
    }
    VkInstanceCreateInfo& amended = info.setPEnabledExtensionNames(extensions);
    // A maker's upscaler that cannot have what it needs says so once it is used.
    for (uint32_t index = 0; index < vnr_upscaler_count(); ++index) {
        vnr_vendor_amend_instance(vnr_upscaler_at(index), vkGetInstanceProcAddr, &amended);
    }
    try {
        return vk::createInstanceUnique(info);
    } catch (const vk::LayerNotPresentError&) {
        throw std::runtime_error("the Vulkan validation layer is not installed (package vulkan-validationlayers)");
    } catch (const vk::IncompatibleDriverError&) {
        throw std::runtime_error("no Vulkan driver is installed (mesa-vulkan-drivers has one that needs no GPU)");
    }
}

std::optional<uint32_t> find_queue_family(vk::PhysicalDevice device, vk::QueueFlags with, vk::QueueFlags without = {}) {
    const auto families = device.getQueueFamilyProperties();
    for (uint32_t i = 0; i < families.size(); ++i) {
        if ((families[i].queueFlags & (with | without)) == with) {
            return i;
        }
    }
    return std::nullopt;
}

int preference(vk::PhysicalDevice device) {
    switch (device.getProperties().deviceType) {
        case vk::PhysicalDeviceType::eDiscreteGpu:
            return 3;
        case vk::PhysicalDeviceType::eIntegratedGpu:
            return 2;
        case vk::PhysicalDeviceType::eCpu:
            return 0;
        default:
            return 1;
    }
}

// The physical device, and its family of queues for graphics and compute.
std::pair<vk::PhysicalDevice, uint32_t> choose_device(vk::Instance instance) {
    const char* variable = std::getenv("VERNIER_DEVICE");
    const std::string_view wanted = variable != nullptr ? variable : "";
    auto devices = instance.enumeratePhysicalDevices();
    std::ranges::stable_sort(devices, std::greater{}, preference);

    std::string usable_names;
    for (const vk::PhysicalDevice device : devices) {
        const auto properties = device.getProperties();
        const auto family = find_queue_family(device, vk::QueueFlagBits::eGraphics | vk::QueueFlagBits::eCompute);
        if (properties.apiVersion < VK_API_VERSION_1_1 || !family) {
            continue;
        }
        const std::string_view name = properties.deviceName.data();
        if (name.find(wanted) != std::string_view::npos) {
            return {device, *family};
        }
        usable_names += fmt::format("\n  {}", name);
    }
    if (usable_names.empty()) {
        throw std::runtime_error("no device supports Vulkan 1.1 with graphics and compute");
    }
    throw std::runtime_error(fmt::format("VERNIER_DEVICE is \"{}\", which matches none of:{}", wanted, usable_names));
}

}  // namespace

struct Device::State {
    DeviceOptions options;
    bool debug_utils = false;
    bool shader_float16 = false;
    bool cooperative_matrix = false;
    bool integer_dot_product = false;
    bool pipeline_statistics = false;
    vk::UniqueInstance instance;
    std::optional<Messenger> messenger;
    vk::PhysicalDevice physical_device;
    VkPhysicalDeviceProperties properties{};
    vk::UniqueDevice device;
    Queue graphics;
    Queue compute;

    void create_device() {
        std::tie(physical_device, graphics.family) = choose_device(*instance);
        properties = physical_device.getProperties();
        compute.family = find_queue_family(physical_device, vk::QueueFlagBits::eCompute, vk::QueueFlagBits::eGraphics)
                             .value_or(graphics.family);

        const float priority = 1.0F;
        std::vector<vk::DeviceQueueCreateInfo> queues{{{}, graphics.family, 1, &priority}};
        if (compute.family != graphics.family) {
            queues.push_back({{}, compute.family, 1, &priority});
        }
        const vk::PhysicalDeviceFeatures features(options.features);
        vk::DeviceCreateInfo info({}, queues, {}, {}, &features);
        std::vector<const char*> extensions = options.device_extensions;
        const auto enable = [&]<typename Features>(const char* extension, Features& chained,
                                                   vk::Bool32 Features::*feature) {
            if (!offers(physical_device, extension, chained, feature)) {
                return false;
            }
            extensions.push_back(extension);
            chained.*feature = VK_TRUE;
            chained.pNext = const_cast<void*>(std::exchange(info.pNext, &chained));
            return true;
        };
        vk::PhysicalDeviceShaderFloat16Int8Features halves;
        shader_float16 = options.prefer_shader_float16 &&
                         enable(VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME, halves, &decltype(halves)::shaderFloat16);
        VkPhysicalDeviceCooperativeMatrixFeaturesKHR matrices{
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR};
        vk::PhysicalDeviceVulkanMemoryModelFeatures memory_model;
        vk::PhysicalDeviceSubgroupSizeControlFeatures subgroups;
        cooperative_matrix =
            shader_float16 &&
            enable(VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME, matrices, &decltype(matrices)::cooperativeMatrix) &&
            enable(VK_KHR_VULKAN_MEMORY_MODEL_EXTENSION_NAME, memory_model,
                   &decltype(memory_model)::vulkanMemoryModel) &&
            enable(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, subgroups, &decltype(subgroups)::computeFullSubgroups);
        vk::PhysicalDeviceShaderIntegerDotProductFeatures products;
        integer_dot_product = shader_float16 && enable(VK_KHR_SHADER_INTEGER_DOT_PRODUCT_EXTENSION_NAME, products,
                                                       &decltype(products)::shaderIntegerDotProduct);
        vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables;
        pipeline_statistics =
            options.prefer_pipeline_statistics && enable(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
                                                         executables, &decltype(executables)::pipelineExecutableInfo);
        VkDeviceCreateInfo& amended = info.setPEnabledExtensionNames(extensions);
        for (uint32_t index = 0; index < vnr_upscaler_count(); ++index) {
            if (vnr_upscaler_at(index)->takes_weights) continue;  // The options decide its features, above.
            vnr_vendor_amend_device(vnr_upscaler_at(index), vkGetInstanceProcAddr, *instance, physical_device,
                                    &amended);
        }
        device = physical_device.createDeviceUnique(info);
        graphics.handle = device->getQueue(graphics.family, 0);
        compute.handle = device->getQueue(compute.family, 0);
    }
};

Device::Device(DeviceOptions options) : state_(std::make_unique<State>()) {
    state_->options = std::move(options);
    const bool validation = static_cast<bool>(state_->options.on_validation_message);
    state_->debug_utils = includes(vk::enumerateInstanceExtensionProperties(), VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    state_->instance = create_instance(state_->options.instance_extensions, state_->debug_utils, validation);
    if (validation) {
        state_->messenger.emplace(*state_->instance, state_->options);
    }
    state_->create_device();
}

Device::~Device() = default;

VkInstance Device::instance() const { return *state_->instance; }
VkPhysicalDevice Device::physical_device() const { return state_->physical_device; }
VkDevice Device::handle() const { return *state_->device; }
const VkPhysicalDeviceProperties& Device::properties() const { return state_->properties; }
bool Device::has_debug_utils() const { return state_->debug_utils; }
bool Device::has_shader_float16() const { return state_->shader_float16; }
bool Device::has_cooperative_matrix() const { return state_->cooperative_matrix; }
bool Device::has_integer_dot_product() const { return state_->integer_dot_product; }
bool Device::has_pipeline_statistics() const { return state_->pipeline_statistics; }
Queue Device::graphics_queue() const { return state_->graphics; }
Queue Device::compute_queue() const { return state_->compute; }

void Device::wait_idle() const {
    const std::lock_guard held(queue_lock);
    state_->device->waitIdle();
}

bool Device::supports(VkFormat format, VkFormatFeatureFlags features) const {
    const VkFormatProperties offered = state_->physical_device.getFormatProperties(static_cast<vk::Format>(format));
    return (offered.optimalTilingFeatures & features) == features;
}

uint32_t Device::memory_type(uint32_t type_bits, VkMemoryPropertyFlags required,
                             VkMemoryPropertyFlags preferred) const {
    const VkPhysicalDeviceMemoryProperties memory = state_->physical_device.getMemoryProperties();
    for (const VkMemoryPropertyFlags wanted : {required | preferred, required}) {
        for (uint32_t i = 0; i < memory.memoryTypeCount; ++i) {
            if ((type_bits >> i & 1U) != 0 && (memory.memoryTypes[i].propertyFlags & wanted) == wanted) {
                return i;
            }
        }
    }
    throw std::runtime_error("the device has no suitable memory type");
}

}  // namespace vernier::tools::gpu
