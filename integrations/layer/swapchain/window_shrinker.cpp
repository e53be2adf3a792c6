#include "layer/swapchain/window_shrinker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "layer/log.hpp"
#include "layer/swapchain/enlarger.hpp"
#include "layer/swapchain/surfaces.hpp"
#include "layer/tracking/records.hpp"

namespace vernier::layer {
namespace {

constexpr const char* kReadsWindow = "it copies or samples the window's pixels";

bool is_read_only_depth(VkImageLayout layout) {
    return layout == VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL ||
           layout == VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL;
}

// Whatever copies or samples an image needs another layout, except for read-only depth.
bool is_for_drawing_or_showing(VkImageLayout layout) {
    constexpr std::array kLayouts{VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL,
                                  VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                                  VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    return std::ranges::count(kLayouts, layout) != 0 || is_read_only_depth(layout);
}

const char* obstacle_in(const Pass& pass) {
    if (pass.runs_secondaries) return "it draws in secondary command buffers";
    const auto is_plain = [](const Target& target) { return is_for_drawing_or_showing(target.final_layout); };
    return std::ranges::all_of(pass.targets, is_plain) ? nullptr : kReadsWindow;
}

const char* obstacle_in(const CommandBuffer& commands) {
    const Pipeline& pipeline = *commands.pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS);
    if (pipeline.reads_pixel_position) return "a shader reads gl_FragCoord";
    const bool can_scale = commands.viewport() && pipeline.viewport != Pipeline::Viewport::kNotSet &&
                           pipeline.scissor != Pipeline::Viewport::kNotSet;
    return can_scale ? nullptr : "a pipeline has a fixed viewport or scissor, or several";
}

}  // namespace

class WindowShrinker::Watch final : public Listener {
public:
    explicit Watch(WindowShrinker& shrinker) : shrinker_(shrinker) {}

    void before_pass(CommandBuffer& commands) override {
        const Pass& pass = *commands.pass();
        if (pass.inherited) return;
        const auto shown = std::ranges::find_if(
            pass.targets, [](const Target& target) { return target.view && target.view->image->presentable; });
        VkImage image = shown != pass.targets.end() ? shown->view->image->handle : VK_NULL_HANDLE;
        const std::optional<WindowImage> window = shrinker_.find(image);
        draws_to_window_ = window.has_value();
        if (!window) return check_other_pass(pass);

        for (const Target& target : pass.targets) may_sample_depth_ |= is_read_only_depth(target.final_layout);
        const char* obstacle = obstacle_in(pass);
        if (obstacle != nullptr) shrinker_.stand_back(obstacle);
        if (pass.subpass > 0) return;
        const bool shrinks = window->may_shrink && obstacle == nullptr;
        leave(image, shrinks);
        if (shrinks) {
            commands.scale_pass({static_cast<double>(window->shrunk.width) / window->whole.width,
                                 static_cast<double>(window->shrunk.height) / window->whole.height});
        }
    }

