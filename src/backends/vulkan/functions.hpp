// The Vulkan functions that the backend calls, loaded through the host's vkGetInstanceProcAddr.
#pragma once

#include "backends/vulkan/cooperative_matrix.hpp"
#include "vernier/vulkan.h"

// clang-format off
#define VNR_VK_INSTANCE_FUNCTIONS(X) \
    X(vkGetDeviceProcAddr) X(vkGetPhysicalDeviceProperties) X(vkGetPhysicalDeviceFormatProperties) \
    X(vkGetPhysicalDeviceMemoryProperties) X(vkGetPhysicalDeviceQueueFamilyProperties)

#define VNR_VK_DEBUG_FUNCTIONS(X) \
    X(vkCmdBeginDebugUtilsLabelEXT) X(vkCmdEndDebugUtilsLabelEXT) X(vkSetDebugUtilsObjectNameEXT)

#define VNR_VK_NETWORK_FUNCTIONS(X) X(vkGetPhysicalDeviceProperties2)
#define VNR_VK_MATRIX_FUNCTIONS(X) X(vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR)

#define VNR_VK_DEVICE_FUNCTIONS(X) \
    X(vkAllocateMemory) X(vkFreeMemory) X(vkMapMemory) \
    X(vkCreateBuffer) X(vkDestroyBuffer) X(vkGetBufferMemoryRequirements) X(vkBindBufferMemory) \
    X(vkCreateImage) X(vkDestroyImage) X(vkGetImageMemoryRequirements) X(vkBindImageMemory) \
    X(vkCreateImageView) X(vkDestroyImageView) X(vkCreateSampler) X(vkDestroySampler) \
    X(vkCreateRenderPass) X(vkDestroyRenderPass) X(vkCreateFramebuffer) X(vkDestroyFramebuffer) \
    X(vkCreateShaderModule) X(vkDestroyShaderModule) X(vkCreatePipelineLayout) X(vkDestroyPipelineLayout) \
    X(vkCreateGraphicsPipelines) X(vkCreateComputePipelines) X(vkDestroyPipeline) \
    X(vkCreateDescriptorSetLayout) X(vkDestroyDescriptorSetLayout) X(vkCreateDescriptorPool) \
    X(vkDestroyDescriptorPool) X(vkAllocateDescriptorSets) X(vkUpdateDescriptorSets) \
    X(vkCreateQueryPool) X(vkDestroyQueryPool) X(vkGetQueryPoolResults) X(vkCmdResetQueryPool) \
    X(vkCmdWriteTimestamp) X(vkCmdPipelineBarrier) X(vkCmdBindPipeline) X(vkCmdBindDescriptorSets) \
    X(vkCmdBeginRenderPass) X(vkCmdNextSubpass) X(vkCmdEndRenderPass) X(vkCmdSetViewport) X(vkCmdSetScissor) \
    X(vkCmdDraw) X(vkCmdDispatch) X(vkCmdPushConstants) X(vkCmdCopyImageToBuffer) X(vkCmdUpdateBuffer) \
    X(vkTrimCommandPool) /* never called: it tells Vulkan 1.1 from 1.0 */
// clang-format on

namespace vernier::vulkan {

struct Functions {
    vnr_result load(const vnr_vk_device_desc& desc);

#define VNR_DECLARE(name) PFN_##name name = nullptr;
    VNR_VK_INSTANCE_FUNCTIONS(VNR_DECLARE)
    VNR_VK_DEBUG_FUNCTIONS(VNR_DECLARE)    // null without debug_utils
    VNR_VK_MATRIX_FUNCTIONS(VNR_DECLARE)   // null without cooperative_matrix
    VNR_VK_NETWORK_FUNCTIONS(VNR_DECLARE)  // null without that or integer_dot_product
    VNR_VK_DEVICE_FUNCTIONS(VNR_DECLARE)
#undef VNR_DECLARE
};

// Turns Vulkan's result into ours. `action` completes "Vulkan failed to ...".
vnr_result check_call(VkResult result, const char* action);

}  // namespace vernier::vulkan
