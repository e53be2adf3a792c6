// A program that is hard on swapchains. It draws two colours side by side, and prints what its window shows.
// usage: vernier_test_window FRAMES [WORD...]
//   churn    create the swapchain anew for every frame, in turn for each reason that a game has
//   stubborn draw with a viewport of the window's first size, whatever the surface says
//   deaf     take no notice of VK_SUBOPTIMAL_KHR
//   grow     double the window's size after a third of the frames
//   slow     draw at most 50 frames a second
//   pq, fp16 ask for such a swapchain
//   photo    copy the last frame's middle row from the swapchain, and print that
//   aside    present from a queue without graphics
//   scene    draw the picture of scenery.hpp, which has words of its own
//   sized    give the swapchain the window's size, whatever the surface says
#include <xcb/xcb.h>

#include <cstdio>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <utility>

#include "painter.hpp"
#include "scenery.hpp"

// After the two headers that it needs.
#include <vulkan/vulkan_xcb.h>

namespace {

using namespace test_window;

constexpr VkExtent2D kFirstSize{96, 48};

// A swapchain, with all that its frames use.
struct Chain {
    explicit Chain(VkDevice owner) : device(owner), objects(owner) {}
    Chain(const Chain&) = delete;
    Chain& operator=(const Chain&) = delete;
    ~Chain() {
        for (VkFence fence : fences) vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX);
    }

    VkDevice device;
    Objects objects;
    VkSwapchainKHR handle = VK_NULL_HANDLE;
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkExtent2D size{};
    std::vector<VkImage> images;
    std::vector<VkImageView> views, targets;
    std::vector<VkFramebuffer> framebuffers;
    std::vector<VkFence> fences;
};

class Window {
public:
    explicit Window(std::set<std::string> words)
        : words_(std::move(words)),
          device_({.instance_extensions = {VK_KHR_SURFACE_EXTENSION_NAME, VK_KHR_XCB_SURFACE_EXTENSION_NAME},
                   .device_extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME}}),
          painter_(device_, {1, 0.2F, 0, 1}, words_.contains("fp16") ? Color{-0.25F, 2, 8, 1} : Color{0, 0.4F, 1, 1}) {
        const xcb_screen_t* screen = xcb_setup_roots_iterator(xcb_get_setup(connection_)).data;
        xcb_create_window(connection_, XCB_COPY_FROM_PARENT, window_, screen->root, 0, 0, size_.width, size_.height, 0,
                          XCB_WINDOW_CLASS_INPUT_OUTPUT, screen->root_visual, 0, nullptr);
        xcb_map_window(connection_, window_);
        const VkXcbSurfaceCreateInfoKHR info{VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR, nullptr, 0, connection_,
                                             window_};
        check(vkCreateXcbSurfaceKHR(device_.instance(), &info, nullptr, &surface_), "create a surface");
        if (words_.contains("pq")) format_ = VK_FORMAT_A2B10G10R10_UNORM_PACK32;
        if (words_.contains("fp16")) format_ = VK_FORMAT_R16G16B16A16_SFLOAT;
        if (words_.contains("scene")) scenery_.emplace(device_, words_);
    }

    void run(uint32_t frames) {
        for (uint32_t frame = 0; frame < frames; ++frame) {
            if (words_.contains("churn") && frame + 1 < frames) churn(frame);
            if (words_.contains("grow") && frame == frames / 3)
                resize({2 * size_.width, 2 * size_.height}, !words_.contains("stubborn"));
            if (words_.contains("slow")) std::this_thread::sleep_for(std::chrono::milliseconds(20));
            takes_photo_ = words_.contains("photo") && frame + 1 == frames;
            while (!draw_frame()) {
            }
        }
        std::printf("swapchains %u\nsize %u %u\n", chain_count_, chains_.back().size.width, chains_.back().size.height);
        device_.wait_idle();
        chains_.clear();
        takes_photo_ ? print_row(reinterpret_cast<const uint8_t*>(photo_.bytes().data())) : print_middle_row();
        vkDestroySurfaceKHR(device_.instance(), surface_, nullptr);
    }

