#include "layer/scaling/governor.hpp"

#include <algorithm>

#include "layer/log.hpp"

namespace vernier::layer {
namespace {

// Even, so that the game's half-size targets have whole sides too; and no less than a third, as upscalers need.
uint32_t scaled_side(uint32_t side, double factor) {
    const auto halves = static_cast<uint32_t>(std::lround(side * factor / 2));
    return std::min(2 * std::max(halves, (side + 5) / 6), side);
}

}  // namespace

Scale Governor::scale_for(uint64_t frame, VkExtent2D scene) {
    if (scene.width == 0 || scene.height == 0) return {};
    vnr_size size{scaled_side(scene.width, rules_.factor), scaled_side(scene.height, rules_.factor)};
    if (is_dynamic()) {
        const std::scoped_lock lock(mutex_);
        attempt("follow scale.frames_per_second", [&] {
            const vnr_controller_desc desc{.display_size = {scene.width, scene.height},
                                           .frames_per_second = static_cast<float>(rules_.frames_per_second),
                                           .min_scale = static_cast<float>(rules_.factor),
                                           .max_scale = 1};
            if (!controller_) {
                check(vnr_controller_create(&desc, nullptr, out(controller_)));
            } else if (scene.width != scene_.width || scene.height != scene_.height) {
                check(vnr_controller_configure(controller_.get(), &desc));
            }
            scene_ = scene;
            check(vnr_controller_render_size(controller_.get(), frame, &size));
            vnr_controller_status status{};
            check(vnr_controller_get_status(controller_.get(), &status));
            if (status.limit == VNR_LIMIT_MIN_SIZE)
                log_once("scale.factor is reached, and the GPU is still too slow for scale.frames_per_second");
        });
    }
    return {1.0 * size.width / scene.width, 1.0 * size.height / scene.height};
}

void Governor::end_frame(uint64_t frame) {
    if (!is_dynamic()) return;
    const std::scoped_lock lock(mutex_);
    submitted_->number = frame;
    submitted_ = std::make_shared<FrameTime>(*this);
}

Governor::FrameTime::~FrameTime() {
    const std::scoped_lock lock(governor.mutex_);
    if (number == 0 || !is_complete || !governor.controller_) return;
    const double nanoseconds = static_cast<double>(ticks) * governor.device_.properties.limits.timestampPeriod;
    vnr_controller_report(governor.controller_.get(), number, static_cast<float>(nanoseconds / 1e6), 0);
}

Governor::Timestamps::Timestamps(const Device& owner) : Owned(owner) {
    create(owner.vk.vkCreateQueryPool,
           VkQueryPoolCreateInfo{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, 2},
           "create a query pool");
}

// Both timestamps wait for all before them, so the time leaves out earlier work and the wait for a swapchain's image.
// Other queues run beside the one that draws, and would count twice.
void Governor::Stopwatch::start(const CommandBuffer& commands) {
    if (timestamps_ || !governor_.is_dynamic() || commands.secondary || !commands.can_add_work()) return;
    const VkQueueFamilyProperties& family = commands.device->families[commands.queue_family];
    if ((family.queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) return;
    valid_bits_ = family.timestampValidBits;
    if (valid_bits_ == 0) return log_once("scale.frames_per_second has no effect, as the GPU has no timer");
    timestamps_ = governor_.timestamps_.take(*commands.device);
    commands.vk->vkCmdResetQueryPool(commands.handle, timestamps_->handle, 0, 2);
    commands.vk->vkCmdWriteTimestamp(commands.handle, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_->handle, 0);
}

void Governor::Stopwatch::stop(const CommandBuffer& commands) {
    has_stopped_ = timestamps_ && commands.can_add_work();
    if (!has_stopped_) return;
    commands.vk->vkCmdWriteTimestamp(commands.handle, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_->handle, 1);
}

void Governor::Stopwatch::submit() {
    if (!timestamps_) return;
    const std::scoped_lock lock(governor_.mutex_);
    frame_ = governor_.submitted_;
}

Governor::Stopwatch::~Stopwatch() {
    if (!frame_) return;
    const Device& device = governor_.device_;
    std::array<uint64_t, 2> ticks{};
    if (has_stopped_ && device.vk.vkGetQueryPoolResults(device.handle, timestamps_->handle, 0, 2, sizeof ticks, &ticks,
                                                        sizeof ticks[0], VK_QUERY_RESULT_64_BIT) == VK_SUCCESS) {
        frame_->ticks += (ticks[1] - ticks[0]) & (UINT64_MAX >> (64 - valid_bits_));
    } else {
        frame_->is_complete = false;
    }
}

}  // namespace vernier::layer
