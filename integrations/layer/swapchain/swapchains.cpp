#include "layer/swapchain/swapchains.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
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
        commands.skip_like_draws();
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
    const auto swapchain = std::make_shared<Swapchain>(device, device.swapchains->shrinker);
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

template <typename Below>
VkResult acquire(const Device& device, const VkAcquireNextImageInfoKHR& info, uint32_t* index, const Below& below) {
    const auto swapchain = device.swapchains->all.find(info.swapchain);
    if (swapchain) swapchain->follow_window();
    if (swapchain && swapchain->judged(VK_SUCCESS) < 0) return swapchain->judged(VK_SUCCESS);
    Generator* generator = swapchain ? swapchain->generator() : nullptr;
    const VkResult result =
        generator != nullptr ? generator->acquire(info.timeout, info.semaphore, info.fence, *index) : below();
    if (swapchain && (result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR))
        device.swapchains->shrinker.note_acquired(swapchain->images_for_game()[*index]);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL acquire_image(VkDevice handle, VkSwapchainKHR swapchain, uint64_t timeout,
                                             VkSemaphore semaphore, VkFence fence, uint32_t* index) {
    const Device& device = device_of(handle);
    return acquire(
        device, {.swapchain = swapchain, .timeout = timeout, .semaphore = semaphore, .fence = fence}, index,
        [&] { return device.vk.vkAcquireNextImageKHR(handle, swapchain, timeout, semaphore, fence, index); });
}

VKAPI_ATTR VkResult VKAPI_CALL acquire_image2(VkDevice handle, const VkAcquireNextImageInfoKHR* info, uint32_t* index) {
    const Device& device = device_of(handle);
    return acquire(device, *info, index, [&] { return device.vk.vkAcquireNextImage2KHR(handle, info, index); });
}

VKAPI_ATTR void VKAPI_CALL destroy_semaphore(VkDevice handle, VkSemaphore semaphore,
                                             const VkAllocationCallbacks* allocator) {
    const Device& device = device_of(handle);
    device.swapchains->finish_with(semaphore);
    device.vk.vkDestroySemaphore(handle, semaphore, allocator);
}

VKAPI_ATTR void VKAPI_CALL set_hdr_metadata(VkDevice handle, uint32_t count, const VkSwapchainKHR* swapchains,
                                            const VkHdrMetadataEXT* metadata) {
    const Device& device = device_of(handle);
    device.swapchains->flush();
    device.vk.vkSetHdrMetadataEXT(handle, count, swapchains, metadata);
}

}  // namespace

std::shared_ptr<Listener> Swapchains::listen(CommandBuffer& /*commands*/) {
    if (settings().scale == 1) return nullptr;
    const bool watches = std::ranges::any_of(all.all(), [](const auto& one) { return one->may_be_cropped(); });
    return watches ? std::make_shared<ViewportWatch>() : nullptr;
}

VkResult Swapchains::present(Queue& queue, const VkPresentInfoKHR& given) {
    std::vector<std::shared_ptr<Swapchain>> presented;
    for (VkSwapchainKHR handle : std::span(given.pSwapchains, given.swapchainCount))
        presented.push_back(all.find(handle));
    std::span waits(given.pWaitSemaphores, given.waitSemaphoreCount);
    VkSemaphore finished = VK_NULL_HANDLE;
    std::optional<VkResult> own_result;  // if the driver is not to present
    for (uint32_t index = 0; index < presented.size() && !own_result; ++index) {
        Swapchain* swapchain = presented[index].get();
        if (swapchain == nullptr || !swapchain->has_stand_ins()) continue;
        const auto finish = [&] {
            if (swapchain->generator() == nullptr) {
                finished = swapchain->finish_image(queue, given.pImageIndices[index], waits);
                waits = {&finished, 1};
                return;
            }
            if (presented.size() > 1) throw std::runtime_error("the game presents several swapchains at once");
            own_result = swapchain->judged(swapchain->generate(queue, given.pImageIndices[index], waits));
        };
        if (attempt("serve the swapchain, which is left alone from now on", finish)) continue;
        attempt("drop a frame", [&] { submit_after(device_, queue, waits, {}, {}, {}); });
        swapchain->give_up();
        own_result = VK_ERROR_OUT_OF_DATE_KHR;
    }
    if (own_result || finished != VK_NULL_HANDLE)
        attempt("follow a present", [&] { note_loan(queue, {given.pWaitSemaphores, given.waitSemaphoreCount}); });
    if (!own_result) return present_below(queue, given, waits, presented);
    if (given.pResults != nullptr) std::fill_n(given.pResults, given.swapchainCount, *own_result);
    return *own_result;
}

VkResult Swapchains::present_below(Queue& queue, VkPresentInfoKHR info, std::span<const VkSemaphore> waits,
                                   std::span<const std::shared_ptr<Swapchain>> presented) const {
    std::optional<Unlinked> damage;  // which counts the game's pixels
    if (waits.data() != info.pWaitSemaphores) damage.emplace(&info, VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR);
    info.waitSemaphoreCount = static_cast<uint32_t>(waits.size());
    info.pWaitSemaphores = waits.data();
    const std::scoped_lock lock(queue.mutex);
    VkResult result = device_.vk.vkQueuePresentKHR(queue.handle, &info);
    for (uint32_t index = 0; index < info.swapchainCount; ++index) {
        if (!presented[index]) continue;
        result = presented[index]->judged(result);
        if (info.pResults != nullptr) info.pResults[index] = presented[index]->judged(info.pResults[index]);
    }
    return result;
}

void Swapchains::note_loan(Queue& queue, std::span<const VkSemaphore> semaphores) {
    const std::scoped_lock lock(loans_mutex_, queue.mutex);
    loans_.remove_if([&](const Loan& loan) {
        return device_.vk.vkGetFenceStatus(device_.handle, loan.returned.handle) != VK_NOT_READY;
    });
    Loan& loan = loans_.emplace_back(device_);
    check(device_.vk.vkQueueSubmit(queue.handle, 0, nullptr, loan.returned.handle), "submit a fence");
    loan.semaphores.assign(semaphores.begin(), semaphores.end());
}

void Swapchains::finish_with(VkSemaphore semaphore) {
    const std::scoped_lock lock(loans_mutex_);
    for (const Loan& loan : loans_) {
        if (std::ranges::count(loan.semaphores, semaphore) != 0)
            device_.vk.vkWaitForFences(device_.handle, 1, &loan.returned.handle, VK_TRUE, UINT64_MAX);
    }
}

void Swapchains::yield() const {
    if (settings().frame_multiplier == 1) return;
    for (const auto& swapchain : all.all()) {
        if (Generator* generator = swapchain->generator()) generator->yield();
    }
}

void Swapchains::flush() const {
    for (const auto& swapchain : all.all()) {
        if (Generator* generator = swapchain->generator()) generator->flush();
    }
}

Hooks swapchain_hooks() {
    return {
        VNR_HOOK(vkCreateSwapchainKHR, create_swapchain),        VNR_HOOK(vkDestroySwapchainKHR, destroy_swapchain),
        VNR_HOOK(vkGetSwapchainImagesKHR, get_swapchain_images), VNR_HOOK(vkAcquireNextImageKHR, acquire_image),
        VNR_HOOK(vkAcquireNextImage2KHR, acquire_image2),        VNR_HOOK(vkDestroySemaphore, destroy_semaphore),
        VNR_HOOK(vkSetHdrMetadataEXT, set_hdr_metadata),
    };
}

}  // namespace vernier::layer
