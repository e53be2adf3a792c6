#include "view/presenter.hpp"

#include <algorithm>
#include <vulkan/vulkan.hpp>

#include "gpu/commands.hpp"
#include "view/content.hpp"

namespace vernier::tools::view {
namespace {

// A covered window may give no image for as long as it is covered, and events must still be read.
constexpr uint64_t kAcquireNanoseconds = 200'000'000;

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

vk::Offset3D far_corner(Size size) { return {static_cast<int32_t>(size.width), static_cast<int32_t>(size.height), 1}; }

}  // namespace

class Presenter::Swapchain {
public:
    Swapchain(const gpu::Device& device, const Window& window)
        : device_(device.handle()),
          physical_device_(device.physical_device()),
          queue_(device.graphics_queue().handle),
          surface_(window.create_surface(device.instance()), vk::Instance(device.instance())) {
        if (physical_device_.getSurfaceSupportKHR(device.graphics_queue().family, *surface_) != VK_TRUE) {
            throw std::runtime_error(std::string(device.name()) +
                                     " cannot draw to this display; choose another device with VERNIER_DEVICE");
        }
        format_ = choose_format(physical_device_, *surface_);
        for (uint32_t slot = 0; slot < kFramesInFlight; ++slot) {
            slots_.push_back({device_.createSemaphoreUnique({}), gpu::Commands(device)});
        }
    }

    // The C call, since a lost device must not throw from here.
    ~Swapchain() { vkDeviceWaitIdle(device_); }

    void present(const gpu::Image& picture, const std::function<void(VkCommandBuffer)>& draw) {
        Slot& slot = slots_[presented_++ % slots_.size()];
        VkCommandBuffer commands = slot.commands.begin();
        draw(commands);
        const std::optional<uint32_t> index = acquire(render::size_of(picture), *slot.acquired);
        if (!index) {
            slot.commands.submit();
            return;
        }
        blit(commands, picture, images_[*index]);
        slot.commands.submit({*slot.acquired, VK_PIPELINE_STAGE_TRANSFER_BIT, *written_[*index]});
        const vk::PresentInfoKHR info(*written_[*index], *swapchain_, *index);
        note(queue_.presentKHR(&info));
    }

private:
    struct Slot {
        vk::UniqueSemaphore acquired;
        gpu::Commands commands;
    };

    // Returns whether the call went through.
    bool note(vk::Result result) {
        using enum vk::Result;
        if (result == eSuboptimalKHR || result == eErrorOutOfDateKHR) {
            stale_ = true;
        } else if (result != eSuccess && result != eTimeout && result != eNotReady) {
            throw std::runtime_error("cannot show the picture: " + vk::to_string(result));
        }
        return result == eSuccess || result == eSuboptimalKHR;
    }

    std::optional<uint32_t> acquire(Size wanted, vk::Semaphore acquired) {
        if (stale_ || wanted != wanted_) recreate(wanted);
        uint32_t index = 0;
        if (stale_ || !note(device_.acquireNextImageKHR(*swapchain_, kAcquireNanoseconds, acquired, {}, &index))) {
            return std::nullopt;
        }
        return index;
    }

    void recreate(Size wanted) {
        wanted_ = wanted;
        const vk::SurfaceCapabilitiesKHR limits = physical_device_.getSurfaceCapabilitiesKHR(*surface_);
        size_ = {std::clamp(wanted.width, limits.minImageExtent.width, limits.maxImageExtent.width),
                 std::clamp(wanted.height, limits.minImageExtent.height, limits.maxImageExtent.height)};
        stale_ = size_.area() == 0;  // Minimised, on some systems.
        if (stale_) return;

        device_.waitIdle();
        const uint32_t count =
            std::min(limits.minImageCount + 1, limits.maxImageCount > 0 ? limits.maxImageCount : UINT32_MAX);
        swapchain_ = device_.createSwapchainKHRUnique(
            vk::SwapchainCreateInfoKHR({}, *surface_, count, format_.format, format_.colorSpace,
                                       {size_.width, size_.height}, 1, vk::ImageUsageFlagBits::eTransferDst)
                .setPresentMode(vk::PresentModeKHR::eFifo)
                .setClipped(VK_TRUE)
                .setOldSwapchain(*swapchain_));
        images_ = device_.getSwapchainImagesKHR(*swapchain_);
        written_.clear();
        while (written_.size() < images_.size()) written_.push_back(device_.createSemaphoreUnique({}));
    }

    // The sizes differ for a frame or two while the window is resized.
    void blit(vk::CommandBuffer commands, const gpu::Image& picture, vk::Image target) const {
        using enum vk::ImageLayout;
        using Stages = vk::PipelineStageFlagBits;
        const auto transition = [&](vk::AccessFlags from, vk::AccessFlags to, vk::ImageLayout before,
                                    vk::ImageLayout after, Stages next) {
            const vk::ImageMemoryBarrier barrier(from, to, before, after, VK_QUEUE_FAMILY_IGNORED,
                                                 VK_QUEUE_FAMILY_IGNORED, target,
                                                 {vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1});
            commands.pipelineBarrier(Stages::eTransfer, next, {}, {}, {}, barrier);
        };
        const vk::ImageSubresourceLayers level(vk::ImageAspectFlagBits::eColor, 0, 0, 1);
        const vk::ImageBlit whole(level, {vk::Offset3D(), far_corner(render::size_of(picture))}, level,
                                  {vk::Offset3D(), far_corner(size_)});
        const auto write = vk::AccessFlagBits::eTransferWrite;

        picture.transition(commands, render::kRestingLayout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        transition({}, write, eUndefined, eTransferDstOptimal, Stages::eTransfer);
        commands.blitImage(picture.handle(), eTransferSrcOptimal, target, eTransferDstOptimal, whole,
                           vk::Filter::eNearest);
        transition(write, {}, eTransferDstOptimal, ePresentSrcKHR, Stages::eBottomOfPipe);
        picture.transition(commands, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, render::kRestingLayout);
    }

    vk::Device device_;
    vk::PhysicalDevice physical_device_;
    vk::Queue queue_;
    vk::UniqueSurfaceKHR surface_;
    vk::SurfaceFormatKHR format_;
    std::vector<vk::UniqueSemaphore> written_;  // By image: only acquiring it again shows that its present has ended.
    vk::UniqueSwapchainKHR swapchain_;
    std::vector<vk::Image> images_;
    Size wanted_;
    Size size_;
    bool stale_ = true;
    std::vector<Slot> slots_;
    size_t presented_ = 0;
};

Presenter::Presenter(const gpu::Device& device, const Window& window)
    : swapchain_(std::make_unique<Swapchain>(device, window)) {}

Presenter::~Presenter() = default;

void Presenter::present(const gpu::Image& picture, const std::function<void(VkCommandBuffer)>& draw) {
    swapchain_->present(picture, draw);
}

}  // namespace vernier::tools::view
