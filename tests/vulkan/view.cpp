#include "vulkan/view.hpp"

#include <algorithm>
#include <random>

#include "support/long_runs.hpp"

namespace vernier::tests {

vnr_vk_device_desc describe(const gpu::Device& device) {
    return {.get_instance_proc_addr = vkGetInstanceProcAddr,
            .instance = device.instance(),
            .physical_device = device.physical_device(),
            .device = device.handle(),
            .debug_utils = device.has_debug_utils()};
}

vnr_vk_image describe(const gpu::Image& image, VkImageLayout before, VkImageLayout after) {
    return {.image = image.handle(),
            .view = image.view(),
            .format = image.desc().format,
            .size = {image.desc().width, image.desc().height},
            .before = {before},
            .after = {after}};
}

Bytes read_bytes(const gpu::Image& image, VkImageLayout layout) { return image.read_back_as<std::byte>(layout); }

double mean_difference(const Bytes& a, const Bytes& b) {
    double sum = 0;
    for (size_t index = 0; index < a.size(); ++index) {
        sum += std::abs(std::to_integer<int>(a[index]) - std::to_integer<int>(b.at(index)));
    }
    return sum / static_cast<double>(a.size());
}

View::View(const gpu::Device& device, const vnr_device* vernier, Form form, uint32_t seed)
    : desc{.upscaler = form.upscaler,
           .display_size = kDisplaySize,
           .max_render_size = kRenderSize,
           .conventions = {.depth = VNR_DEPTH_REVERSED_INFINITE},
           .options = {.stage = form.stage}},
      color(device, {VK_FORMAT_R8G8B8A8_UNORM, kRenderSize.width, kRenderSize.height,
                     VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}),
      depth(device, {VK_FORMAT_R32_SFLOAT, kRenderSize.width, kRenderSize.height}),
      motion(device, {VK_FORMAT_R16G16_SFLOAT, kRenderSize.width, kRenderSize.height}),
      scalar(device, {VK_FORMAT_R16_SFLOAT, kRenderSize.width, kRenderSize.height}),
      device_(device),
      vernier_(vernier) {
    std::mt19937 random(seed);
    std::vector<uint32_t> noise(kRenderSize.width * kRenderSize.height);
    std::generate(noise.begin(), noise.end(), [&] { return static_cast<uint32_t>(random()); });
    color.upload(std::as_bytes(std::span(noise)), kReadOnly);
    fill(depth, 0.2F);  // exact in 16 and in 24 bits
    fill(motion, uint32_t{0});
    constexpr uint16_t kOneHalf = 0x3800;
    fill(scalar, kOneHalf);
}

vnr_vk_requirements View::requirements() const {
    vnr_vk_requirements needs{};
    check(vnr_vk_context_requirements(vernier_, &desc, &vk_desc, &needs));
    return needs;
}

void View::create() {
    check(vnr_vk_context_create(vernier_, &desc, &vk_desc, out(context)));
    create_output();
}

void View::create_output() {
    const VkFormat format =
        vk_desc.output_format == VK_FORMAT_UNDEFINED ? VK_FORMAT_R16G16B16A16_SFLOAT : vk_desc.output_format;
    output.emplace(device_, gpu::ImageDesc{format, desc.display_size.width, desc.display_size.height,
                                           requirements().output.usage});
}

vnr_frame View::frame(uint32_t index) const {
    const float slide = 0.01F * static_cast<float>(index);
    // Not the upscaler's own pattern, which is zero for one that is not temporal.
    const float jitter = 0.2F * static_cast<float>(index % 5) - 0.4F;
    return {.jitter = {jitter, -jitter / 2},
            .exposure = 1,
            .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -slide, 0, 0, 1},
            .projection = {1, 0, 0, 0, 0, 1.5F, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0}};
}

vnr_vk_frame View::images(VkCommandBuffer commands) const {
    const auto input = [](const gpu::Image& image, bool declared = true) {
        return declared ? describe(image, kReadOnly, kReadOnly) : vnr_vk_image{};
    };
    return {.command_buffer = commands,
            .color = input(color),
            .depth = input(depth),
            .motion = input(motion, desc.options.motion != VNR_MOTION_CAMERA),
            .reactive = input(scalar, desc.options.reactive_mask),
            .exposure = input(scalar, desc.options.exposure_image),
            .output = describe(*output, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL)};
}

void View::record(VkCommandBuffer commands, uint32_t index) const {
    const vnr_frame parameters = frame(index);
    const vnr_vk_frame vk_frame = images(commands);
    check(vnr_vk_record(context.get(), &parameters, &vk_frame));
}

void View::step(uint32_t index, const std::function<void(vnr_frame&, vnr_vk_frame&)>& adjust) const {
    gpu::run_once(device_, [&](VkCommandBuffer commands) {
        vnr_frame parameters = frame(index);
        vnr_vk_frame vk_frame = images(commands);
        adjust(parameters, vk_frame);
        check(vnr_vk_record(context.get(), &parameters, &vk_frame));
    });
}

Bytes View::run(uint32_t count) {
    if (!context) {
        create();
    }
    for (uint32_t index = 0; index < count; ++index) {
        gpu::run_once(device_, [&](VkCommandBuffer commands) { record(commands, index); });
    }
    return read_output();
}

FeaturedDevice::FeaturedDevice(const VkPhysicalDeviceFeatures& features, bool float16)
    : device({.features = features,
              .prefer_shader_float16 = float16,
              .on_validation_message = [](std::string_view message) { ADD_FAILURE() << message; }}) {
    vnr_vk_device_desc desc = describe(device);
    desc.enabled_features = &features;
    desc.shader_float16 = device.has_shader_float16();
    check(vnr_vk_device_create(&desc, out(vernier)));
}

void BackendTest::create_device(vnr_vk_device_desc desc) {
    desc.get_instance_proc_addr = VulkanSpy::get_instance_proc_addr;
    check(vnr_vk_device_create(&desc, out(vernier_)));
}

INSTANTIATE_TEST_SUITE_P(Every, BackendTest, every_form(), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, AlikeTest, is_long_run() ? every_form() : both_stages_of("fast"),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Both, FastBackendTest, both_stages_of("fast"), testing::PrintToStringParamName());

}  // namespace vernier::tests
