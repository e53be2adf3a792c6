// The functions of what lies below the layer: the next layer, or the driver. Calls to them pass no hook of ours.
#pragma once

#include <vulkan/vulkan_core.h>

// clang-format off
#define VNR_LAYER_INSTANCE_FUNCTIONS(X) \
    X(vkDestroyInstance) X(vkGetPhysicalDeviceProperties) X(vkGetPhysicalDeviceFeatures) \
    X(vkGetPhysicalDeviceMemoryProperties) X(vkGetPhysicalDeviceQueueFamilyProperties) \
    X(vkGetPhysicalDeviceFormatProperties) X(vkGetPhysicalDeviceImageFormatProperties) \
    X(vkEnumerateDeviceExtensionProperties) \
    X(vkGetPhysicalDeviceSurfaceCapabilitiesKHR) X(vkGetPhysicalDeviceSurfaceCapabilities2KHR) X(vkDestroySurfaceKHR)

// One that an extension also has is loaded by whichever name the device knows. It is null if the device has neither.
#define VNR_LAYER_DEVICE_FUNCTIONS(X) \
    X(vkDestroyDevice) X(vkDeviceWaitIdle) X(vkGetDeviceQueue) X(vkGetDeviceQueue2) \
    X(vkQueueSubmit) X(vkQueueSubmit2) X(vkQueueWaitIdle) X(vkQueueBindSparse) X(vkQueuePresentKHR) \
    X(vkCreateSwapchainKHR) X(vkDestroySwapchainKHR) X(vkGetSwapchainImagesKHR) X(vkAcquireNextImageKHR) \
    X(vkAcquireNextImage2KHR) X(vkSetHdrMetadataEXT) \
    X(vkCreateFence) X(vkDestroyFence) X(vkResetFences) X(vkWaitForFences) X(vkGetFenceStatus) \
    X(vkCreateSemaphore) X(vkDestroySemaphore) \
    X(vkCreateQueryPool) X(vkDestroyQueryPool) X(vkGetQueryPoolResults) X(vkCmdResetQueryPool) X(vkCmdWriteTimestamp) \
    X(vkCreateEvent) X(vkDestroyEvent) X(vkResetEvent) X(vkGetEventStatus) \
    X(vkAllocateMemory) X(vkFreeMemory) X(vkMapMemory) X(vkUnmapMemory) X(vkInvalidateMappedMemoryRanges) \
    X(vkCreateBuffer) X(vkDestroyBuffer) X(vkGetBufferMemoryRequirements) X(vkGetDeviceBufferMemoryRequirements) \
    X(vkBindBufferMemory) X(vkBindBufferMemory2) \
    X(vkCreateImage) X(vkDestroyImage) X(vkGetImageMemoryRequirements) X(vkGetDeviceImageMemoryRequirements) \
    X(vkBindImageMemory) X(vkCreateImageView) X(vkDestroyImageView) X(vkCreateSampler) X(vkDestroySampler) \
    X(vkCreateRenderPass) X(vkCreateRenderPass2) X(vkDestroyRenderPass) X(vkCreateFramebuffer) X(vkDestroyFramebuffer) \
    X(vkCreateShaderModule) X(vkDestroyShaderModule) X(vkCreatePipelineLayout) X(vkDestroyPipelineLayout) \
    X(vkCreateGraphicsPipelines) X(vkCreateComputePipelines) X(vkDestroyPipeline) \
    X(vkCreateDescriptorSetLayout) X(vkDestroyDescriptorSetLayout) \
    X(vkCreateDescriptorPool) X(vkResetDescriptorPool) X(vkDestroyDescriptorPool) \
    X(vkAllocateDescriptorSets) X(vkFreeDescriptorSets) X(vkUpdateDescriptorSets) \
    X(vkCreateDescriptorUpdateTemplate) X(vkDestroyDescriptorUpdateTemplate) X(vkUpdateDescriptorSetWithTemplate) \
    X(vkCreateCommandPool) X(vkResetCommandPool) X(vkDestroyCommandPool) \
    X(vkAllocateCommandBuffers) X(vkFreeCommandBuffers) \
    X(vkBeginCommandBuffer) X(vkEndCommandBuffer) X(vkResetCommandBuffer) X(vkCmdExecuteCommands) \
    X(vkCmdBeginRenderPass) X(vkCmdBeginRenderPass2) X(vkCmdNextSubpass) X(vkCmdNextSubpass2) \
    X(vkCmdEndRenderPass) X(vkCmdEndRenderPass2) X(vkCmdBeginRendering) X(vkCmdEndRendering) \
    X(vkCmdBindPipeline) X(vkCmdBindDescriptorSets) X(vkCmdPushConstants) \
    X(vkCmdSetViewport) X(vkCmdSetViewportWithCount) X(vkCmdSetColorBlendEnableEXT) \
    X(vkCmdSetScissor) X(vkCmdSetScissorWithCount) X(vkCmdClearAttachments) \
    X(vkCmdSetDepthTestEnable) X(vkCmdSetDepthWriteEnable) X(vkCmdSetDepthCompareOp) \
    X(vkCmdSetPrimitiveTopology) X(vkCmdSetDepthClipNegativeOneToOneEXT) \
    X(vkCmdDraw) X(vkCmdDrawIndexed) X(vkCmdDrawIndirect) X(vkCmdDrawIndexedIndirect) X(vkCmdDrawIndirectCount) \
    X(vkCmdDrawIndexedIndirectCount) X(vkCmdDrawIndirectByteCountEXT) X(vkCmdDrawMultiEXT) X(vkCmdDrawMultiIndexedEXT) \
    X(vkCmdDrawMeshTasksEXT) X(vkCmdDrawMeshTasksIndirectEXT) X(vkCmdDrawMeshTasksIndirectCountEXT) \
    X(vkCmdDispatch) X(vkCmdDispatchBase) X(vkCmdDispatchIndirect) \
    X(vkCmdTraceRaysKHR) X(vkCmdTraceRaysIndirectKHR) X(vkCmdTraceRaysIndirect2KHR) X(vkCmdTraceRaysNV) \
    X(vkCmdPipelineBarrier) X(vkCmdPipelineBarrier2) X(vkCmdWaitEvents) X(vkCmdWaitEvents2) X(vkCmdSetEvent) \
    X(vkCmdCopyImage) X(vkCmdCopyImage2) X(vkCmdBlitImage) X(vkCmdBlitImage2) X(vkCmdResolveImage) \
    X(vkCmdResolveImage2) X(vkCmdCopyImageToBuffer) X(vkCmdClearColorImage) \
    X(vkCmdCopyBuffer) X(vkCmdCopyBuffer2) X(vkCmdUpdateBuffer) \
    X(vkCmdBeginQuery) X(vkCmdEndQuery) X(vkCmdBeginQueryIndexedEXT) X(vkCmdEndQueryIndexedEXT) \
    X(vkCmdBindTransformFeedbackBuffersEXT) X(vkCmdBeginTransformFeedbackEXT) X(vkCmdEndTransformFeedbackEXT) \
    X(vkCmdBeginConditionalRenderingEXT) X(vkCmdEndConditionalRenderingEXT)

