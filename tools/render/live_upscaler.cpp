#include "render/live_upscaler.hpp"

#include "gpu/commands.hpp"
#include "runner/describe.hpp"

namespace vernier::tools::render {

vnr_vk_image at_rest(const gpu::Image* image) {
    if (image == nullptr) return {};
    return {.image = image->handle(),
            .view = image->view(),
            .format = image->desc().format,
            .size = {image->desc().width, image->desc().height},
            .before = {kRestingLayout}};
}

vnr_vk_device_desc describe_device(const gpu::Device& device) {
    return {.get_instance_proc_addr = vkGetInstanceProcAddr,
            .instance = device.instance(),
            .physical_device = device.physical_device(),
            .device = device.handle(),
            .callbacks = printing_warnings(),
            .debug_utils = device.has_debug_utils(),
            .shader_float16 = device.has_shader_float16(),
            .cooperative_matrix = device.has_cooperative_matrix(),
            .integer_dot_product = device.has_integer_dot_product()};
}

UniqueDevice lend_to_vernier(const gpu::Device& device) {
    const vnr_vk_device_desc desc = describe_device(device);
    UniqueDevice lent;
    check(vnr_vk_device_create(&desc, out(lent)));
    return lent;
}

gpu::Image make_output(const gpu::Device& device, Size display_size) {
    gpu::Image image(device,
                     {VK_FORMAT_R16G16B16A16_SFLOAT, display_size.width, display_size.height,
                      VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT});
    gpu::run_once(device, [&](VkCommandBuffer commands) { clear_to_black(commands, image); });
    return image;
}

vnr_vk_frame describe_images(VkCommandBuffer commands, const vnr_options& options, const LiveFrame& images,
                             const gpu::Image& output) {
    return {.command_buffer = commands,
            .color = at_rest(images.color),
            .depth = at_rest(images.depth),
            .motion = at_rest(options.motion != VNR_MOTION_CAMERA ? images.motion : nullptr),
            .reactive = at_rest(options.reactive_mask ? images.reactive : nullptr),
            .output = at_rest(&output)};
}

LiveUpscaler::LiveUpscaler(const gpu::Device& device, const vnr_device& vernier, const vnr_context_desc& desc)
    : vk_desc_{.queue_family_index = device.graphics_queue().family}, options_(desc.options) {
    check(vnr_vk_context_create(&vernier, &desc, &vk_desc_, out(context_)));
}

void LiveUpscaler::resize(const vnr_context_desc& desc) const {
    check(vnr_vk_context_resize(context(), &desc, &vk_desc_));
}

void LiveUpscaler::record(VkCommandBuffer commands, const vnr_frame& frame, const LiveFrame& images,
                          const gpu::Image& output) const {
    const vnr_vk_frame vk_frame = describe_images(commands, options_, images, output);
    check(vnr_vk_record(context(), &frame, &vk_frame));
}

}  // namespace vernier::tools::render
