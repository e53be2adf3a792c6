// A game on the drop-in's swapchain, in a window on an X server of its own.
#include <gmock/gmock.h>
#include <xcb/xcb.h>

#include "fidelityfx/game.hpp"
#include "support/x_server.hpp"

// After xcb.h, whose types it uses.
#include <vulkan/vulkan_xcb.h>

namespace vernier::tests {
namespace {

using namespace ffx;

class FfxSwapchain : public testing::Test {
protected:
    static constexpr VkFormat kFormat = VK_FORMAT_B8G8R8A8_UNORM;
    static constexpr VkImageLayout kSampled = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

    void SetUp() override {
        const xcb_screen_t* screen = xcb_setup_roots_iterator(xcb_get_setup(display_.get())).data;
        xcb_create_window(display_.get(), XCB_COPY_FROM_PARENT, window_, screen->root, 0, 0, kDisplay.width,
                          kDisplay.height, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT, screen->root_visual, 0, nullptr);
        xcb_map_window(display_.get(), window_);
        const VkXcbSurfaceCreateInfoKHR surface{VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR, nullptr, 0,
                                                display_.get(), window_};
        ASSERT_EQ(vkCreateXcbSurfaceKHR(device_.instance(), &surface, nullptr, &info_.surface), VK_SUCCESS);
        ASSERT_EQ(vkCreateSwapchainKHR(device_.handle(), &info_, nullptr, &handle_), VK_SUCCESS);
        const VkSemaphoreCreateInfo semaphore{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
        vkCreateSemaphore(device_.handle(), &semaphore, nullptr, &acquired_);
        vkCreateSemaphore(device_.handle(), &semaphore, nullptr, &drawn_);

        queue = device_.graphics_queue().handle;
        const Queue only{queue, device_.graphics_queue().family,
                         [](uint32_t count, const VkSubmitInfo* all, VkFence fence) {
                             ++submissions;
                             return vkQueueSubmit(queue, count, all, fence);
                         }};
        swapchain_.emplace(device_, CreateSwapchain{{CreateSwapchain::kType},
                                                    device_.physical_device(),
                                                    device_.handle(),
                                                    &handle_,
                                                    nullptr,
                                                    info_,
                                                    only,
                                                    only,
                                                    only,
                                                    only});
        ASSERT_EQ(swapchain_->created, Code::kOk) << testing::PrintToString(heard);
        ASSERT_EQ(ffxQuery(&swapchain_->handle, &calls_.header), Code::kOk);
        generator_.emplace(device_,
                           CreateGenerator{.display_size = kDisplay, .max_render_size = kRender, .format = 14});
        depth_.paint(flat({0.5F}));
        motion_.paint(flat({kUvPerFrame.x, kUvPerFrame.y}));
    }

    void TearDown() override {
        const WaitForPresents wait;
        EXPECT_EQ(ffxDispatch(&swapchain_->handle, &wait.header), Code::kOk);
        device_.wait_idle();
        EXPECT_THAT(heard, testing::IsEmpty());
        EXPECT_GT(submissions, time_);
        generator_.reset();
        swapchain_.reset();
        vkDestroySemaphore(device_.handle(), acquired_, nullptr);
        vkDestroySemaphore(device_.handle(), drawn_, nullptr);
        vkDestroySurfaceKHR(device_.instance(), info_.surface, nullptr);
    }

    static Painter as_bgra(const Painter& painter) {
        return [=](float u, float v) {
            const Texel rgba = painter(u, v);
            return Texel{rgba[2], rgba[1], rgba[0], rgba[3]};
        };
    }

    static void move(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
        const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                           nullptr,
                                           VK_ACCESS_MEMORY_WRITE_BIT,
                                           VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                           from,
                                           to,
                                           VK_QUEUE_FAMILY_IGNORED,
                                           VK_QUEUE_FAMILY_IGNORED,
                                           image,
                                           {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                             nullptr, 0, nullptr, 1, &barrier);
    }

    static void copy(VkCommandBuffer commands, const Resource& from, const Resource& to,
                     uint32_t width = kDisplay.width) {
        const VkImageSubresourceLayers all{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
        const VkImageCopy region{all, {}, all, {}, {width, kDisplay.height, 1}};
        constexpr VkImageLayout kRead = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
        constexpr VkImageLayout kWritten = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
        move(commands, from.image, layout_of(from), kRead);
        move(commands, to.image, width == kDisplay.width ? VK_IMAGE_LAYOUT_UNDEFINED : layout_of(to), kWritten);
        vkCmdCopyImage(commands, from.image, kRead, to.image, kWritten, 1, &region);
        move(commands, from.image, kRead, layout_of(from));
        move(commands, to.image, kWritten, layout_of(to));
    }

    // One frame, with `settings_`. `before_present` gets the image that it is in.
    void play(const Painter& painter, const std::function<void(const Resource&)>& before_present = {}) {
        std::array<VkImage, 8> images{};
        uint32_t count = images.size();
        uint32_t index = 0;
        ASSERT_EQ(calls_.get_images(device_.handle(), handle_, &count, images.data()), VK_SUCCESS);
        ASSERT_EQ(calls_.acquire(device_.handle(), handle_, UINT64_MAX, acquired_, VK_NULL_HANDLE, &index), VK_SUCCESS);
        settings_.swapchain = handle_;
        settings_.frame_id = ++time_;
        ASSERT_EQ(ffxConfigure(&generator_->handle, &settings_.header), Code::kOk);
        finished_.paint(as_bgra(painter));

        const Prepare prepare{.frame_id = time_,
                              .commands = commands_.begin(),
                              .render_size = kRender,
                              .motion_scale = {-32, -24},
                              .depth = depth_.resource(),
                              .motion = motion_.resource()};
        ASSERT_EQ(ffxDispatch(&generator_->handle, &prepare.header), Code::kOk);
        const Resource target =
            resource_of({.image = images.at(index), .format = kFormat, .size = kDisplay, .before = {kSampled}});
        copy(prepare.commands, finished_.resource(), target);
        commands_.submit({acquired_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, drawn_});
        if (before_present) {
            before_present(target);
        }
        const VkPresentInfoKHR present{VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &drawn_, 1, &handle_, &index};
        ASSERT_EQ(calls_.present(queue, &present), VK_SUCCESS) << testing::PrintToString(heard);
    }

    // The pacer takes half a second to start generating.
    void play_until_generating(const std::function<void(float time)>& play_one) {
        for (int in_a_row = 0; in_a_row < 2 && !HasFailure();) {
            ASSERT_LT(time_, 2000);
            const uint64_t before = calls_.present_count(handle_);
            play_one(static_cast<float>(time_ + 1));
            in_a_row = calls_.present_count(handle_) == before + 2 ? in_a_row + 1 : 0;
            usleep(30'000);
        }
    }

    // Blue first.
    std::vector<float> window_values() {
        const auto cookie = xcb_get_image(display_.get(), XCB_IMAGE_FORMAT_Z_PIXMAP, window_, 0, 0, kDisplay.width,
                                          kDisplay.height, UINT32_MAX);
        const std::unique_ptr<xcb_get_image_reply_t, decltype(&std::free)> reply(
            xcb_get_image_reply(display_.get(), cookie, nullptr), std::free);
        std::vector<float> values;
        for (const uint8_t byte : std::span(xcb_get_image_data(reply.get()), xcb_get_image_data_length(reply.get()))) {
            values.push_back(static_cast<float>(byte) / 255);
        }
        return values;
    }

    static inline VkQueue queue = VK_NULL_HANDLE;
    static inline uint64_t submissions = 0;

    XServer server_{"64x48x24"};
    std::unique_ptr<xcb_connection_t, decltype(&xcb_disconnect)> display_{
        xcb_connect(server_.display().c_str(), nullptr), xcb_disconnect};
    xcb_window_t window_ = xcb_generate_id(display_.get());
    tools::gpu::Device device_{
        {.on_validation_message = [](std::string_view message) { ADD_FAILURE() << message; },
         .instance_extensions = {VK_KHR_SURFACE_EXTENSION_NAME, VK_KHR_XCB_SURFACE_EXTENSION_NAME},
         .device_extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME}}};
    tools::gpu::Commands commands_{device_};
    Picture depth_{device_, VK_FORMAT_D32_SFLOAT, kRender};
    Picture motion_{device_, VK_FORMAT_R16G16_SFLOAT, kRender};
    Picture finished_{device_, kFormat, kDisplay};
    Picture other_{device_, VK_FORMAT_R8G8B8A8_UNORM, kDisplay};
    Picture generated_{device_, kFormat, kDisplay};
    Picture black_{device_, kFormat, kDisplay};
    VkSwapchainCreateInfoKHR info_{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                   .minImageCount = 3,
                                   .imageFormat = kFormat,
                                   .imageExtent = {kDisplay.width, kDisplay.height},
                                   .imageArrayLayers = 1,
                                   .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                   .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                                   .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                   .presentMode = VK_PRESENT_MODE_FIFO_KHR};
    VkSwapchainKHR handle_ = VK_NULL_HANDLE;
    VkSemaphore acquired_ = VK_NULL_HANDLE;
    VkSemaphore drawn_ = VK_NULL_HANDLE;
    std::optional<Effect> swapchain_, generator_;
    GetSwapchainFunctions calls_{};
    ConfigureGenerator settings_{};
    uint64_t time_ = 0;

public:
    static Code generate(Generate* desc, void* user) {
        return ffxDispatch(&static_cast<FfxSwapchain*>(user)->generator_->handle, &desc->header);
    }

    // Keeps a generated frame, and draws a black bar down the left of each frame as its UI.
    static Code compose(Compose* desc, void* user) {
        auto& game = *static_cast<FfxSwapchain*>(user);
        EXPECT_EQ(desc->frame_id, game.time_);
        copy(desc->commands, desc->color, desc->output);
        if (desc->generated) {
            copy(desc->commands, desc->color, game.generated_.resource());
        }
        copy(desc->commands, game.black_.resource(), desc->output, 8);
        return Code::kOk;
    }
};

TEST_F(FfxSwapchain, ShowsAFrameBetweenEachPairThroughTheGamesCallbacks) {
    const auto with_ui = [](float time) {
        return [=](float u, float v) { return std::abs(u - 0.5F) < 0.04F ? Texel{1, 0, 0, 1} : pattern(time)(u, v); };
    };
    settings_ = {.compose = compose,
                 .compose_user = this,
                 .generate = generate,
                 .generate_user = this,
                 .enabled = true,
                 .color_without_ui = other_.resource()};
    play_until_generating([&](float time) {
        other_.paint(pattern(time));
        play(with_ui(time));
    });
    const auto now = static_cast<float>(time_);
    EXPECT_LT(mean_error(generated_.values(), as_bgra(with_ui(now - 0.5F))), 0.02F);
    const Painter composed = [&](float u, float v) { return u < 0.125F ? Texel{} : with_ui(now)(u, v); };
    EXPECT_LT(mean_error(window_values(), as_bgra(composed), 0), 0.002F);

    settings_ = {};
    const uint64_t before = calls_.present_count(handle_);
    play(pattern(0));
    EXPECT_EQ(calls_.present_count(handle_), before + 1);
    EXPECT_LT(mean_error(window_values(), as_bgra(pattern(0)), 0), 0.002F);
}

TEST_F(FfxSwapchain, ComposesALayerOfUiOnANewSwapchainWhileTheGameDispatches) {
    play(pattern(0));
    calls_.destroy(device_.handle(), handle_, nullptr, swapchain_->handle);
    ASSERT_EQ(calls_.create(device_.handle(), &info_, nullptr, &handle_, swapchain_->handle), VK_SUCCESS);

    other_.paint(flat({1, 0, 0, 0.6F}));
    const SetUi ui{.ui = other_.resource()};
    ASSERT_EQ(ffxConfigure(&swapchain_->handle, &ui.header), Code::kOk);
    settings_.enabled = true;
    play_until_generating([&](float time) {
        play(pattern(time), [&](const Resource& color) {
            Generate desc{.color = color, .output_count = 1, .frame_id = time_};
            GetGenerationCommands commands{.commands = &desc.commands};
            GetGenerationOutput output{.output = desc.outputs};
            ffxQuery(&swapchain_->handle, &commands.header);
            ffxQuery(&swapchain_->handle, &output.header);
            EXPECT_NE(desc.commands, nullptr);
            EXPECT_EQ(ffxDispatch(&generator_->handle, &desc.header), Code::kOk);
        });
    });
    const Painter composed = [&](float u, float v) {
        const Texel scene = pattern(static_cast<float>(time_))(u, v);
        return Texel{0.6F + 0.4F * scene[0], 0.4F * scene[1], 0.4F * scene[2]};
    };
    EXPECT_LT(mean_error(window_values(), as_bgra(composed), 0), 0.004F);
}

}  // namespace
}  // namespace vernier::tests
