/* A layer that gives a device of one queue a second family, without graphics. Its work runs on the first. */
#include "made_up_layer.h"

static struct { void* loader_data; } second;

static VkQueue real_queue(void) {
    VkQueue queue;
    NEXT(vkGetDeviceQueue)(the_device, 0, 0, &queue);
    return queue;
}

static void list_families(VkPhysicalDevice physical, uint32_t* count, VkQueueFamilyProperties* families) {
    (void)physical;
    const VkQueueFlags compute = VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
    const VkQueueFamilyProperties both[] = {{compute | VK_QUEUE_GRAPHICS_BIT, 1, 64, {1, 1, 1}},
                                            {compute, 1, 64, {1, 1, 1}}};
    if (families == NULL || *count > 2) *count = 2;
    if (families != NULL) memcpy(families, both, *count * sizeof *both);
}

static VkResult can_present(VkPhysicalDevice physical, uint32_t family, VkSurfaceKHR surface, VkBool32* can) {
    (void)physical, (void)family, (void)surface;
    *can = VK_TRUE;
    return VK_SUCCESS;
}

static VkResult create_device_with_one_queue(VkPhysicalDevice physical, const VkDeviceCreateInfo* given,
                                             const VkAllocationCallbacks* allocator, VkDevice* device) {
    VkDeviceCreateInfo info = *given;
    info.queueCreateInfoCount = 1;
    return create_device(physical, &info, allocator, device);
}

static void get_queue(VkDevice device, uint32_t family, uint32_t index, VkQueue* queue) {
    (void)index;
    second.loader_data = *(void**)device;
    *queue = family == 0 ? real_queue() : (VkQueue)&second;
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* batches, VkFence fence) {
    (void)queue;
    return NEXT(vkQueueSubmit)(real_queue(), count, batches, fence);
}

static VkResult wait_idle(VkQueue queue) {
    (void)queue;
    return NEXT(vkQueueWaitIdle)(real_queue());
}

static VkResult present(VkQueue queue, const VkPresentInfoKHR* info) {
    (void)queue;
    return NEXT(vkQueuePresentKHR)(real_queue(), info);
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
    HOOK(vkGetDeviceProcAddr, device_function);
    HOOK(vkGetDeviceQueue, get_queue);
    HOOK(vkQueueSubmit, submit);
    HOOK(vkQueueWaitIdle, wait_idle);
    HOOK(vkQueuePresentKHR, present);
    return next_device_function(device, name);
}

PFN_vkVoidFunction instance_function(VkInstance instance, const char* name) {
    HOOK(vkGetInstanceProcAddr, instance_function);
    HOOK(vkCreateInstance, create_instance);
    HOOK(vkCreateDevice, create_device_with_one_queue);
    HOOK(vkGetPhysicalDeviceQueueFamilyProperties, list_families);
    HOOK(vkGetPhysicalDeviceSurfaceSupportKHR, can_present);
    return instance == VK_NULL_HANDLE ? NULL : next_instance_function(instance, name);
}
