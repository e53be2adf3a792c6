#include "layer/swapchain/swapchain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "layer/log.hpp"
#include "layer/settings.hpp"
#include "layer/tracking/records.hpp"

namespace vernier::layer {
namespace {

constexpr VkImageUsageFlags kRealUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

}  // namespace

void Swapchain::release() {
    for (VkImage image : game_images_) {
        remove_image(device_, image);
        shrinker_.remove(image);
    }
    generator_.reset();
    if (queue_ != nullptr) {  // nothing else tells when a present has finished with our semaphore
        const std::scoped_lock lock(queue_->mutex);
        device_.vk.vkQueueWaitIdle(queue_->handle);
    }
    enlarger_.reset();
    enlarged_.reset();
    stand_ins_.clear();
}

const char* Swapchain::find_obstacle(const VkSwapchainCreateInfoKHR& asked,
                                     const VkSurfaceCapabilitiesKHR& surface) const {
    if (!device_.has_vulkan_1_1()) return "the device is older than Vulkan 1.1";
    if (asked.imageArrayLayers != 1) return "it has several layers";
    if (asked.presentMode == VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR ||
        asked.presentMode == VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR) {
        return "its image is shared with the display";
    }
    constexpr VkSwapchainCreateFlagsKHR kUnfit =
        VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR | VK_SWAPCHAIN_CREATE_SPLIT_INSTANCE_BIND_REGIONS_BIT_KHR;
    if ((asked.flags & kUnfit) != 0) return "it is protected, or split between devices";
    if ((surface.supportedUsageFlags & kRealUsage) != kRealUsage) return "its images cannot be copied to";
    return nullptr;
}

// The game was told a size before it chose a format. If the choice changes that size, it is asked to try again.
void Swapchain::choose_policy(const VkSwapchainCreateInfoKHR& asked, const char* obstacle) {
    SurfacePolicy policy = policy_of(surface_);
    const VkExtent2D told = policy.size_for_game(window_size_);
    if (obstacle == nullptr) obstacle = why_colors_are_unfit(asked.imageFormat);
    if (obstacle != nullptr) log_once(std::string("a swapchain is neither upscaled nor sharpened: ") + obstacle);
    policy.unfit_swapchain = obstacle != nullptr;
    set_policy(surface_, policy);
    if (policy.size_for_game(window_size_) != told && asked.imageExtent == told) verdict_ = VK_SUBOPTIMAL_KHR;
    if (asked.imageExtent != told && asked.imageExtent == window_size_ && obstacle == nullptr && !policy.program_size)
        note_program_size(surface_, window_size_);
}

VkImageUsageFlags Swapchain::usable(VkImageUsageFlags wanted, VkFormat format) const {
    const bool can_sample = (device_.format_features(format) & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT) != 0;
    return can_sample && device_.has_vulkan_1_1() ? wanted : 0;
}

VkResult Swapchain::create(const VkSwapchainCreateInfoKHR& asked, const VkAllocationCallbacks* allocator) {
    VkSurfaceCapabilitiesKHR surface{};
    device_.instance->vk.vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.physical, asked.surface, &surface);
    surface_ = asked.surface;
    format_ = asked.imageFormat;
    has_alpha_ = asked.compositeAlpha != VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR;
    game_size_ = asked.imageExtent;
    window_size_ = settings().scale > 1 && has_own_size(surface) ? surface.currentExtent : game_size_;

    const char* obstacle = find_obstacle(asked, surface);
    if (settings().scale > 1 || settings().sharpness > 0) choose_policy(asked, obstacle);
    const bool may_work = obstacle == nullptr && !policy_of(surface_).failed;
    // A profile takes the game's pixels as they are, and has a scale of its own.
    const bool may_shrink =
        may_work && policy_of(surface_).program_size && !device_.has_profile && !why_colors_are_unfit(format_);
    least_size_ = may_shrink ? smaller_of(game_size_, scaled_down(window_size_)) : game_size_;
    const bool enlarges = least_size_ != window_size_ || (settings().sharpness > 0 && !why_colors_are_unfit(format_));
    bool generates = settings().frame_multiplier > 1;
    if (const char* cause = obstacle != nullptr ? obstacle : why_no_generation(device_, asked); generates && cause) {
        log_once(std::string("no frames are generated for a swapchain: ") + cause);
        generates = false;
    }
    if (may_work && (enlarges || generates)) return create_with_stand_ins(asked, allocator, enlarges, generates);

    VkSwapchainCreateInfoKHR info = asked;
    if (obstacle == nullptr) info.imageUsage |= usable(wanted_usage(device_), format_) & surface.supportedUsageFlags;
    const VkResult result = create_real(info, allocator);
    game_images_ = real_images_;
    for (VkImage image : game_images_)
        add_image(device_, image, describe_image(format_, game_size_, info.imageUsage), asked.imageUsage, true);
    return result;
}

