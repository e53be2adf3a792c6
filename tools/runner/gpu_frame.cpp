#include "runner/gpu_frame.hpp"

#include <algorithm>

namespace vernier::tools {

vnr_vk_image describe_image(const gpu::Image& image, const vnr_vk_state& before, const vnr_vk_state& after) {
    return {.image = image.handle(),
            .view = image.view(),
            .format = image.desc().format,
            .size = {image.desc().width, image.desc().height},
            .before = before,
            .after = after};
}

UniqueDevice create_vernier_device(const gpu::Device& device) {
    const vnr_vk_device_desc desc = {.get_instance_proc_addr = vkGetInstanceProcAddr,
                                     .instance = device.instance(),
                                     .physical_device = device.physical_device(),
                                     .device = device.handle(),
                                     .debug_utils = device.has_debug_utils(),
                                     .shader_float16 = device.has_shader_float16()};
    UniqueDevice created;
    check(vnr_vk_device_create(&desc, out(created)));
    return created;
}

GpuContext::GpuContext(const vnr_device& device, const vnr_context_desc& desc, const vnr_vk_context_desc& vk_desc) {
    check(vnr_vk_context_requirements(&device, &desc, &vk_desc, &requirements));
    check(vnr_vk_context_create(&device, &desc, &vk_desc, out(handle)));
}

GpuInputs::GpuInputs(const gpu::Device& device, const vnr_vk_requirements& requirements)
    : device_(device),
      color_{VK_FORMAT_R16G16B16A16_SFLOAT, requirements.color},
      depth_{VK_FORMAT_R32_SFLOAT, requirements.depth},
      motion_{VK_FORMAT_R16G16_SFLOAT, requirements.motion},
      reactive_{VK_FORMAT_R16_SFLOAT, requirements.reactive} {}

void GpuInputs::upload(VkCommandBuffer commands, const FrameImages& images) {
    upload(commands, color_, images.color.size(), images.color.bytes());
    upload(commands, depth_, images.depth.size(), images.depth.bytes());
    upload(commands, motion_, images.motion.size(), images.motion.bytes());
    upload(commands, reactive_, images.reactive.size(), images.reactive.bytes());
}

void GpuInputs::upload(VkCommandBuffer commands, Input& input, Size size, std::span<const std::byte> texels) {
    if (texels.empty() || input.use.usage == 0) {
        input.image.reset();
        return;
    }
    if (!input.image || Size{input.image->desc().width, input.image->desc().height} != size) {
        input.image.emplace(device_, gpu::ImageDesc{input.format, size.width, size.height, input.use.usage});
        input.staging.emplace(device_, texels.size(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    }
    std::ranges::copy(texels, input.staging->bytes().begin());
    input.image->copy_from(commands, *input.staging, input.use.state.layout);
}

vnr_vk_image GpuInputs::describe(const Input& input) {
    return input.image ? describe_image(*input.image, input.use.state, input.use.state) : vnr_vk_image{};
}

vnr_vk_frame GpuInputs::frame(VkCommandBuffer commands, const vnr_vk_image& output) const {
    return {.command_buffer = commands,
            .color = describe(color_),
            .depth = describe(depth_),
            .motion = describe(motion_),
            .reactive = describe(reactive_),
            .output = output};
}

GpuOutput::GpuOutput(const gpu::Device& device, const vnr_vk_requirements& requirements, const vnr_context_desc& desc)
    : image_(device, {VK_FORMAT_R16G16B16A16_SFLOAT, desc.display_size.width, desc.display_size.height,
                      requirements.output.usage}),
      layout_(requirements.output.state.layout) {
    if (desc.options.alpha == VNR_ALPHA_UNTOUCHED) {
        image_.upload(ColorImage(size(), 1.0F).bytes(), layout_);
        layout_before_ = layout_;
    }
}

vnr_vk_image GpuOutput::describe() const {
    return describe_image(image_, {.layout = layout_before_}, {.layout = layout_});
}

void GpuOutput::copy_to(VkCommandBuffer commands, const gpu::Buffer& destination) const {
    image_.copy_to(commands, destination, layout_);
}

}  // namespace vernier::tools
