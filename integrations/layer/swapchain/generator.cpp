#include "layer/swapchain/generator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "layer/log.hpp"
#include "layer/settings.hpp"
#include "layer/swapchain/enlarger.hpp"

namespace vernier::layer {
namespace {

bool is_same_kind(const GenerationInputs::Kind& a, const GenerationInputs::Kind& b) {
    const auto fields = [](const GenerationInputs::Kind& kind) {
        const vnr_conventions& are = kind.conventions;
        return std::tie(kind.motion, kind.has_color_without_ui, kind.max_render_size.width, kind.max_render_size.height,
                        are.depth, are.y_axis, are.motion_units, are.motion_scale.x, are.motion_scale.y,
                        are.motion_sentinel, are.motion_jittered, are.motion_at_display_size);
    };
    return fields(a) == fields(b);
}

}  // namespace

bool conflicts_with_generation(std::string_view extension) {
    constexpr std::array kParts{"_present_wait", "_swapchain_maintenance1", "_display_timing", "_present_timing",
                                "_low_latency"};
    return std::ranges::any_of(kParts, [&](const char* part) { return extension.find(part) != extension.npos; });
}

const char* why_no_generation(const Device& device, const VkSwapchainCreateInfoKHR& info) {
    if (std::ranges::any_of(device.extensions, conflicts_with_generation))
        return "the game uses an extension that follows its presents";
    if (const char* cause = why_colors_are_unfit(info.imageFormat)) return cause;
    if (info.compositeAlpha != VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR) return "its window is transparent";
    const std::string format = format_name(info.imageFormat);
    const bool is_taken = format.starts_with("R8G8B8A8") || format.starts_with("B8G8R8A8") ||
                          format.starts_with("A2") || format == "R16G16B16A16_UNORM";
    return is_taken ? nullptr : "the presenter does not take its format";
}

Generator::~Generator() {
    stop_presenter();
    if (generated_presents_ > 0)
        log(fmt::format("a swapchain showed {} real and {} generated frames", real_presents_, generated_presents_));
}

void Generator::stop_presenter() {
    vnr_presenter_status status{};
    if (presenter_ != nullptr && vnr_presenter_flush(presenter_) == VNR_OK &&
        vnr_presenter_get_status(presenter_, &status) == VNR_OK) {
        real_presents_ += status.real_presents;
        generated_presents_ += status.generated_presents;
    }
    vnr_presenter_destroy(std::exchange(presenter_, nullptr));
    owners_.clear();
}

void Generator::start_presenter(Queue& queue, const GenerationInputs* inputs) {
    stop_presenter();
    kind_.reset();
    vnr_context_desc context{.interpolation = VNR_INTERPOLATION_COLOR};
    vnr_presenter_swapchain swapchain{desc_.swapchain, desc_.format, {desc_.size.width, desc_.size.height}};
    if (inputs != nullptr) {
        kind_ = inputs->kind;
        context = {.conventions = kind_->conventions,
                   .options = {.motion = kind_->motion},
                   .interpolation = VNR_INTERPOLATION_FULL,
                   .ui = kind_->has_color_without_ui ? VNR_UI_FOUND : VNR_UI_NONE};
        swapchain.max_render_size = kind_->max_render_size;
    }
    const vnr_vk_device_desc device = device_.library_desc();
    const vnr_presenter_desc desc{
        .device = &device,
        .context = &context,
        .pacing = {.refresh_rate = settings().refresh_rate,
                   .multiplier = settings().frame_multiplier,
                   .min_frames_per_second = settings().min_frame_rate},
        .game_queue = {queue.handle, queue.family},
        .user = &queue,
        .lock_queue = [](void* user, VkQueue /*handle*/) { static_cast<Queue*>(user)->mutex.lock(); },
        .unlock_queue = [](void* user, VkQueue /*handle*/) { static_cast<Queue*>(user)->mutex.unlock(); }};
    check(vnr_presenter_create(&desc, &presenter_));
    check(vnr_presenter_set_swapchain(presenter_, &swapchain));
    queue_ = &queue;
}

// The presenter has copied an image by the time that its queue reaches the next submission.
VkResult Generator::acquire(uint64_t timeout, VkSemaphore semaphore, VkFence fence, uint32_t& index) {
    const std::scoped_lock lock(mutex_);
    if (result_ < 0) return result_;
    if (std::ranges::find(held_, false) == held_.end()) return timeout == 0 ? VK_NOT_READY : VK_TIMEOUT;
    while (held_[next_ % held_.size()]) ++next_;
    Queue& queue = queue_ != nullptr ? *queue_ : *device_.queues.front();
    if (!attempt("hand the game an image", [&] { submit_after(device_, queue, {}, {}, semaphore, fence); }))
        return VK_ERROR_DEVICE_LOST;
    index = next_++ % held_.size();
    held_[index] = true;
    return VK_SUCCESS;
}

VkResult Generator::present(Queue& queue, uint32_t index, VkImage picture, std::span<const VkSemaphore> waits,
                            std::optional<GenerationInputs> inputs) {
    const std::scoped_lock lock(mutex_);
    held_[index] = false;
    if (presenter_ == nullptr || &queue != queue_ || (inputs && !(kind_ && is_same_kind(*kind_, inputs->kind))))
        start_presenter(queue, inputs ? &*inputs : nullptr);

    const vnr_frame colors_alone{};
    vnr_presenter_frame frame{.frame = kind_ ? nullptr : &colors_alone,  // a menu, in a game that has had a scene
                              .color = {.image = picture,
                                        .format = desc_.format,
                                        .size = {desc_.size.width, desc_.size.height},
                                        .before = {VK_IMAGE_LAYOUT_PRESENT_SRC_KHR}},
                              .wait_semaphores = waits.data(),
                              .wait_semaphore_count = static_cast<uint32_t>(waits.size())};
    if (inputs) {
        frame.frame = &inputs->frame;
        frame.depth = inputs->depth;
        frame.motion = inputs->motion;
        if (inputs->color_without_ui.image != VK_NULL_HANDLE)
            frame.ui = std::exchange(frame.color, inputs->color_without_ui);
        constexpr size_t kFramesHeld = 4;  // the presenter waits while two are still to be shown
        owners_.push_back(inputs->owner);
        if (owners_.size() > kFramesHeld) owners_.pop_front();
    }
    // A fault of the inputs is logged, and the real frame is shown all the same.
    const vnr_result result = vnr_presenter_present(presenter_, &frame, &result_);
    if (!inputs || result == VNR_ERROR_GRAPHICS_API || result == VNR_ERROR_OUT_OF_MEMORY) check(result);
    has_presented_ = true;
    report_state();
    return result_;
}

void Generator::report_state() {
    vnr_presenter_status status{};
    check(vnr_presenter_get_status(presenter_, &status));
    if (status.pacer.state == VNR_PACER_GENERATING) {
        log_once(kind_ ? "frames are generated with depth and motion" : "frames are generated from colour alone");
    } else if (status.pacer.state == VNR_PACER_TOO_SLOW) {
        log_once("no frames are generated while the game's own rate is below the minimum");
    } else if (status.pacer.state == VNR_PACER_NO_ROOM) {
        log_once(fmt::format("no frames are generated while a display of {:g} Hz cannot show twice the game's",
                             status.refresh_rate));
    }
}

void Generator::yield() {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (lock && std::exchange(has_presented_, false) && presenter_ != nullptr) vnr_presenter_yield(presenter_);
}

void Generator::flush() {
    const std::scoped_lock lock(mutex_);
    if (presenter_ != nullptr) vnr_presenter_flush(presenter_);
}

}  // namespace vernier::layer
