#include "core/api_test.hpp"

#include <cstdlib>

namespace vernier::tests {

vnr_vk_image made_up_image(uintptr_t number, VkFormat format, vnr_size size) {
    return {.image = made_up<VkImage>(~number),
            .view = made_up<VkImageView>(~number),
            .format = format,
            .size = size,
            .before = {VK_IMAGE_LAYOUT_GENERAL}};
}

ApiTest::ApiTest() {
    device_desc_ = {.get_instance_proc_addr = VulkanSpy::get_instance_proc_addr,
                    .instance = made_up<VkInstance>(1),
                    .physical_device = made_up<VkPhysicalDevice>(1),
                    .device = made_up<VkDevice>(1),
                    .callbacks = {.user = this}};
    device_desc_.callbacks.allocate = [](void* user, size_t size, size_t alignment) -> void* {
        auto& test = *static_cast<ApiTest*>(user);
        if (test.allocations_until_failure_ >= 0 && test.allocations_until_failure_-- == 0) {
            return nullptr;
        }
        ++test.allocations_;
        ++test.live_blocks_;
        return std::aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
    };
    device_desc_.callbacks.deallocate = [](void* user, void* memory) {
        --static_cast<ApiTest*>(user)->live_blocks_;
        std::free(memory);
    };
    device_desc_.callbacks.log = [](void* user, vnr_result result, const char* message) {
        static_cast<ApiTest*>(user)->log_.emplace_back(result, message);
    };
    check(create_device());

    constexpr vnr_size kRender{200, 100};
    constexpr vnr_size kDisplay{400, 200};
    desc_ = {.upscaler = vnr_upscaler_find("fast"),
             .display_size = kDisplay,
             .max_render_size = kRender,
             .conventions = {.depth = VNR_DEPTH_REVERSED}};
    frame_ = {.exposure = 1,
              .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 3, 4, 5, 1},
              .projection = {1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0.001F, -1, 0, 0, 0.1F, 0}};
    images_ = {.command_buffer = made_up<VkCommandBuffer>(1),
               .color = made_up_image(1, VK_FORMAT_B10G11R11_UFLOAT_PACK32, kRender),
               .depth = made_up_image(2, VK_FORMAT_D24_UNORM_S8_UINT, kRender),
               .output = made_up_image(3, VK_FORMAT_R16G16B16A16_SFLOAT, kDisplay)};
}

ApiTest::~ApiTest() {
    context_.reset();
    device_.reset();
    EXPECT_EQ(live_blocks_, 0);
    EXPECT_EQ(spy_.live_objects, 0);
}

void ApiTest::take(const RandomFrame& random) {
    const auto image_at = [this](const Place& place, VkFormat format) {
        vnr_vk_image image = made_up_image(++image_count_, format, place.image);
        image.offset = place.offset;
        return place.exists() ? image : vnr_vk_image{};
    };
    frame_ = random.frame;
    images_.color = image_at(random.color, VK_FORMAT_B10G11R11_UFLOAT_PACK32);
    images_.depth = image_at(random.depth, VK_FORMAT_D24_UNORM_S8_UINT);
    images_.motion = image_at(random.motion, VK_FORMAT_R16G16_SFLOAT);
    images_.reactive = image_at(random.reactive, VK_FORMAT_R8_UNORM);
    images_.exposure = image_at(random.exposure, VK_FORMAT_R32_SFLOAT);
    images_.output = image_at(random.output, VK_FORMAT_R16G16B16A16_SFLOAT);
}

testing::AssertionResult ApiTest::refused(vnr_result result, vnr_result id, std::string_view field) {
    const auto log = std::exchange(log_, {});
    const std::string message = vnr_error_message();
    if (result != id) {
        return testing::AssertionFailure() << "got " << vnr_result_name(result) << "; latest message: " << message;
    }
    if (message.find(field) == std::string::npos || !message.ends_with('.')) {
        return testing::AssertionFailure() << "not a whole sentence about " << field << ": " << message;
    }
    if (log != decltype(log_){{id, message}}) {
        return testing::AssertionFailure() << "logged " << log.size() << " times: " << message;
    }
    return testing::AssertionSuccess();
}

INSTANTIATE_TEST_SUITE_P(Every, FormTest, every_form(), testing::PrintToStringParamName());

}  // namespace vernier::tests
