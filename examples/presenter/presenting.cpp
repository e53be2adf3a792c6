#include "presenting.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <vernier/vernier.hpp>

#include "gpu/queue_lock.hpp"

namespace example {
namespace {

vnr_vk_image lend(const gpu::Image& image, VkImageLayout layout) {
    return {.image = image.handle(),
            .view = image.view(),
            .format = image.desc().format,
            .size = {image.desc().width, image.desc().height},
            .before = {layout}};
}

}  // namespace

Presenting::Presenting(const gpu::Device& gpu, VkSurfaceKHR surface, VkExtent2D window_size, vnr_pacer_desc pacing)
    : gpu_(gpu), surface_(surface), render_size_(window_size) {
    const vnr_vk_device_desc device_desc{vkGetInstanceProcAddr, gpu.instance(), gpu.physical_device(), gpu.handle()};
    VkBool32 compute_can_present = VK_FALSE;
    vkGetPhysicalDeviceSurfaceSupportKHR(gpu.physical_device(), gpu.compute_queue().family, surface,
                                         &compute_can_present);
    const gpu::Queue spare = compute_can_present == VK_TRUE ? gpu.compute_queue() : gpu.graphics_queue();

    vnr_context_desc context{};
    context.interpolation = VNR_INTERPOLATION_FULL;
    context.ui = VNR_UI_IMAGE;
    context.conventions.depth = VNR_DEPTH_REVERSED;
    context.conventions.motion_units = VNR_MOTION_IN_NDC;
    context.options.motion = VNR_MOTION_IMAGE;

    vnr_presenter_desc desc{};
    desc.device = &device_desc;
    desc.context = &context;
    desc.pacing = pacing;  // the display's refresh rate, and the multiplier
    desc.game_queue = {gpu.graphics_queue().handle, gpu.graphics_queue().family};
    desc.present_queue = {spare.handle, spare.family};
    if (spare.handle == gpu.graphics_queue().handle) {  // on a queue of its own, a present must not hold up the game
        desc.lock_queue = [](void*, VkQueue) { gpu::queue_lock.lock(); };
        desc.unlock_queue = [](void*, VkQueue) { gpu::queue_lock.unlock(); };
    }
    vernier::check(vnr_presenter_create(&desc, &presenter_));
}

Presenting::~Presenting() {
    vnr_presenter_destroy(presenter_);
    vkDestroySwapchainKHR(gpu_.handle(), swapchain_, nullptr);
}

// A real game would also ask which formats the surface has.
VkSwapchainCreateInfoKHR Presenting::describe_swapchain() const {
    VkSurfaceCapabilitiesKHR limits{};
    vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu_.physical_device(), surface_, &limits);
    return {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
            .surface = surface_,
            .minImageCount = std::max(limits.minImageCount, 3U),
            .imageFormat = VK_FORMAT_B8G8R8A8_SRGB,
            .imageExtent = limits.currentExtent.width != UINT32_MAX ? limits.currentExtent : render_size_,
            .imageArrayLayers = 1,
            .preTransform = limits.currentTransform,
            .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR};
}

void Presenting::replace_swapchain() {
    VkSwapchainCreateInfoKHR info = describe_swapchain();
    if (info.imageExtent.width == 0) {  // minimised
        return;
    }
    vernier::check(vnr_presenter_flush(presenter_));
    info.imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    info.presentMode = VK_PRESENT_MODE_FIFO_KHR;
    info.oldSwapchain = swapchain_;
    if (vkCreateSwapchainKHR(gpu_.handle(), &info, nullptr, &swapchain_) != VK_SUCCESS) {
        throw std::runtime_error("Cannot create a swapchain.");
    }
    vnr_presenter_swapchain swapchain{};
    swapchain.swapchain = swapchain_;
    swapchain.format = info.imageFormat;
    swapchain.size = {info.imageExtent.width, info.imageExtent.height};
    swapchain.max_render_size = {render_size_.width, render_size_.height};
    vernier::check(vnr_presenter_set_swapchain(presenter_, &swapchain));
    vkDestroySwapchainKHR(gpu_.handle(), info.oldSwapchain, nullptr);
}

void Presenting::present(const Game& game, uint32_t frame_index, const gpu::Image& ui) {
    if (swapchain_ == VK_NULL_HANDLE) {
        replace_swapchain();
    }
    const Camera camera = Game::camera(frame_index);
    vnr_frame frame{};
    frame.reset = frame_index == 0;
    std::copy_n(glm::value_ptr(camera.view), 16, frame.view);
    std::copy_n(glm::value_ptr(camera.projection), 16, frame.projection);

    vnr_presenter_frame finished{};
    finished.frame = &frame;  // the upscaler's, if there is one
    finished.color = lend(game.color, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    finished.ui = lend(ui, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    finished.depth = lend(game.depth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    finished.motion = lend(game.motion, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    VkResult swapchain_result = VK_SUCCESS;
    vernier::check(vnr_presenter_present(presenter_, &finished, &swapchain_result));
    if (swapchain_result != VK_SUCCESS) {
        replace_swapchain();
    }
}

}  // namespace example
