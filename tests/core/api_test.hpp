// The public API on a made-up Vulkan device, with descriptors and a frame that are valid until a test spoils them.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "core/forms.hpp"
#include "core/random_host.hpp"
#include "core/vulkan_spy.hpp"

namespace vernier::tests {

template <typename Handle>
Handle made_up(uintptr_t number) {
    return reinterpret_cast<Handle>(number);
}

vnr_vk_image made_up_image(uintptr_t number, VkFormat format, vnr_size size);

class ApiTest : public testing::Test {
protected:
    ApiTest();
    ~ApiTest() override;

    vnr_result create_device() { return vnr_vk_device_create(&device_desc_, out(device_)); }
    vnr_result create() { return vnr_vk_context_create(device_.get(), &desc_, &vk_desc_, out(context_)); }
    vnr_result resize() { return vnr_vk_context_resize(context_.get(), &desc_, &vk_desc_); }
    vnr_result record() { return vnr_vk_record(context_.get(), &frame_, &images_); }

    // Sets frame_ and images_, to images and views that no earlier frame had.
    void take(const RandomFrame& random);

    // The result is `id`, and the message names `field` and was logged once.
    testing::AssertionResult refused(vnr_result result, vnr_result id, std::string_view field);

    VulkanSpy spy_;
    std::vector<std::pair<vnr_result, std::string>> log_;
    int live_blocks_ = 0;
    int allocations_ = 0;
    int allocations_until_failure_ = -1;  // negative for none

    vnr_vk_device_desc device_desc_{};
    vnr_context_desc desc_{};
    vnr_vk_context_desc vk_desc_{};
    vnr_frame frame_{};
    vnr_vk_frame images_{};
    UniqueDevice device_;
    UniqueContext context_;

private:
    uintptr_t image_count_ = 100;  // past those that tests make up themselves
};

// The same for each form of each upscaler.
class FormTest : public ApiTest, public testing::WithParamInterface<Form> {
protected:
    FormTest() {
        desc_.upscaler = GetParam().upscaler;
        desc_.options.stage = GetParam().stage;
    }

    // The constants of most upscalers end in padding, which holds anything.
    std::string take_transcript() { return spy_.take_transcript(desc_.upscaler == vnr_upscaler_find("fast")); }
};

}  // namespace vernier::tests