VkResult Swapchain::create_with_stand_ins(const VkSwapchainCreateInfoKHR& asked, const VkAllocationCallbacks* allocator,
                                          bool enlarges, bool generates) {
    VkSwapchainCreateInfoKHR info = asked;
    info.imageExtent = window_size_;
    info.imageUsage = kRealUsage;
    if (generates) info.presentMode = VK_PRESENT_MODE_FIFO_KHR;
    const VkResult result = create_real(info, allocator);
    if (result != VK_SUCCESS) return result;
    const auto create_rest = [&] {
        create_stand_ins(asked);
        if (!generates) return;
        const Generator::Desc desc{handle_, format_, window_size_, static_cast<uint32_t>(game_images_.size())};
        generator_ = std::make_unique<Generator>(device_, desc);
        if (enlarges) enlarged_.emplace(device_, format_, window_size_, kRealUsage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    };
    if (attempt("make a swapchain's images", create_rest)) return result;
    release();
    device_.vk.vkDestroySwapchainKHR(device_.handle, handle_, allocator);
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

VkResult Swapchain::create_real(const VkSwapchainCreateInfoKHR& info, const VkAllocationCallbacks* allocator) {
    const VkResult result = device_.vk.vkCreateSwapchainKHR(device_.handle, &info, allocator, &handle_);
    if (result != VK_SUCCESS) return result;
    uint32_t count = 0;
    device_.vk.vkGetSwapchainImagesKHR(device_.handle, handle_, &count, nullptr);
    real_images_.resize(count);
    device_.vk.vkGetSwapchainImagesKHR(device_.handle, handle_, &count, real_images_.data());
    return result;
}

void Swapchain::create_stand_ins(const VkSwapchainCreateInfoKHR& asked) {
    constexpr VkImageUsageFlags kOwnUsage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    VkImageCreateInfo info = describe_image(format_, game_size_, asked.imageUsage | wanted_usage(device_) | kOwnUsage);
    info.sharingMode = asked.imageSharingMode;
    info.queueFamilyIndexCount = asked.queueFamilyIndexCount;
    info.pQueueFamilyIndices = asked.pQueueFamilyIndices;
    VkImageFormatListCreateInfo formats{VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO};
    if (const auto* listed = find_in_chain<VkImageFormatListCreateInfo>(asked.pNext, formats.sType)) {
        formats.viewFormatCount = listed->viewFormatCount;
        formats.pViewFormats = listed->pViewFormats;
        info.pNext = &formats;
    }
    if ((asked.flags & VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR) != 0)
        info.flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    while (game_images_.size() < real_images_.size()) {
        game_images_.push_back(stand_ins_.emplace_back(device_, info).handle());
        add_image(device_, game_images_.back(), info, asked.imageUsage, true);
        if (least_size_ != game_size_) shrinker_.add(game_images_.back(), game_size_, least_size_);
    }
}

VkSemaphore Swapchain::finish_image(Queue& queue, uint32_t index, std::span<const VkSemaphore> waits) {
    const auto count = static_cast<uint32_t>(game_images_.size());
    if (!enlarger_) {
        enlarger_.emplace(
            device_, Enlarger::Desc{format_, game_size_, least_size_, window_size_, has_alpha_, queue.family, count});
    }
    queue_ = &queue;
    constexpr uint32_t kPatience = 8;  // frames; many games take no notice of VK_SUBOPTIMAL_KHR
    if (is_cropped_ && ++cropped_frames_ > kPatience) verdict_ = VK_ERROR_OUT_OF_DATE_KHR;
    ++frames_;
    const VkExtent2D drawn = shrinker_.note_presented(game_images_[index]).value_or(game_size_);
    return enlarger_->submit(queue, index, game_images_[index], drawn,
                             enlarged_ ? enlarged_->handle() : real_images_[index], waits);
}

VkResult Swapchain::generate(Queue& queue, uint32_t index, std::span<const VkSemaphore>& waits) {
    std::optional<GenerationInputs> inputs;
    for (const auto& observer : device_.observers) {
        if (!inputs) inputs = observer->generation_inputs();
    }
    if (!enlarged_) return generator_->present(queue, index, game_images_[index], waits, std::move(inputs));
    enlarged_signal_ = finish_image(queue, index, waits);
    waits = {&enlarged_signal_, 1};
    if (inputs) inputs->kind.has_color_without_ui = false;  // it is not enlarged, so all would differ from it
    return generator_->present(queue, index, enlarged_->handle(), waits, std::move(inputs));
}

VkResult Swapchain::judged(VkResult result) const {
    return result < 0 || verdict_ == VK_SUCCESS ? result : verdict_.load();
}

// A game that keeps its size has no cause to replace its swapchain, and not every driver gives it one.
void Swapchain::follow_window() {
    if (settings().scale == 1 || !policy_of(surface_).program_size) return;
    VkSurfaceCapabilitiesKHR surface{};
    device_.instance->vk.vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.physical, surface_, &surface);
    if (has_own_size(surface) && surface.currentExtent != window_size_) verdict_ = VK_ERROR_OUT_OF_DATE_KHR;
}

void Swapchain::give_up() {
    set_policy(surface_, {.failed = true});
    verdict_ = VK_ERROR_OUT_OF_DATE_KHR;
}

bool Swapchain::may_be_cropped() const {
    constexpr uint32_t kFramesWatched = 120;
    return game_size_ != window_size_ && (frames_ < kFramesWatched || policy_of(surface_).program_size);
}

void Swapchain::note_viewport(VkImage image, VkExtent2D size) {
    if (size != window_size_ || size == game_size_ || std::ranges::find(game_images_, image) == game_images_.end())
        return;
    note_program_size(surface_, size);
    is_cropped_ = true;
    VkResult fine = VK_SUCCESS;
    verdict_.compare_exchange_strong(fine, VK_SUBOPTIMAL_KHR);
}

}  // namespace vernier::layer
