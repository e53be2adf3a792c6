#include "listed_upscaler.hpp"

#include <array>

namespace example {

ListedUpscaler::ListedUpscaler(const gpu::Device& device, const vnr_context_desc& desc, const vnr_list_desc& list_desc,
                               VkFormat output_format, const ShaderCompiler& compiler) {
    vernier::check(vnr_list_context_create(&desc, &list_desc, vernier::out(context_)));
    vnr_list_resources resources{};
    vernier::check(vnr_list_context_resources(context_.get(), &resources));

    images_.resize(resources.image_count);
    buffers_.resize(resources.image_count);
    for (uint32_t number = VNR_IMAGE_OWN; number < resources.image_count; ++number) {
        const vnr_list_image& wanted = resources.images[number];
        if (wanted.buffer_bytes != 0) {
            buffers_[number] = &own_buffers_.emplace_back(create_buffer(device, wanted));
        } else {
            images_[number] = &own_images_.emplace_back(create_image(device, wanted));
        }
    }
    for (const vnr_list_pipeline& pipeline : std::span(resources.pipelines, resources.pipeline_count)) {
        pipelines_.emplace_back(device, compiler, pipeline, output_format);
    }
    constants_.emplace(device, resources.constant_bytes, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
}

void ListedUpscaler::set_image(vnr_image number, const gpu::Image& image, vnr_offset offset) {
    const std::array places{&places_.color,    &places_.depth,        &places_.motion, &places_.reactive,
                            &places_.exposure, &places_.opaque_color, &places_.output, &places_.previous_color,
                            &places_.ui,       &places_.previous_ui};
    *places.at(number) = {{image.desc().width, image.desc().height}, offset};
    images_[number] = &image;
    places_.in_place = images_[VNR_IMAGE_OUTPUT] == images_[VNR_IMAGE_COLOR];
}

void ListedUpscaler::record(VkCommandBuffer commands, const vnr_frame& frame) {
    vnr_pass_list list{};
    vernier::check(vnr_list_record(context_.get(), &frame, &places_, &list));
    std::memcpy(constants_->bytes().data(), list.constants, constants_->bytes().size());
    for (const vnr_pass& pass : std::span(list.passes, list.pass_count)) {
        pipelines_[pass.pipeline].run(commands, pass, images_, buffers_, *constants_);
    }
}

}  // namespace example
