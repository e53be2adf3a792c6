#include "runner/upscale_runner.hpp"

#include <algorithm>

namespace vernier::tools {

UpscaleRunner::UpscaleRunner(const gpu::Device& device, const vnr_context_desc& desc, VkFormat output_format)
    : vernier_device_(create_vernier_device(device)),
      context_(*vernier_device_, desc,
               {.output_format = output_format, .queue_family_index = device.graphics_queue().family}),
      inputs_(device, context_.requirements),
      output_(device, context_.requirements, desc),
      read_back_(device, output_.size().area() * 4 * sizeof(Half), VK_BUFFER_USAGE_TRANSFER_DST_BIT),
      commands_(device) {}

ColorImage UpscaleRunner::run(const vnr_frame& frame, const FrameImages& images,
                              const std::function<void(vnr_vk_frame&)>& edit) {
    VkCommandBuffer commands = commands_.begin();
    inputs_.upload(commands, images);
    vnr_vk_frame vk_frame = inputs_.frame(commands, output_.describe());
    if (edit) edit(vk_frame);
    const bool own_output = vk_frame.output.image == output_.describe().image;
    const vnr_result recorded = vnr_vk_record(context_.handle.get(), &frame, &vk_frame);
    if (recorded == VNR_OK && own_output) output_.copy_to(commands, read_back_);
    commands_.submit();  // Also after a refusal, so that the command buffer is not left recording.

    ColorImage result(own_output ? output_.size() : Size{});
    commands_.wait();
    check(recorded);
    std::ranges::copy(read_back_.bytes().first(result.bytes().size()), result.bytes().begin());
    return result;
}

vnr_form UpscaleRunner::form() const {
    vnr_form form{};
    check(vnr_context_form(context_.handle.get(), &form));
    return form;
}

}  // namespace vernier::tools
