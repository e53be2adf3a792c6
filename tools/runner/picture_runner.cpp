#include "runner/picture_runner.hpp"

#include <algorithm>

#include "runner/describe.hpp"

namespace vernier::tools {
namespace {

// By Sample. Never sRGB formats: spatial upscalers are made for colour as it is encoded for the display.
constexpr std::array kFormats = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R16G16B16A16_UNORM, VK_FORMAT_R16G16B16A16_SFLOAT,
                                 VK_FORMAT_R32G32B32A32_SFLOAT};

bool is(const gpu::Image& image, VkFormat format, Size size) {
    return image.desc().format == format && Size{image.desc().width, image.desc().height} == size;
}

}  // namespace

PictureRunner::PictureRunner(const gpu::Device& device, const vnr_context_desc& desc, float sharpness)
    : device_(device),
      desc_(desc),
      sharpness_(sharpness),
      vernier_device_(create_vernier_device(device)),
      commands_(device) {}

const GpuContext& PictureRunner::prepare(const Pixels& source, Size size) {
    const Sample sample = source.sample();
    const VkFormat format = kFormats.at(static_cast<size_t>(sample));
    if (images_ && is(images_->input, format, source.size()) && is(images_->output, format, size)) {
        return contexts_.at(sample);
    }
    images_.reset();
    desc_.display_size = to_api(size);
    desc_.max_render_size = to_api(source.size());
    desc_.conventions.color = is_linear(sample) ? VNR_COLOR_HDR : VNR_COLOR_TONE_MAPPED;
    const vnr_vk_context_desc vk_desc = {.output_format = format,
                                         .queue_family_index = device_.graphics_queue().family};
    const auto [entry, is_new] = contexts_.try_emplace(sample, *vernier_device_, desc_, vk_desc);
    const GpuContext& context = entry->second;
    if (!is_new) check(vnr_vk_context_resize(context.handle.get(), &desc_, &vk_desc));

    const vnr_vk_requirements& needs = context.requirements;
    images_ = Images{{device_, {format, source.size().width, source.size().height, needs.color.usage}},
                     {device_, {format, size.width, size.height, needs.output.usage}},
                     {device_, size.area() * pixel_bytes(sample),
                      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT}};
    return context;
}

Pixels PictureRunner::run(const Pixels& source, Size size) {
    Pixels result(size, source.sample());
    const std::lock_guard lock(turn_);
    const GpuContext& context = prepare(source, size);
    const vnr_vk_state read = context.requirements.color.state;
    const VkImageLayout written = context.requirements.output.state.layout;
    const Images& images = images_.value();

    std::ranges::copy(source.bytes(), images.transfer.bytes().begin());
    VkCommandBuffer commands = commands_.begin();
    images.input.copy_from(commands, images.transfer, read.layout);
    const vnr_frame frame = {.exposure = 1, .sharpness = sharpness_};
    const vnr_vk_frame vk_frame = {.command_buffer = commands,
                                   .color = describe_image(images.input, read, read),
                                   .output = describe_image(images.output, {}, {.layout = written})};
    const vnr_result recorded = vnr_vk_record(context.handle.get(), &frame, &vk_frame);
    if (recorded == VNR_OK) images.output.copy_to(commands, images.transfer, written);
    commands_.submit();
    commands_.wait();
    check(recorded);
    std::ranges::copy(images.transfer.bytes(), result.bytes().begin());
    return result;
}

}  // namespace vernier::tools
