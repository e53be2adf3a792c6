// A small game view for the backend's tests: its images, its descriptors and a context.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "core/forms.hpp"
#include "core/vulkan_spy.hpp"
#include "gpu/commands.hpp"
#include "gpu/resources.hpp"
#include "support/gpu_test.hpp"
#include "vernier/vernier.hpp"
#include "vernier/vulkan.h"

namespace vernier::tests {

namespace gpu = tools::gpu;

inline constexpr vnr_size kRenderSize{24, 16};
inline constexpr vnr_size kDisplaySize{48, 32};
inline constexpr VkImageLayout kReadOnly = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

using Bytes = std::vector<std::byte>;

vnr_vk_device_desc describe(const gpu::Device& device);
vnr_vk_image describe(const gpu::Image& image, VkImageLayout before, VkImageLayout after);
Bytes read_bytes(const gpu::Image& image, VkImageLayout layout);
// In code values, of two 8-bit pictures.
double mean_difference(const Bytes& a, const Bytes& b);

// Every texel of `image` gets the same bytes.
template <typename Texel>
void fill(const gpu::Image& image, const Texel& texel) {
    const std::vector<Texel> texels(image.byte_size() / sizeof(Texel), texel);
    image.upload(std::as_bytes(std::span(texels)), kReadOnly);
}

// Seeded noise on a wall, seen by a camera that slides sideways, so that each output depends on all earlier frames.
class View {
public:
    View(const gpu::Device& device, const vnr_device* vernier, Form form, uint32_t seed = 1);

    // Makes the context, and an output that suits it, from `desc` and `vk_desc`.
    void create();
    void create_output();
    [[nodiscard]] vnr_vk_requirements requirements() const;

    [[nodiscard]] vnr_frame frame(uint32_t index) const;
    // With the images that desc.options declare. The output is discarded before, and left in GENERAL.
    [[nodiscard]] vnr_vk_frame images(VkCommandBuffer commands) const;
    void record(VkCommandBuffer commands, uint32_t index) const;

    // Runs one frame and waits for it. `adjust` may change what frame() and images() give.
    void step(uint32_t index, const std::function<void(vnr_frame&, vnr_vk_frame&)>& adjust) const;
    // Runs frames 0 to count - 1, waiting for each, and reads the last output. Creates the context if there is none.
    Bytes run(uint32_t count = 3);
    [[nodiscard]] Bytes read_output() const { return read_bytes(*output, VK_IMAGE_LAYOUT_GENERAL); }

    vnr_context_desc desc{};
    vnr_vk_context_desc vk_desc{};
    gpu::Image color;
    gpu::Image depth;
    gpu::Image motion;
    gpu::Image scalar;  // serves as the reactive mask and as the exposure
    std::optional<gpu::Image> output;
    UniqueContext context;

private:
    const gpu::Device& device_;
    const vnr_device* vernier_;
};

// A device of its own, for a test that needs optional features.
struct FeaturedDevice {
    explicit FeaturedDevice(const VkPhysicalDeviceFeatures& features, bool float16 = false);

    gpu::Device device;
    UniqueDevice vernier;
};

// Runs for every form of every upscaler, with the library's Vulkan calls passing through a spy.
class BackendTest : public GpuTest, public testing::WithParamInterface<Form> {
protected:
    BackendTest() { create_device(describe(device_)); }

    void create_device(vnr_vk_device_desc desc);
    View make_view(uint32_t seed = 1) { return {device_, vernier_.get(), GetParam(), seed}; }

    VulkanSpy spy_{vkGetInstanceProcAddr};
    UniqueDevice vernier_;
};

// For forms that `fast` has: its two stages alone.
class FastBackendTest : public BackendTest {};

// For what the backend does alike for every upscaler: `fast` stands for them, except in a long run.
class AlikeTest : public BackendTest {};

}  // namespace vernier::tests
