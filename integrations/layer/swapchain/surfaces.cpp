#include "layer/swapchain/surfaces.hpp"

#include <algorithm>
#include <cmath>

#include "layer/log.hpp"
#include "layer/settings.hpp"
#include "layer/swapchain/generator.hpp"
#include "layer/tracking/hooks.hpp"
#include "layer/tracking/records.hpp"

namespace vernier::layer {
namespace {

Registry<VkSurfaceKHR, const SurfacePolicy>& policies() {
    static auto& all = *new Registry<VkSurfaceKHR, const SurfacePolicy>;  // outlives the game's static destructors
    return all;
}

void shrink(const Instance& instance, VkSurfaceKHR surface, VkSurfaceCapabilitiesKHR& capabilities) {
    if (settings().scale == 1) return;
    if (capabilities.currentExtent.width == UINT32_MAX)
        log_once("the scale is ignored: this surface has no size of its own, as on Wayland. Run the game on XWayland");
    if (!has_own_size(capabilities)) return;
    // OpenGL has no way to tell a program its surface's size.
    if (instance.engine == "mesa zink" && !policy_of(surface).program_size)
        note_program_size(surface, capabilities.currentExtent);
    const VkExtent2D size = policy_of(surface).size_for_game(capabilities.currentExtent);
    if (size != capabilities.currentExtent)
        capabilities.currentExtent = capabilities.minImageExtent = capabilities.maxImageExtent = size;
}

VKAPI_ATTR VkResult VKAPI_CALL get_capabilities(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                                VkSurfaceCapabilitiesKHR* capabilities) {
    const VkResult result =
        instance_of(physical).vk.vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical, surface, capabilities);
    if (result == VK_SUCCESS) shrink(instance_of(physical), surface, *capabilities);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL get_capabilities2(VkPhysicalDevice physical, const VkPhysicalDeviceSurfaceInfo2KHR* info,
                                                 VkSurfaceCapabilities2KHR* capabilities) {
    const VkResult result =
        instance_of(physical).vk.vkGetPhysicalDeviceSurfaceCapabilities2KHR(physical, info, capabilities);
    if (result == VK_SUCCESS) shrink(instance_of(physical), info->surface, capabilities->surfaceCapabilities);
    return result;
}

// A game does without an extension that it is not offered.
VKAPI_ATTR VkResult VKAPI_CALL list_extensions(VkPhysicalDevice physical, const char* layer, uint32_t* count,
                                               VkExtensionProperties* listed) {
    const auto list = instance_of(physical).vk.vkEnumerateDeviceExtensionProperties;
    if (settings().frame_multiplier == 1 || layer != nullptr) return list(physical, layer, count, listed);
    uint32_t all_count = 0;
    if (const VkResult result = list(physical, nullptr, &all_count, nullptr); result < 0) return result;
    std::vector<VkExtensionProperties> all(all_count);
    if (const VkResult result = list(physical, nullptr, &all_count, all.data()); result < 0) return result;
    all.resize(all_count);
    std::erase_if(all, [](const VkExtensionProperties& one) { return conflicts_with_generation(one.extensionName); });
    const auto kept = static_cast<uint32_t>(all.size());
    *count = listed != nullptr ? std::min(*count, kept) : kept;
    if (listed != nullptr) std::copy_n(all.begin(), *count, listed);
    return *count < kept ? VK_INCOMPLETE : VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL destroy_surface(VkInstance handle, VkSurfaceKHR surface,
                                           const VkAllocationCallbacks* allocator) {
    policies().remove(surface);
    instance_of(handle).vk.vkDestroySurfaceKHR(handle, surface, allocator);
}

}  // namespace

VkExtent2D scaled_down(VkExtent2D window) {
    // Rounded up, so that the ratio never passes the scale; the allowance is for a scale such as 1.3 in binary.
    const auto shrunk = [](uint32_t side) {
        return static_cast<uint32_t>(std::ceil(side / static_cast<double>(settings().scale) - 0.001));
    };
    return {shrunk(window.width), shrunk(window.height)};
}

VkExtent2D SurfacePolicy::size_for_game(VkExtent2D window) const {
    if (failed || unfit_swapchain) return window;
    return program_size ? smaller_of(*program_size, window) : scaled_down(window);
}

SurfacePolicy policy_of(VkSurfaceKHR surface) {
    const auto policy = policies().find(surface);
    return policy ? *policy : SurfacePolicy{};
}

void set_policy(VkSurfaceKHR surface, const SurfacePolicy& policy) {
    policies().add(surface, std::make_shared<SurfacePolicy>(policy));
}

void note_program_size(VkSurfaceKHR surface, VkExtent2D size) {
    SurfacePolicy policy = policy_of(surface);
    policy.program_size = size;
    set_policy(surface, policy);
    log_once("the game takes its size from its window, and keeps a swapchain of that size");
}

Hooks surface_hooks() {
    return {
        VNR_INSTANCE_HOOK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, get_capabilities),
        VNR_INSTANCE_HOOK(vkGetPhysicalDeviceSurfaceCapabilities2KHR, get_capabilities2),
        VNR_INSTANCE_HOOK(vkEnumerateDeviceExtensionProperties, list_extensions),
        VNR_INSTANCE_HOOK(vkDestroySurfaceKHR, destroy_surface),
    };
}

}  // namespace vernier::layer
