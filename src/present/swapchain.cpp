#include "present/swapchain.hpp"

namespace vernier::present {
namespace {

// A covered window may give no image for as long as it is covered, and the game must go on.
constexpr uint64_t kAcquireNanoseconds = 500'000'000;

}  // namespace

Swapchain::Swapchain(const Gpu& gpu, const vnr_presenter_swapchain& desc)
    : gpu_(gpu), handle_(desc.swapchain), timing_(Timing::make(gpu, desc)) {
    uint32_t count = 0;
    must(gpu.vkGetSwapchainImagesKHR(gpu.device, handle_, &count, nullptr), "count the swapchain's images");
    images_.resize(count);
    must(gpu.vkGetSwapchainImagesKHR(gpu.device, handle_, &count, images_.data()), "list the swapchain's images");
    while (filled_.size() < count) {
        filled_.push_back(make_semaphore(gpu));
    }
    while (copies_.size() < size_t{kHeldFrames} * VNR_MAX_PACER_MULTIPLIER) {
        copies_.emplace_back(gpu);
    }
}

Swapchain::~Swapchain() { static_cast<void>(gpu_.wait_for_present_queue()); }

// Returns whether the call went through. Throws for what a new swapchain would not cure.
bool Swapchain::note(VkResult result, const char* action) {
    if (result < VK_SUCCESS || (result == VK_SUBOPTIMAL_KHR && result_ == VK_SUCCESS)) {
        result_ = result;
    }
    if (result != VK_ERROR_OUT_OF_DATE_KHR && result != VK_ERROR_SURFACE_LOST_KHR &&
        result != VK_ERROR_FULL_SCREEN_EXCLUSIVE_MODE_LOST_EXT) {
        must(result, action);
    }
    return result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
}

bool Swapchain::fill(const Picture& picture) {
    Copy& copy = copies_[copy_count_ % copies_.size()];
    copy.work.wait();
    if (result_ < VK_SUCCESS || !note(gpu_.vkAcquireNextImageKHR(gpu_.device, handle_, kAcquireNanoseconds,
                                                                 *copy.acquired, VK_NULL_HANDLE, &index_),
                                      "acquire a swapchain image")) {
        return false;
    }
    ++copy_count_;
    const vnr_vk_image target{.image = images_[index_]};
    VkCommandBuffer commands = copy.work.begin();
    gpu_.barrier(commands);
    gpu_.transition(commands, target, VK_IMAGE_LAYOUT_UNDEFINED, kWritten);
    gpu_.copy(commands, picture.plain(), target.image);
    gpu_.transition(commands, target, kWritten, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    copy.work.submit({&*copy.acquired, 1}, *filled_[index_]);
    return true;
}

bool Swapchain::present(uint64_t time) {
    return note(gpu_.present({.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .pNext = timing_ ? timing_->target(time) : nullptr,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &*filled_[index_],
                              .swapchainCount = 1,
                              .pSwapchains = &handle_,
                              .pImageIndices = &index_}),
                "present");
}

void Swapchain::wait_for_copies() {
    for (Copy& copy : copies_) {
        copy.work.wait();
    }
}

}  // namespace vernier::present