// A device's functions from an instance's extension, which the loader links by vkGetInstanceProcAddr.
#define VNR_LAYER_DEBUG_FUNCTIONS(X) \
    X(vkSetDebugUtilsObjectNameEXT) X(vkCmdBeginDebugUtilsLabelEXT) X(vkCmdEndDebugUtilsLabelEXT) \
    X(vkQueueBeginDebugUtilsLabelEXT) X(vkQueueEndDebugUtilsLabelEXT) X(vkQueueInsertDebugUtilsLabelEXT)

// Those of Vulkan 1.4, which the oldest headers that we build with do not declare.
#define VNR_LAYER_NEWER_FUNCTIONS(X) \
    X(vkCmdPushDescriptorSet) X(vkCmdPushDescriptorSetWithTemplate) X(vkMapMemory2) X(vkUnmapMemory2)

// Commands that bind state in ways that the layer does not follow. It never reads their arguments.
#define VNR_LAYER_UNFOLLOWED_COMMANDS(X) \
    X(vkCmdBindDescriptorSets2, const void*) X(vkCmdPushConstants2, const void*) \
    X(vkCmdPushDescriptorSet2, const void*) X(vkCmdPushDescriptorSetWithTemplate2, const void*) \
    X(vkCmdBindDescriptorBuffers, uint32_t, const void*) X(vkCmdBindShaders, uint32_t, const void*, const void*)

// Commands of Vulkan 1.4 whose state ends with the pass, and that the layer could not give a resumed one.
#define VNR_LAYER_REMAPPING_COMMANDS(X) \
    X(vkCmdSetRenderingAttachmentLocations, const void*) X(vkCmdSetRenderingInputAttachmentIndices, const void*)
// clang-format on

namespace vernier::layer {

// VkMemoryMapInfo and the start of VkMemoryUnmapInfo.
struct MemoryMapInfo {
    VkStructureType type;
    const void* next;
    VkFlags flags;
    VkDeviceMemory memory;
    VkDeviceSize offset, size;
};

#define VNR_DECLARE(name) PFN_##name name = nullptr;
#define VNR_DECLARE_COMMAND(name, ...) void(VKAPI_PTR * name)(VkCommandBuffer, __VA_ARGS__) = nullptr;

struct InstanceFunctions {
    VNR_DECLARE(vkGetInstanceProcAddr)
    VNR_LAYER_INSTANCE_FUNCTIONS(VNR_DECLARE)
};

struct DeviceFunctions {
    VNR_DECLARE(vkGetDeviceProcAddr)
    VNR_LAYER_DEVICE_FUNCTIONS(VNR_DECLARE)
    VNR_LAYER_DEBUG_FUNCTIONS(VNR_DECLARE)
    VNR_LAYER_UNFOLLOWED_COMMANDS(VNR_DECLARE_COMMAND)
    VNR_LAYER_REMAPPING_COMMANDS(VNR_DECLARE_COMMAND)
    PFN_vkCmdPushDescriptorSetKHR vkCmdPushDescriptorSet = nullptr;
    PFN_vkCmdPushDescriptorSetWithTemplateKHR vkCmdPushDescriptorSetWithTemplate = nullptr;
    VkResult(VKAPI_PTR* vkMapMemory2)(VkDevice, const MemoryMapInfo*, void**) = nullptr;
    VkResult(VKAPI_PTR* vkUnmapMemory2)(VkDevice, const MemoryMapInfo*) = nullptr;
};

#undef VNR_DECLARE
#undef VNR_DECLARE_COMMAND

// The struct of that type in a pNext chain, or null.
template <typename Struct>
const Struct* find_in_chain(const void* chain, VkStructureType type) {
    const auto* link = static_cast<const VkBaseInStructure*>(chain);
    while (link != nullptr && link->sType != type) link = link->pNext;
    return reinterpret_cast<const Struct*>(link);
}

}  // namespace vernier::layer