    bool before_draw(CommandBuffer& commands, const Draw& /*draw*/) override {
        commands.skip_like_draws();
        if (const char* obstacle = draws_to_window_ ? obstacle_in(commands) : nullptr) shrinker_.stand_back(obstacle);
        check_sampling(commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
        return true;
    }

    bool before_dispatch(CommandBuffer& commands, const Dispatch& /*dispatch*/) override {
        check_sampling(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
        return true;
    }

    void before_layout_change(CommandBuffer& commands, VkImage handle, VkImageLayout from, VkImageLayout to) override {
        may_sample_depth_ |= is_read_only_depth(to);
        if (is_for_drawing_or_showing(to)) return;
        const auto image = commands.device->records->images.find(handle);
        const std::optional<WindowImage> window = shrinker_.find(handle);
        if (window || (image && is_windows_depth(*image))) shrinker_.stand_back(kReadsWindow);
        if (!window) return;
        leave(handle, false);
        if (window->is_corner_recorded && from != VK_IMAGE_LAYOUT_UNDEFINED)
            fill_from_corner(commands, *image, *window, from);
    }

    VkCommandBuffer before_submit(CommandBuffer& commands, Queue& /*queue*/) override {
        if (commands.submissions > 1 && !left_in_corner_.empty()) shrinker_.stand_back("it replays command buffers");
        for (const auto& [image, in_corner] : left_in_corner_) shrinker_.note_submitted(image, in_corner);
        return VK_NULL_HANDLE;
    }

private:
    void leave(VkImage image, bool in_corner) {
        left_in_corner_[image] = in_corner;
        shrinker_.note_recorded(image, in_corner);
    }

    bool is_windows_depth(const Image& image) {
        return aspects_of(image.format) != VK_IMAGE_ASPECT_COLOR_BIT && shrinker_.has_window_size(image);
    }

    void check_sampling(const CommandBuffer& commands, VkPipelineBindPoint point) {
        if (!may_sample_depth_) return;
        for (const Resource& resource : commands.resources(point)) {
            if (resource.view && is_windows_depth(*resource.view->image)) shrinker_.stand_back(kReadsWindow);
        }
    }

    // Shrinking only the last pass of such a frame would blur it, and save nothing.
    void check_other_pass(const Pass& pass) {
        const auto is_large = [&](const Target& target) {
            return target.view && shrinker_.has_window_size(*target.view->image);
        };
        if (std::ranges::any_of(pass.targets, is_large))
            shrinker_.stand_back("it draws to targets of its own, which only a profile can scale");
    }

    // So that a screenshot, for one, gets the whole picture.
    void fill_from_corner(CommandBuffer& commands, const Image& image, const WindowImage& window,
                          VkImageLayout layout) {
        const Device& device = *commands.device;
        if (!commands.can_add_work() ||
            (device.families[commands.queue_family].queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0)
            return;
        constexpr VkImageUsageFlags kCopied = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
        VkImage corner = corners_.emplace_back(device, image.format, window.shrunk, kCopied).handle();
        stretch(device, commands.handle, {image.handle, window.shrunk, layout}, {corner, window.shrunk});
        stretch(device, commands.handle, {corner, window.shrunk}, {image.handle, window.whole, layout});
        commands.restore_bindings();
    }

    WindowShrinker& shrinker_;
    bool draws_to_window_ = false, may_sample_depth_ = false;
    std::map<VkImage, bool> left_in_corner_;
    std::deque<OwnedImage> corners_;
};

std::shared_ptr<Listener> WindowShrinker::listen(CommandBuffer& /*commands*/) {
    const std::scoped_lock lock(mutex_);
    return images_.empty() ? nullptr : std::make_shared<Watch>(*this);
}

void WindowShrinker::before_unheard_submit(CommandBuffer& /*commands*/) {
    stand_back("it has command buffers that the layer does not follow");
    const std::scoped_lock lock(mutex_);
    for (auto& [handle, image] : images_) image.is_corner_submitted &= image.may_shrink;
}

void WindowShrinker::add(VkImage image, VkExtent2D whole, VkExtent2D shrunk) {
    const std::scoped_lock lock(mutex_);
    images_[image] = {whole, shrunk};
    plain_frames_ = 0;
}

void WindowShrinker::remove(VkImage image) {
    const std::scoped_lock lock(mutex_);
    images_.erase(image);
}

// Decided here, so that all the passes of a frame agree.
void WindowShrinker::note_acquired(VkImage image) {
    const std::scoped_lock lock(mutex_);
    const auto found = images_.find(image);
    if (found == images_.end()) return;
    found->second.may_shrink = plain_frames_ >= frames_to_watch_ && obstacle_ == nullptr && !device_.is_capturing;
}

std::optional<VkExtent2D> WindowShrinker::note_presented(VkImage image) {
    const std::scoped_lock lock(mutex_);
    const auto found = images_.find(image);
    if (found == images_.end()) return {};
    if (const char* cause = std::exchange(obstacle_, nullptr)) {
        constexpr uint32_t kLongestWatch = 1 << 16, kFramesOfLoading = 8;
        const bool was_shrinking = std::exchange(plain_frames_, 0) >= frames_to_watch_;
        // What comes now and then must not make the picture flicker.
        if (was_shrinking) frames_to_watch_ = std::min(4 * frames_to_watch_, kLongestWatch);
        if (++hindered_frames_ == kFramesOfLoading || was_shrinking)
            log_once(std::string("the game is drawn at its own size while ") + cause);
    } else {
        hindered_frames_ = 0;
        plain_frames_ = std::min(plain_frames_ + 1, frames_to_watch_);
    }
    if (!found->second.is_corner_submitted) return {};
    const VkExtent2D whole = found->second.whole, shrunk = found->second.shrunk;
    log_once(fmt::format("the game's {}x{} is drawn at {}x{}", whole.width, whole.height, shrunk.width, shrunk.height));
    return shrunk;
}

std::optional<WindowShrinker::WindowImage> WindowShrinker::find(VkImage image) {
    const std::scoped_lock lock(mutex_);
    const auto found = images_.find(image);
    return found != images_.end() ? std::optional(found->second) : std::nullopt;
}

bool WindowShrinker::has_window_size(const Image& image) {
    const std::scoped_lock lock(mutex_);
    const VkExtent2D size{image.extent.width, image.extent.height};
    return std::ranges::any_of(images_, [&](const auto& entry) { return entry.second.whole == size; });
}

void WindowShrinker::stand_back(const char* cause) {
    const std::scoped_lock lock(mutex_);
    if (obstacle_ == nullptr) obstacle_ = cause;
}

void WindowShrinker::note_recorded(VkImage image, bool in_corner) {
    const std::scoped_lock lock(mutex_);
    const auto found = images_.find(image);
    if (found != images_.end()) found->second.is_corner_recorded = found->second.may_shrink = in_corner;
}

void WindowShrinker::note_submitted(VkImage image, bool in_corner) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = images_.find(image); found != images_.end()) found->second.is_corner_submitted = in_corner;
}

}  // namespace vernier::layer
