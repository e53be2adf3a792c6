/* What a layer of the tests needs to join the chains of one instance and one device. */
#pragma once

#include <string.h>
#include <vulkan/vk_layer.h>

static PFN_vkGetInstanceProcAddr next_instance_function;
static PFN_vkGetDeviceProcAddr next_device_function;
static VkInstance the_instance;
static VkDevice the_device;
#define NEXT(name) ((PFN_##name)next_device_function(the_device, #name))

#define HOOK(hooked, function) \
    if (strcmp(name, #hooked) == 0) return (PFN_vkVoidFunction)(function)

static void* take_link(const void* chain, VkStructureType type) {
    const VkLayerInstanceCreateInfo* link = chain; /* a device's begins alike */
    while (link->sType != type || link->function != VK_LAYER_LINK_INFO) link = link->pNext;
    return (void*)link;
}

static VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                                VkInstance* instance) {
    VkLayerInstanceCreateInfo* link = take_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    next_instance_function = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    const VkResult result =
        ((PFN_vkCreateInstance)next_instance_function(NULL, "vkCreateInstance"))(info, allocator, instance);
    the_instance = *instance;
    return result;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                              const VkAllocationCallbacks* allocator, VkDevice* device) {
    VkLayerDeviceCreateInfo* link = take_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    const VkLayerDeviceLink next = *link->u.pLayerInfo;
    link->u.pLayerInfo = next.pNext;
    next_device_function = next.pfnNextGetDeviceProcAddr;
    const VkResult result = ((PFN_vkCreateDevice)next.pfnNextGetInstanceProcAddr(the_instance, "vkCreateDevice"))(
        physical, info, allocator, device);
    the_device = *device;
    return result;
}
