// Submissions. Every use of a queue takes its lock, since the layer and its presenter use the game's queues too.
#include "layer/swapchain/swapchains.hpp"
#include "layer/tracking/recording.hpp"

namespace vernier::layer {
namespace {

// The two versions of a batch differ in these alone.
auto list_of(VkSubmitInfo& batch) { return std::tie(batch.commandBufferCount, batch.pCommandBuffers); }
auto list_of(VkSubmitInfo2& batch) { return std::tie(batch.commandBufferInfoCount, batch.pCommandBufferInfos); }
VkCommandBuffer& handle_in(VkCommandBuffer& entry) { return entry; }
VkCommandBuffer& handle_in(VkCommandBufferSubmitInfo& entry) { return entry.commandBuffer; }

// Tells the listeners, and puts what they add round the game's command buffer. `entries` keeps the new list.
template <typename Batch, typename Entry>
void announce_batch(Batch& batch, Queue& queue, std::vector<Entry>& entries) {
    auto [count, given] = list_of(batch);
    std::vector<VkCommandBuffer> run;
    for (Entry entry : std::span(given, count)) {
        run.clear();
        Recording::submit(Recording::of(handle_in(entry)), queue, run);
        for (VkCommandBuffer each : run) handle_in(entries.emplace_back(entry)) = each;
    }
    // That struct has a mask for each command buffer.
    if (find_in_chain<void>(batch.pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO) != nullptr) return;
    count = static_cast<uint32_t>(entries.size());
    given = entries.data();
}

template <auto kSubmit, typename Entry, typename Batch>
VKAPI_ATTR VkResult VKAPI_CALL queue_submit(VkQueue handle, uint32_t count, const Batch* given, VkFence fence) {
    Device& device = device_of(handle);
    Queue& queue = device.queue(handle);
    device.swapchains->yield();
    const std::scoped_lock lock(queue.mutex);
    std::vector<Batch> batches(given, given + count);
    std::vector<std::vector<Entry>> entries(count);
    for (uint32_t index = 0; index < count; ++index) announce_batch(batches[index], queue, entries[index]);
    const VkResult result = (device.vk.*kSubmit)(handle, count, batches.data(), fence);
    for (const auto& observer : device.observers)
        attempt("follow a submission", [&] { observer->after_submit(queue); });
    return result;
}

template <auto kNext, typename Result, typename... Arguments>
VKAPI_ATTR Result VKAPI_CALL under_queue_lock(VkQueue handle, Arguments... arguments) {
    const Device& device = device_of(handle);
    const std::scoped_lock lock(device.queue(handle).mutex);
    return (device.vk.*kNext)(handle, arguments...);
}

VKAPI_ATTR VkResult VKAPI_CALL device_wait_idle(VkDevice handle) {
    const Device& device = device_of(handle);
    device.swapchains->flush();
    std::vector<std::unique_lock<std::recursive_mutex>> locks;
    locks.reserve(device.queues.size());
    for (const auto& queue : device.queues) locks.emplace_back(queue->mutex);
    return device.vk.vkDeviceWaitIdle(handle);
}

VKAPI_ATTR VkResult VKAPI_CALL queue_present(VkQueue handle, const VkPresentInfoKHR* info) {
    Device& device = device_of(handle);
    Queue& queue = device.queue(handle);
    {
        const std::scoped_lock lock(queue.mutex);
        for (const auto& observer : device.observers)
            attempt("follow a present", [&] { observer->before_present(queue); });
    }
    const VkResult result = device.swapchains->present(queue, *info);
    ++device.presents;
    return result;
}

}  // namespace

Hooks queue_hooks() {
    return {
        VNR_HOOK(vkQueueSubmit, (queue_submit<&DeviceFunctions::vkQueueSubmit, VkCommandBuffer>)),
        VNR_HOOK(vkQueueSubmit2, (queue_submit<&DeviceFunctions::vkQueueSubmit2, VkCommandBufferSubmitInfo>)),
        VNR_HOOK(vkQueueWaitIdle, under_queue_lock<&DeviceFunctions::vkQueueWaitIdle>),
        VNR_HOOK(vkQueueBindSparse, under_queue_lock<&DeviceFunctions::vkQueueBindSparse>),
        VNR_HOOK(vkQueueBeginDebugUtilsLabelEXT, under_queue_lock<&DeviceFunctions::vkQueueBeginDebugUtilsLabelEXT>),
        VNR_HOOK(vkQueueEndDebugUtilsLabelEXT, under_queue_lock<&DeviceFunctions::vkQueueEndDebugUtilsLabelEXT>),
        VNR_HOOK(vkQueueInsertDebugUtilsLabelEXT, under_queue_lock<&DeviceFunctions::vkQueueInsertDebugUtilsLabelEXT>),
        VNR_HOOK(vkDeviceWaitIdle, device_wait_idle),
        VNR_HOOK(vkQueuePresentKHR, queue_present),
    };
}

}  // namespace vernier::layer
