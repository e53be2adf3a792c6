#include "layer/swapchain/swapchains.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "layer/log.hpp"
#include "layer/settings.hpp"
#include "layer/swapchain/swapchain.hpp"
#include "layer/tracking/hooks.hpp"

namespace vernier::layer {
namespace {

class ViewportWatch final : public Listener {
public:
    void before_pass(CommandBuffer& commands) override {
        shown_ = VK_NULL_HANDLE;
        reported_ = {};
        for (const Target& target : commands.pass()->targets) {
            if (target.view && target.view->image->presentable && target.role != Target::Role::kOther)
                shown_ = target.view->image->handle;
        }
    }

    bool before_draw(CommandBuffer& commands, const Draw& /*draw*/) override {
        const std::optional<VkViewport> viewport = shown_ != VK_NULL_HANDLE ? commands.viewport() : std::nullopt;
        if (!viewport) return true;
        const VkExtent2D size{static_cast<uint32_t>(std::lround(viewport->width)),
                              static_cast<uint32_t>(std::lround(std::abs(viewport->height)))};
        if (std::exchange(reported_, size) == size) return true;
        for (const auto& swapchain : commands.device->swapchains->all.all()) swapchain->note_viewport(shown_, size);
        return true;
    }

private:
    VkImage shown_ = VK_NULL_HANDLE;
    VkExtent2D reported_{};
};

// Takes a struct out of a chain for as long as it lives.
class Unlinked : Pinned {
public:
    Unlinked(void* head, VkStructureType type) : before_(static_cast<VkBaseOutStructure*>(head)) {
        while (before_->pNext != nullptr && before_->pNext->sType != type) before_ = before_->pNext;
        taken_ = before_->pNext;
        if (taken_ != nullptr) before_->pNext = taken_->pNext;
    }
    ~Unlinked() {
        if (taken_ != nullptr) before_->pNext = taken_;
    }

private:
    VkBaseOutStructure* before_;
    VkBaseOutStructure* taken_ = nullptr;
};

VKAPI_ATTR VkResult VKAPI_CALL create_swapchain(VkDevice handle, const VkSwapchainCreateInfoKHR* info,
                                                const VkAllocationCallbacks* allocator, VkSwapchainKHR* made) {
    Device& device = device_of(handle);
    device.swapchains->flush();
    const auto swapchain = std::make_shared<Swapchain>(device);
    const VkResult result = swapchain->create(*info, allocator);
    if (result != VK_SUCCESS) return result;
    device.swapchains->all.add(*made = swapchain->handle(), swapchain);
    device.swapchain_size = info->imageExtent;
    device.presents_before_swapchain = device.presents.load();
    return result;
}

VKAPI_ATTR void VKAPI_CALL destroy_swapchain(VkDevice handle, VkSwapchainKHR swapchain,
                                             const VkAllocationCallbacks* allocator) {
    const Device& device = device_of(handle);
    if (const auto record = device.swapchains->all.remove(swapchain)) record->release();
    device.vk.vkDestroySwapchainKHR(handle, swapchain, allocator);
}

VKAPI_ATTR VkResult VKAPI_CALL get_swapchain_images(VkDevice handle, VkSwapchainKHR swapchain, uint32_t* count,
                                                    VkImage* images) {
    const Device& device = device_of(handle);
    const VkResult result = device.vk.vkGetSwapchainImagesKHR(handle, swapchain, count, images);
    const auto record = device.swapchains->all.find(swapchain);
    if (record && result >= 0 && images != nullptr) std::copy_n(record->images_for_game().begin(), *count, images);
    return result;
}

}  // namespace

std::shared_ptr<Listener> Swapchains::listen(CommandBuffer& /*commands*/) {
    if (settings().scale == 1) return nullptr;
    const bool watches = std::ranges::any_of(all.all(), [](const auto& one) { return one->may_be_cropped(); });
    return watches ? std::make_shared<ViewportWatch>() : nullptr;
}

VkResult Swapchains::present(Queue& queue, const VkPresentInfoKHR& given) {
    VkPresentInfoKHR info = given;
    std::vector<std::shared_ptr<Swapchain>> presented;
    std::optional<Unlinked> damage;  // which counts the game's pixels
    VkSemaphore finished = VK_NULL_HANDLE;
    for (uint32_t index = 0; index < info.swapchainCount; ++index) {
        const auto& swapchain = presented.emplace_back(all.find(info.pSwapchains[index]));
        if (!swapchain || !swapchain->has_stand_ins()) continue;
        const std::span waits(info.pWaitSemaphores, info.waitSemaphoreCount);
        const auto finish = [&] { finished = swapchain->finish_image(queue, info.pImageIndices[index], waits); };
        if (!attempt("upscale the swapchain", finish)) {
            attempt("drop a frame", [&] { submit_after(device_, queue, waits, {}, {}, {}); });
            swapchain->give_up();
            if (info.pResults != nullptr) std::fill_n(info.pResults, info.swapchainCount, VK_ERROR_OUT_OF_DATE_KHR);
            return VK_ERROR_OUT_OF_DATE_KHR;
        }
        info.waitSemaphoreCount = 1;
        info.pWaitSemaphores = &finished;
        if (!damage) damage.emplace(&info, VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR);
    }

    const std::scoped_lock lock(queue.mutex);
    VkResult result = device_.vk.vkQueuePresentKHR(queue.handle, &info);
    for (uint32_t index = 0; index < info.swapchainCount; ++index) {
        if (!presented[index]) continue;
        result = presented[index]->judged(result);
        if (info.pResults != nullptr) info.pResults[index] = presented[index]->judged(info.pResults[index]);
    }
    return result;
}

void Swapchains::before_submit(Queue& /*queue*/) {}
void Swapchains::flush() {}

Hooks swapchain_hooks() {
    return {
        VNR_HOOK(vkCreateSwapchainKHR, create_swapchain),
        VNR_HOOK(vkDestroySwapchainKHR, destroy_swapchain),
        VNR_HOOK(vkGetSwapchainImagesKHR, get_swapchain_images),
    };
}

}  // namespace vernier::layer
