/* A layer that stands for an HDR display: its swapchains are linear images in mapped memory, of any format. It waits
 * for each present, and prints the bits of a texel from each half of the picture. */
#include <inttypes.h>
#include <stdio.h>

#include "made_up_layer.h"

typedef struct Chain {
    VkImage image;
    VkDeviceMemory memory;
    VkSwapchainCreateInfoKHR info;
} Chain;
static Chain chains[8];
static int chain_count;

static VkResult create_swapchain(VkDevice device, const VkSwapchainCreateInfoKHR* info,
                                 const VkAllocationCallbacks* allocator, VkSwapchainKHR* made) {
    Chain* chain = &chains[chain_count++];
    chain->info = *info;
    const VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                     .imageType = VK_IMAGE_TYPE_2D,
                                     .format = info->imageFormat,
                                     .extent = {info->imageExtent.width, info->imageExtent.height, 1},
                                     .mipLevels = 1,
                                     .arrayLayers = 1,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .tiling = VK_IMAGE_TILING_LINEAR,
                                     .usage = info->imageUsage};
    NEXT(vkCreateImage)(device, &image, allocator, &chain->image);
    VkMemoryRequirements needs;
    NEXT(vkGetImageMemoryRequirements)(device, chain->image, &needs);
    const VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, 0};
    NEXT(vkAllocateMemory)(device, &memory, allocator, &chain->memory);
    *made = (VkSwapchainKHR)chain;
    return NEXT(vkBindImageMemory)(device, chain->image, chain->memory, 0);
}

static void destroy_swapchain(VkDevice device, VkSwapchainKHR swapchain, const VkAllocationCallbacks* allocator) {
    NEXT(vkDestroyImage)(device, ((Chain*)swapchain)->image, allocator);
    NEXT(vkFreeMemory)(device, ((Chain*)swapchain)->memory, allocator);
}

static VkResult get_images(VkDevice device, VkSwapchainKHR swapchain, uint32_t* count, VkImage* images) {
    (void)device;
    *count = 1;
    if (images != NULL) *images = ((Chain*)swapchain)->image;
    return VK_SUCCESS;
}

static VkResult acquire(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout, VkSemaphore semaphore,
                        VkFence fence, uint32_t* index) {
    (void)swapchain, (void)timeout;
    VkQueue queue;
    NEXT(vkGetDeviceQueue)(device, 0, 0, &queue);
    const VkSubmitInfo signal = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .signalSemaphoreCount = 1,
                                 .pSignalSemaphores = &semaphore};
    *index = 0;
    return NEXT(vkQueueSubmit)(queue, 1, &signal, fence);
}

static VkResult present(VkQueue queue, const VkPresentInfoKHR* info) {
    const Chain* chain = (const Chain*)info->pSwapchains[0];
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo wait = {VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, 1, info->pWaitSemaphores, &stage};
    NEXT(vkQueueSubmit)(queue, 1, &wait, VK_NULL_HANDLE);
    NEXT(vkQueueWaitIdle)(queue);

    const size_t texel = chain->info.imageFormat == VK_FORMAT_R16G16B16A16_SFLOAT ? 8 : 4;
    const size_t width = chain->info.imageExtent.width;
    char* row = NULL;
    uint64_t left = 0, right = 0;
    NEXT(vkMapMemory)(the_device, chain->memory, 0, VK_WHOLE_SIZE, 0, (void**)&row);
    memcpy(&left, row + width / 4 * texel, texel);
    memcpy(&right, row + (width - 1) * texel, texel);
    NEXT(vkUnmapMemory)(the_device, chain->memory);
    printf("shown %zu %d %" PRIx64 " %" PRIx64 "\n", width, chain->info.imageColorSpace, left, right);
    return VK_SUCCESS;
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
    HOOK(vkGetDeviceProcAddr, device_function);
    HOOK(vkCreateSwapchainKHR, create_swapchain);
    HOOK(vkDestroySwapchainKHR, destroy_swapchain);
    HOOK(vkGetSwapchainImagesKHR, get_images);
    HOOK(vkAcquireNextImageKHR, acquire);
    HOOK(vkQueuePresentKHR, present);
    return next_device_function(device, name);
}

PFN_vkVoidFunction instance_function(VkInstance instance, const char* name) {
    HOOK(vkGetInstanceProcAddr, instance_function);
    HOOK(vkCreateInstance, create_instance);
    HOOK(vkCreateDevice, create_device);
    return instance == VK_NULL_HANDLE ? NULL : next_instance_function(instance, name);
}