private:
    void resize(VkExtent2D size, bool notices) {
        size_ = size;
        const uint32_t values[] = {size.width, size.height};
        xcb_configure_window(connection_, window_, XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT, values);
        is_stale_ |= notices;
    }

    void churn(uint32_t frame) {
        const uint32_t reason = frame % 4;
        const VkExtent2D other{kFirstSize.width + frame % 7 * 4, kFirstSize.height + frame % 5};
        if (reason == 0) resize(other, true);
        if (reason == 1)
            format_ = format_ == VK_FORMAT_B8G8R8A8_UNORM ? VK_FORMAT_B8G8R8A8_SRGB : VK_FORMAT_B8G8R8A8_UNORM;
        if (reason == 2) chains_.clear();  // no oldSwapchain
        if (reason == 3) {                 // a frame for a window that has changed
            resize(other, false);
            draw_frame();
        }
        is_stale_ = true;
    }

    void create_chain() {
        VkSurfaceCapabilitiesKHR surface{};
        check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.physical_device(), surface_, &surface),
              "ask for a size");
        VkSwapchainKHR old = chains_.empty() ? VK_NULL_HANDLE : chains_.back().handle;
        Chain& chain = chains_.emplace_back(device_.handle());
        chain.format = format_;
        chain.size = words_.contains("sized") ? size_ : surface.currentExtent;
        chain.handle =
            chain.objects.make(vkCreateSwapchainKHR, vkDestroySwapchainKHR,
                               {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                .surface = surface_,
                                .minImageCount = surface.minImageCount,
                                .imageFormat = format_,
                                .imageColorSpace = color_space(),
                                .imageExtent = chain.size,
                                .imageArrayLayers = 1,
                                .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                                .preTransform = surface.currentTransform,
                                .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                .oldSwapchain = old});
        uint32_t count = 0;
        vkGetSwapchainImagesKHR(chain.device, chain.handle, &count, nullptr);
        chain.images.resize(count);
        vkGetSwapchainImagesKHR(chain.device, chain.handle, &count, chain.images.data());
        if (scenery_) chain.targets = scenery_->make_targets(chain.objects, format_, chain.size);
        for (VkImage image : chain.images) {
            VkImageView view =
                chain.views.emplace_back(make_view(chain.objects, image, format_, VK_IMAGE_ASPECT_COLOR_BIT));
            chain.framebuffers.push_back(chain.objects.make(
                vkCreateFramebuffer, vkDestroyFramebuffer,
                {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, painter_.form_for(format_).pass, 1, &view,
                 chain.size.width, chain.size.height, 1}));
        }
        ++chain_count_;
        is_stale_ = false;
    }

    [[nodiscard]] VkColorSpaceKHR color_space() const {
        if (words_.contains("pq")) return VK_COLOR_SPACE_HDR10_ST2084_EXT;
        return words_.contains("fp16") ? VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT : VK_COLOR_SPACE_SRGB_NONLINEAR_KHR;
    }

    static VkCommandBuffer begin_commands(Chain& chain, gpu::Queue queue) {
        VkCommandPool pool = chain.objects.make(vkCreateCommandPool, vkDestroyCommandPool,
                                                {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, queue.family});
        const VkCommandBufferAllocateInfo allocation{
            VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool, {}, 1};
        const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                             VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
        VkCommandBuffer commands = VK_NULL_HANDLE;
        check(vkAllocateCommandBuffers(chain.device, &allocation, &commands), "allocate commands");
        check(vkBeginCommandBuffer(commands, &begin), "begin commands");
        return commands;
    }

    static void submit(Chain& chain, gpu::Queue queue, VkCommandBuffer commands, VkSemaphore wait, VkSemaphore signal) {
        check(vkEndCommandBuffer(commands), "end commands");
        const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        const VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 1, &wait, &stage, 1, &commands, 1, &signal};
        chain.fences.push_back(
            chain.objects.make(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}));
        check(vkQueueSubmit(queue.handle, 1, &info, chain.fences.back()), "submit");
    }

    void photograph(VkCommandBuffer commands, VkImage handle) const {
        constexpr VkImageLayout kShown = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, kRead = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
        const test_game::Image image{handle};
        const VkBufferImageCopy row{
            0, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {0, kFirstSize.height / 2, 0}, {kFirstSize.width, 1, 1}};
        image.change_layout(commands, kShown, kRead);
        vkCmdCopyImageToBuffer(commands, handle, kRead, photo_.handle(), 1, &row);
        image.change_layout(commands, kRead, kShown);
        test_game::memory_barrier(commands);
    }

    // Waits for no frame but those of the swapchain before the last. Returns whether this one was shown.
    bool draw_frame() {
        if (is_stale_ || chains_.empty()) create_chain();
        if (chains_.size() > 2) chains_.pop_front();
        Chain& chain = chains_.back();
        const auto semaphore = [&] {
            return chain.objects.make(vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
        };
        VkSemaphore acquired = semaphore(), drawn = semaphore();
        uint32_t index = 0;
        if (!is_usable(vkAcquireNextImageKHR(chain.device, chain.handle, UINT64_MAX, acquired, VK_NULL_HANDLE, &index)))
            return false;

        const gpu::Queue queue = device_.graphics_queue(), other = device_.compute_queue();
        VkCommandBuffer commands = begin_commands(chain, queue);
        VkCommandBuffer aside = words_.contains("queues") ? begin_commands(chain, other) : VK_NULL_HANDLE;
        if (scenery_) {
            scenery_->move_camera(commands, aside, chain.size);
            scenery_->paint(commands, chain.objects, chain.format, chain.views[index], chain.targets, chain.size);
        } else {
            painter_.paint(commands, chain.format, chain.framebuffers[index], chain.size,
                           words_.contains("stubborn") ? kFirstSize : chain.size);
        }
        if (takes_photo_) photograph(commands, chain.images[index]);
        if (aside != VK_NULL_HANDLE) {
            VkSemaphore copied = semaphore();
            submit(chain, other, aside, std::exchange(acquired, copied), copied);
        }
        submit(chain, queue, commands, acquired, drawn);
        const VkPresentInfoKHR present{
            VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &drawn, 1, &chain.handle, &index};
        return is_usable(vkQueuePresentKHR((words_.contains("aside") ? other : queue).handle, &present));
    }

    bool is_usable(VkResult result) {
        is_stale_ |= words_.contains("deaf") ? result < 0 : result != VK_SUCCESS;
        if (result == VK_ERROR_OUT_OF_DATE_KHR) return false;
        check(result, "show a frame");
        return true;
    }

    void print_middle_row() const {
        const auto request = xcb_get_image(connection_, XCB_IMAGE_FORMAT_Z_PIXMAP, window_, 0,
                                           static_cast<int16_t>(size_.height / 2), size_.width, 1, ~0U);
        xcb_get_image_reply_t* reply = xcb_get_image_reply(connection_, request, nullptr);
        print_row(xcb_get_image_data(reply));
        std::free(reply);
    }

    void print_row(const uint8_t* pixel) const {
        std::printf("row");
        for (uint32_t x = 0; x < size_.width; ++x, pixel += 4)
            std::printf(" %02x%02x%02x", pixel[2], pixel[1], pixel[0]);
        std::printf("\n");
    }

    std::set<std::string> words_;
    xcb_connection_t* connection_ = xcb_connect(nullptr, nullptr);
    xcb_window_t window_ = xcb_generate_id(connection_);
    VkExtent2D size_ = kFirstSize;
    VkFormat format_ = VK_FORMAT_B8G8R8A8_UNORM;
    gpu::Device device_;
    Painter painter_;
    std::optional<Scenery> scenery_;
    gpu::Buffer photo_{device_, size_t{4} * kFirstSize.width, VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkSurfaceKHR surface_ = VK_NULL_HANDLE;
    std::deque<Chain> chains_;
    uint32_t chain_count_ = 0;
    bool is_stale_ = false, takes_photo_ = false;
};

}  // namespace

int main(int count, char** arguments) try {
    Window({arguments + 2, arguments + count}).run(std::stoul(arguments[1]));
} catch (const std::exception& error) {
    std::fprintf(stderr, "test window: %s\n", error.what());
    return 1;
}
