#include "view/screen.hpp"

#include <algorithm>
#include <chrono>
#include <deque>
#include <thread>
#include <vulkan/vulkan.hpp>

#include "gpu/queue_lock.hpp"
#include "render/live_upscaler.hpp"
#include "runner/describe.hpp"

namespace vernier::tools::view {
namespace {

using Clock = std::chrono::steady_clock;

// Far below what a game should take, so that a slow device can show generated frames too.
constexpr float kLeastFramesPerSecond = 1;

// The picture is encoded already, so a blit must not encode it again.
vk::SurfaceFormatKHR choose_format(vk::PhysicalDevice device, vk::SurfaceKHR surface) {
    const auto offered = device.getSurfaceFormatsKHR(surface);
    for (const vk::Format format : {vk::Format::eB8G8R8A8Unorm, vk::Format::eR8G8B8A8Unorm,
                                    vk::Format::eA2R10G10B10UnormPack32, vk::Format::eA2B10G10R10UnormPack32}) {
        const vk::SurfaceFormatKHR wanted(format, vk::ColorSpaceKHR::eSrgbNonlinear);
        if (std::ranges::find(offered, wanted) != offered.end()) return wanted;
    }
    throw std::runtime_error("the window offers no 8-bit or 10-bit UNORM format");
}

}  // namespace

class Screen::State {
public:
    State(const gpu::Device& device, const Window& window, const Sequence* sequence)
        : device_(device),
          physical_device_(device.physical_device()),
          window_(window),
          sequence_(sequence),
          surface_(window.create_surface(device.instance()), vk::Instance(device.instance())) {
        if (!can_present(device.graphics_queue())) {
            throw std::runtime_error(std::string(device.name()) +
                                     " cannot draw to this display; choose another device with VERNIER_DEVICE");
        }
        format_ = choose_format(physical_device_, *surface_);
        create_presenter();
    }

    // The C call, since a lost device must not throw from here.
    ~State() {
        presenter_.reset();
        vkDeviceWaitIdle(device_.handle());
    }

    void begin_frame(const GenerationSettings& settings) {
        const bool has_new_method = std::exchange(settings_, settings).method != settings.method;
        if (has_new_method) create_presenter();
        const vnr_pacer_desc pacing = {.refresh_rate = window_.refresh_rate(),
                                       .variable_refresh = settings.variable_refresh,
                                       .multiplier = settings.on ? settings.multiplier : 1,
                                       .min_frames_per_second = kLeastFramesPerSecond};
        check(vnr_presenter_configure(presenter_.get(), &pacing));
        if (settings.on) {
            const std::chrono::duration<float> period(static_cast<float>(settings.multiplier) / pacing.refresh_rate);
            next_frame_ = std::max(next_frame_ + std::chrono::duration_cast<Clock::duration>(period), Clock::now());
            std::this_thread::sleep_until(next_frame_);
        }
        vnr_presenter_yield(presenter_.get());
    }

    void present(const gpu::Image& picture, const gpu::Image* bare, const render::LiveFrame& drawn) {
        if (stale_ || render::size_of(picture) != wanted_) recreate(render::size_of(picture));
        if (stale_) return;
        vnr_frame described = describe_frame(drawn.parameters);
        if (sequence_ != nullptr) described = {.reset = described.reset};
        vnr_presenter_frame frame = {.color = render::at_rest(&picture)};
        if (bare != nullptr) {
            frame = {&described, render::at_rest(bare), render::at_rest(&picture), render::at_rest(drawn.depth),
                     render::at_rest(drawn.motion)};
        }
        VkResult result = VK_SUCCESS;
        check(vnr_presenter_present(presenter_.get(), &frame, &result));
        stale_ = result != VK_SUCCESS;
    }

    [[nodiscard]] vnr_presenter_status status() const {
        vnr_presenter_status status{};
        check(vnr_presenter_get_status(presenter_.get(), &status));
        return status;
    }

    [[nodiscard]] std::vector<PresentGap> gaps() const {
        const std::lock_guard held(gaps_lock_);
        return {gaps_.begin(), gaps_.end()};
    }

private:
    [[nodiscard]] bool can_present(gpu::Queue queue) const {
        return physical_device_.getSurfaceSupportKHR(queue.family, *surface_) == VK_TRUE;
    }

    [[nodiscard]] gpu::Queue present_queue() const {
        return can_present(device_.compute_queue()) ? device_.compute_queue() : device_.graphics_queue();
    }

