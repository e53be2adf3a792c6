// The layer's side of the loader's interface: linking into an instance's and a device's chain.
#include <vulkan/vk_layer.h>

#include <algorithm>

#include "layer/analyzer/analyzer.hpp"
#include "layer/motion/device_setup.hpp"
#include "layer/settings.hpp"
#include "layer/swapchain/swapchains.hpp"
#include "layer/temporal/temporal.hpp"
#include "layer/tracking/recording.hpp"
#include "layer/vendors/needs.hpp"
#include "vernier/vendor.h"

namespace vernier::layer {
namespace {

// The analyzer comes first, and so sees the frame as the game made it.
void make_observers(Device& device) {
    device.observers.push_back(make_analyzer(device));
    if (device.has_profile) device.observers.push_back(make_temporal(device));
    auto shrinker = std::make_unique<WindowShrinker>(device);
    auto swapchains = std::make_unique<Swapchains>(device, *shrinker);
    device.observers.push_back(std::move(shrinker));
    device.swapchains = swapchains.get();
    device.observers.push_back(std::move(swapchains));
}

// The loader's structs are for layers to change, though they lie in the game's constant chain.
template <typename Info>
Info* find_loader_info(const void* chain, VkStructureType type, VkLayerFunction function) {
    const Info* info = find_in_chain<Info>(chain, type);
    while (info != nullptr && info->function != function) info = find_in_chain<Info>(info->pNext, type);
    return const_cast<Info*>(info);
}

// An extension's name is known only if it is enabled, and the core's may be known to a device that is too old for it.
template <typename Function, typename Getter, typename Handle>
void load(Function& function, Getter get, Handle handle, const std::string& name) {
    for (const char* suffix : {"KHR", "EXT", ""}) {
        function = reinterpret_cast<Function>(get(handle, (name + suffix).c_str()));
        if (function != nullptr) return;
    }
}

VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* given,
                                               const VkAllocationCallbacks* allocator, VkInstance* made) {
    auto* link = find_loader_info<VkLayerInstanceCreateInfo>(
        given->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
    const PFN_vkGetInstanceProcAddr get = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    VkApplicationInfo application{VK_STRUCTURE_TYPE_APPLICATION_INFO};
    if (given->pApplicationInfo != nullptr) application = *given->pApplicationInfo;
    application.apiVersion = std::max(application.apiVersion, VK_API_VERSION_1_1);  // which the library needs
    VkInstanceCreateInfo info = *given;
    info.pApplicationInfo = &application;
    attempt("load upscalers", [&] { add_instance_needs(info); });
    const VkResult result =
        reinterpret_cast<PFN_vkCreateInstance>(get(VK_NULL_HANDLE, "vkCreateInstance"))(&info, allocator, made);
    if (result != VK_SUCCESS) return result;

    auto instance = std::make_shared<Instance>();
    instance->handle = *made;
    instance->vk.vkGetInstanceProcAddr = get;
#define VNR_LOAD(name) instance->vk.name = reinterpret_cast<PFN_##name>(get(*made, #name));
    VNR_LAYER_INSTANCE_FUNCTIONS(VNR_LOAD)
#undef VNR_LOAD
    if (application.pApplicationName != nullptr) instance->application = application.pApplicationName;
    if (application.pEngineName != nullptr) instance->engine = application.pEngineName;
    instances().add(dispatch_key(*made), std::move(instance));
    return result;
}

VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance handle, const VkAllocationCallbacks* allocator) {
    if (handle != VK_NULL_HANDLE) instances().remove(dispatch_key(handle))->vk.vkDestroyInstance(handle, allocator);
}

void load_functions(Device& device, PFN_vkGetDeviceProcAddr get) {
    device.vk.vkGetDeviceProcAddr = get;
#define VNR_LOAD(name) load(device.vk.name, get, device.handle, #name);
#define VNR_LOAD_COMMAND(name, ...) VNR_LOAD(name)
#define VNR_LOAD_DEBUG(name) \
    load(device.vk.name, device.instance->vk.vkGetInstanceProcAddr, device.instance->handle, #name);
    VNR_LAYER_DEVICE_FUNCTIONS(VNR_LOAD)
    VNR_LAYER_NEWER_FUNCTIONS(VNR_LOAD)
    VNR_LAYER_UNFOLLOWED_COMMANDS(VNR_LOAD_COMMAND)
    VNR_LAYER_REMAPPING_COMMANDS(VNR_LOAD_COMMAND)
    VNR_LAYER_DEBUG_FUNCTIONS(VNR_LOAD_DEBUG)
#undef VNR_LOAD
#undef VNR_LOAD_COMMAND
#undef VNR_LOAD_DEBUG
}

void describe_device(Device& device, const VkDeviceCreateInfo& info) {
    const InstanceFunctions& vk = device.instance->vk;
    vk.vkGetPhysicalDeviceProperties(device.physical, &device.properties);
    vk.vkGetPhysicalDeviceMemoryProperties(device.physical, &device.memory);
    uint32_t count = 0;
    vk.vkGetPhysicalDeviceQueueFamilyProperties(device.physical, &count, nullptr);
    device.families.resize(count);
    vk.vkGetPhysicalDeviceQueueFamilyProperties(device.physical, &count, device.families.data());
    device.extensions.assign(info.ppEnabledExtensionNames, info.ppEnabledExtensionNames + info.enabledExtensionCount);
    if (info.pEnabledFeatures != nullptr) device.features = *info.pEnabledFeatures;
    if (const auto* features =
            find_in_chain<VkPhysicalDeviceFeatures2>(info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2)) {
        device.features = features->features;
    }
}

void find_queues(Device& device, const VkDeviceCreateInfo& info) {
    for (const VkDeviceQueueCreateInfo& asked : std::span(info.pQueueCreateInfos, info.queueCreateInfoCount)) {
        for (uint32_t index = 0; index < asked.queueCount; ++index) {
            Queue& queue = *device.queues.emplace_back(std::make_unique<Queue>());
            queue.family = asked.queueFamilyIndex;
            const VkDeviceQueueInfo2 which{VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, nullptr, asked.flags, queue.family,
                                           index};
            asked.flags == 0 ? device.vk.vkGetDeviceQueue(device.handle, queue.family, index, &queue.handle)
                             : device.vk.vkGetDeviceQueue2(device.handle, &which, &queue.handle);
            device.set_loader_data(device.handle, queue.handle);
        }
    }
}

VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                                             const VkAllocationCallbacks* allocator, VkDevice* made) {
    constexpr VkStructureType kType = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
    auto* link = find_loader_info<VkLayerDeviceCreateInfo>(info->pNext, kType, VK_LAYER_LINK_INFO);
    const VkLayerDeviceLink next = *link->u.pLayerInfo;
    link->u.pLayerInfo = next.pNext;

    auto device = std::make_shared<Device>();
    device->instance = instances().find(dispatch_key(physical));
    const auto create = reinterpret_cast<PFN_vkCreateDevice>(
        next.pfnNextGetInstanceProcAddr(device->instance->handle, "vkCreateDevice"));
    VkDeviceCreateInfo widened = *info;
    const DeviceNeeds needs(*device->instance, physical, widened);
    const MotionSetup motion(*device, physical, widened);
    const VkResult result = create(physical, &widened, allocator, made);
    if (result != VK_SUCCESS) return result;

    device->handle = *made;
    device->physical = physical;
    device->set_loader_data = find_loader_info<VkLayerDeviceCreateInfo>(info->pNext, kType, VK_LOADER_DATA_CALLBACK)
                                  ->u.pfnSetDeviceLoaderData;
    load_functions(*device, next.pfnNextGetDeviceProcAddr);
    describe_device(*device, *info);
    vnr_vendor_read_features(&widened, &device->network_features);
    find_queues(*device, *info);
    device->has_profile = !settings().profile.empty();
    devices().add(dispatch_key(*made), device);
    routes::devices_changed();
    make_observers(*device);
    return result;
}

VKAPI_ATTR void VKAPI_CALL destroy_device(VkDevice handle, const VkAllocationCallbacks* allocator) {
    if (handle == VK_NULL_HANDLE) return;
    Device& device = device_of(handle);
    // The game has waited for its own work, but knows nothing of ours.
    device.swapchains->flush();
    device.vk.vkDeviceWaitIdle(handle);
    Recording::release_all(device);
    device.release_own_objects();
    const PFN_vkDestroyDevice destroy = device.vk.vkDestroyDevice;
    devices().remove(dispatch_key(handle));
    routes::devices_changed();
    destroy(handle, allocator);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_function(VkInstance handle, const char* name);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_function(VkDevice handle, const char* name);

Hooks join(std::initializer_list<Hooks> tables) {
    Hooks all;
    for (const Hooks& table : tables) all.insert(all.end(), table.begin(), table.end());
    return all;
}

// These outlive the game's static destructors.
const Hooks& device_hooks() {
    static const Hooks& all = *new Hooks(
        join({{VNR_HOOK(vkGetDeviceProcAddr, get_device_function), VNR_HOOK(vkDestroyDevice, destroy_device)},
              resource_hooks(),
              render_pass_hooks(),
              pipeline_hooks(),
              descriptor_hooks(),
              recording_hooks(),
              binding_command_hooks(),
              pass_command_hooks(),
              work_command_hooks(),
              queue_hooks(),
              swapchain_hooks()}));
    return all;
}

const Hooks& instance_hooks() {
    static const Hooks& all = *new Hooks(join(
        {{VNR_INSTANCE_HOOK(vkGetInstanceProcAddr, get_instance_function),
          VNR_INSTANCE_HOOK(vkCreateInstance, create_instance), VNR_INSTANCE_HOOK(vkDestroyInstance, destroy_instance),
          VNR_INSTANCE_HOOK(vkCreateDevice, create_device)},
         surface_hooks(),
         device_hooks()}));
    return all;
}

PFN_vkVoidFunction find_hook(const Hooks& hooks, std::string_view name, PFN_vkVoidFunction otherwise) {
    const bool has_suffix = name.ends_with("KHR") || name.ends_with("EXT");
    const std::string_view core_name = has_suffix ? name.substr(0, name.size() - 3) : name;
    const auto found =
        std::ranges::find_if(hooks, [&](const Hook& hook) { return hook.name == name || hook.name == core_name; });
    return found != hooks.end() ? found->function : otherwise;
}

// What is missing below stays missing, since games test for functions.
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_function(VkInstance handle, const char* name) {
    const std::string_view text = name;
    if (handle == VK_NULL_HANDLE || text == "vkCreateInstance" || text == "vkGetInstanceProcAddr" ||
        text == "vkGetDeviceProcAddr") {
        return find_hook(instance_hooks(), name, nullptr);
    }
    const PFN_vkVoidFunction below = instance_of(handle).vk.vkGetInstanceProcAddr(handle, name);
    return below != nullptr ? find_hook(instance_hooks(), name, below) : nullptr;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_function(VkDevice handle, const char* name) {
    const PFN_vkVoidFunction below = device_of(handle).vk.vkGetDeviceProcAddr(handle, name);
    return below != nullptr ? find_hook(device_hooks(), name, below) : nullptr;
}

}  // namespace
}  // namespace vernier::layer

// NOLINTBEGIN(readability-identifier-naming): the loader's names.
[[gnu::visibility("default")]] VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct) {
    constexpr uint32_t kInterfaceVersion = 2;
    if (pVersionStruct->loaderLayerInterfaceVersion < kInterfaceVersion) return VK_ERROR_INITIALIZATION_FAILED;
    pVersionStruct->loaderLayerInterfaceVersion = kInterfaceVersion;
    pVersionStruct->pfnGetInstanceProcAddr = vernier::layer::get_instance_function;
    pVersionStruct->pfnGetDeviceProcAddr = vernier::layer::get_device_function;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
    return VK_SUCCESS;
}
// NOLINTEND(readability-identifier-naming)