    // A sequence need not fill the window, and then its depth and motion would not fit the picture.
    void create_presenter() {
        presenter_.reset();
        const vnr_vk_device_desc device = render::describe_device(device_);
        const vnr_context_desc context = {
            .conventions = describe_conventions({}),
            .options = {.motion = VNR_MOTION_IMAGE},
            .interpolation = sequence_ != nullptr ? VNR_INTERPOLATION_COLOR : settings_.method,
            .ui = VNR_UI_FOUND};
        const vnr_presenter_desc desc = {
            .device = &device,
            .context = &context,
            .pacing = {.multiplier = 1},
            .game_queue = {device_.graphics_queue().handle, device_.graphics_queue().family},
            .present_queue = {present_queue().handle, present_queue().family},
            .user = this,
            .lock_queue = [](void* /*user*/, VkQueue /*queue*/) { gpu::queue_lock.lock(); },
            .unlock_queue = [](void* /*user*/, VkQueue /*queue*/) { gpu::queue_lock.unlock(); },
            .presented = [](void* self, const vnr_presented* shown) { static_cast<State*>(self)->note(*shown); }};
        vnr_presenter* created = nullptr;
        check(vnr_presenter_create(&desc, &created));
        presenter_.reset(created);
        stale_ = true;
    }

    // On the presenter's thread.
    void note(const vnr_presented& shown) {
        const std::lock_guard held(gaps_lock_);
        const uint64_t last = std::exchange(last_present_, shown.time);
        if (last != 0)
            gaps_.push_back({static_cast<float>(shown.time - std::min(last, shown.time)) / 1e6F, shown.moment < 1});
        if (gaps_.size() > kKeptGaps) gaps_.pop_front();
    }

    // The sizes differ for a frame or two while the window is resized, and the presenter then stretches the picture.
    void recreate(Size wanted) {
        wanted_ = wanted;
        const vk::SurfaceCapabilitiesKHR limits = physical_device_.getSurfaceCapabilitiesKHR(*surface_);
        const Size size = {std::clamp(wanted.width, limits.minImageExtent.width, limits.maxImageExtent.width),
                           std::clamp(wanted.height, limits.minImageExtent.height, limits.maxImageExtent.height)};
        stale_ = size.area() == 0;  // Minimised, on some systems.
        if (stale_) return;

        check(vnr_presenter_set_swapchain(presenter_.get(), nullptr));
        const uint32_t count =
            std::min(limits.minImageCount + 1, limits.maxImageCount > 0 ? limits.maxImageCount : UINT32_MAX);
        swapchain_ =
            vk::Device(device_.handle())
                .createSwapchainKHRUnique(vk::SwapchainCreateInfoKHR({}, *surface_, count, format_.format,
                                                                     format_.colorSpace, {size.width, size.height}, 1,
                                                                     vk::ImageUsageFlagBits::eTransferDst)
                                              .setPresentMode(vk::PresentModeKHR::eFifo)
                                              .setClipped(VK_TRUE)
                                              .setOldSwapchain(*swapchain_));
        const vnr_presenter_swapchain desc = {*swapchain_, static_cast<VkFormat>(format_.format), tools::to_api(size),
                                              tools::to_api(wanted)};
        check(vnr_presenter_set_swapchain(presenter_.get(), &desc));
    }

    const gpu::Device& device_;
    vk::PhysicalDevice physical_device_;
    const Window& window_;
    const Sequence* sequence_;
    vk::UniqueSurfaceKHR surface_;
    vk::SurfaceFormatKHR format_;
    vk::UniqueSwapchainKHR swapchain_;
    Size wanted_;
    bool stale_ = true;
    GenerationSettings settings_;
    Clock::time_point next_frame_;

    mutable std::mutex gaps_lock_;
    std::deque<PresentGap> gaps_;
    uint64_t last_present_ = 0;

    std::unique_ptr<vnr_presenter, void (*)(vnr_presenter*)> presenter_{nullptr, vnr_presenter_destroy};
};

Screen::Screen(const gpu::Device& device, const Window& window, const Subject& subject)
    : state_(std::make_unique<State>(device, window, std::get_if<Sequence>(&subject))) {}

Screen::~Screen() = default;

void Screen::begin_frame(const GenerationSettings& settings) { state_->begin_frame(settings); }

void Screen::present(const gpu::Image& picture, const gpu::Image* bare, const render::LiveFrame& drawn) {
    state_->present(picture, bare, drawn);
}

vnr_presenter_status Screen::status() const { return state_->status(); }
std::vector<PresentGap> Screen::gaps() const { return state_->gaps(); }

const char* words_for(vnr_pacer_state state) {
    static constexpr std::array kWords = {"waiting", "generating", "off", "too slow", "no room"};
    return kWords.at(state);
}

}  // namespace vernier::tools::view
