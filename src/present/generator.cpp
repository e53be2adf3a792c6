#include "present/generator.hpp"

namespace vernier::present {
namespace {

vnr_frame numbered(vnr_frame frame, uint64_t number) {
    frame.frame_number = number;
    frame.completed_frame = number - std::min<uint64_t>(number, kHeldFrames);
    return frame;
}

// Finished frames are exposed already, and have the swapchain's size.
vnr_frame for_interpolation(vnr_frame frame) {
    frame.display_size = {};
    frame.exposure = frame.pre_exposure = frame.sharpness = 0;
    frame.options = nullptr;
    frame.debug_view = VNR_DEBUG_VIEW_NONE;
    frame.same_frames = false;
    return frame;
}

// Whether they are read depends on the pacer, so no change of layout may depend on it.
void check_stays(const vnr_vk_image& image, const std::string& name) {
    if (image.after.layout != VK_IMAGE_LAYOUT_UNDEFINED && image.after.layout != image.before.layout) {
        throw Failure(VNR_ERROR_LAYOUT,
                      name + ".after.layout differs from before.layout; the presenter leaves it as it finds it.");
    }
}

// With VNR_UI_FOUND, a frame that has none may give one image as both.
bool has_ui(const vnr_presenter_frame& frame) {
    return frame.ui.image != VK_NULL_HANDLE &&
           (frame.ui.image != frame.color.image || frame.ui.array_layer != frame.color.array_layer);
}

}  // namespace

Generator::Generator(const Gpu& gpu, const vnr_device& device, const vnr_context_desc& desc)
    : gpu_(gpu),
      device_(device),
      desc_{.display_size = {1, 1},
            .conventions = desc.conventions,
            .options = {.stage = VNR_STAGE_COMPUTE, .motion = desc.options.motion},
            .frames_in_flight = kHeldFrames,
            .interpolation = desc.interpolation,
            .ui = desc.ui} {
    if (desc.interpolation == VNR_INTERPOLATION_NONE) {
        throw Failure(VNR_ERROR_VALUE, "context->interpolation is VNR_INTERPOLATION_NONE; choose a method.");
    }
    const vnr_vk_context_desc vk_desc{.queue_family_index = gpu.game_queue.family_index};
    vnr_vk_requirements unused{};
    must(vnr_vk_context_requirements(&device, &desc_, &vk_desc, &unused));
}

void Generator::drop_pictures() {
    slots_ = {};
    composer_has_frame_ = false;
    analysed_frame_ = 0;
}

void Generator::resize(const vnr_presenter_swapchain& swapchain) {
    const Formats formats = formats_for(swapchain.format);
    vnr_context_desc desc = desc_;
    desc.display_size = swapchain.size;
    desc.max_render_size = swapchain.max_render_size;
    desc.conventions.color = formats.plain == VK_FORMAT_R16G16B16A16_SFLOAT ? VNR_COLOR_HDR : VNR_COLOR_TONE_MAPPED;
    const vnr_vk_context_desc vk_desc{.output_format = formats.plain,
                                      .queue_family_index = gpu_.game_queue.family_index};
    vnr_vk_requirements unused{};
    must(vnr_vk_context_requirements(&device_, &desc, &vk_desc, &unused));

    drop_pictures();
    if (formats.plain != formats_.plain) {
        interpolator_.reset();
        composer_.reset();
    }
    formats_ = formats;
    desc_ = desc;
    if (interpolator_) {
        fit(interpolator_, desc_.interpolation);
    }
    if (desc_.ui == VNR_UI_IMAGE) {
        fit(composer_, VNR_INTERPOLATION_COLOR);
    }
    for (Slot& slot : slots_) {
        slot.color = make_picture(Picture::Use::kInput);
        if (desc_.ui == VNR_UI_FOUND) {
            slot.ui = make_picture(Picture::Use::kInput);
        } else if (desc_.ui == VNR_UI_IMAGE) {
            slot.ui = std::make_unique<Picture>(gpu_, desc_.display_size, formats_.ui, formats_.plain_ui,
                                                Picture::Use::kInput);
        }
        slot.finished = make_picture(Picture::Use::kOutput);
    }
}

void Generator::prepare(uint32_t multiplier) {
    if (multiplier > 1 && !interpolator_) {
        fit(interpolator_, desc_.interpolation);
    }
    for (Slot& slot : slots_) {
        while (slot.generated.size() + 1 < multiplier) {
            slot.generated.push_back(make_picture(Picture::Use::kOutput));
        }
    }
}

std::unique_ptr<Picture> Generator::make_picture(Picture::Use use) const {
    return std::make_unique<Picture>(gpu_, desc_.display_size, formats_.shown, formats_.plain, use);
}

// Creates the context, or keeps its pipelines.
void Generator::fit(UniqueContext& context, vnr_interpolation interpolation) const {
    vnr_context_desc desc = desc_;
    desc.interpolation = interpolation;
    desc.options.motion = interpolation == VNR_INTERPOLATION_COLOR ? VNR_MOTION_CAMERA : desc.options.motion;
    const vnr_vk_context_desc vk_desc{.output_format = formats_.plain,
                                      .queue_family_index = gpu_.game_queue.family_index};
    must(context ? vnr_vk_context_resize(context.get(), &desc, &vk_desc)
                 : vnr_vk_context_create(&device_, &desc, &vk_desc, out(context)));
}

void Generator::check_picture(const vnr_vk_image& image, const Picture& copy, const std::string& name) const {
    if (image.size.width == 0 || image.size.height == 0) {
        throw Failure(VNR_ERROR_SIZE, name + ".size is zero.");
    }
    if (image.offset.x != 0 || image.offset.y != 0) {
        throw Failure(VNR_ERROR_RECTANGLE, name + ".offset is not zero; the presenter shows whole images.");
    }
    if (image.before.layout == VK_IMAGE_LAYOUT_UNDEFINED) {
        throw Failure(VNR_ERROR_LAYOUT, name + ".before.layout is UNDEFINED, which would discard the image.");
    }
    if (image.format == VK_FORMAT_UNDEFINED) {
        throw Failure(VNR_ERROR_FORMAT, name + ".format is missing.");
    }
    if (copy.needs_blit(image) && !gpu_.can_blit()) {
        throw Failure(VNR_ERROR_UNSUPPORTED,
                      name + " differs from the swapchain in format or size, and game_queue cannot blit.");
    }
}

void Generator::check(const vnr_presenter_frame& frame) const {
    require(frame.color.image, "color.image");
    check_picture(frame.color, *slots_[0].color, "color");
    if (has_ui(frame)) {
        if (desc_.ui == VNR_UI_NONE) {
            throw Failure(VNR_ERROR_UNUSED_IMAGE, "ui was given, but context->ui is VNR_UI_NONE.");
        }
        check_picture(frame.ui, *slots_[0].ui, "ui");
    }
    check_stays(frame.depth, "depth");
    check_stays(frame.motion, "motion");
}

Batch Generator::record(VkCommandBuffer commands, uint64_t number, const vnr_presenter_frame& frame,
                        uint32_t multiplier, std::optional<Failure>& refusal) {
    const Slot& slot = slots_[number % kHeldFrames];
    const bool generates = frame.frame != nullptr && multiplier > 1;
    const bool composes = desc_.ui == VNR_UI_IMAGE && has_ui(frame);
    const vnr_vk_image& as_given = desc_.ui == VNR_UI_FOUND && has_ui(frame) ? frame.ui : frame.color;
    const std::array both{&frame.color, &frame.ui};
    const std::span copied = std::span(both).first(has_ui(frame) ? 2 : 1);

    for (const vnr_vk_image* image : copied) {
        gpu_.transition(commands, *image, image->before.layout, kCopied);
    }
    if (generates || composes || slot.finished->needs_blit(as_given)) {
        take_inputs(commands, slot, frame);
        finish_real(commands, number, composes);
    } else {
        slot.finished->take(commands, as_given);
    }
    for (const vnr_vk_image* image : copied) {
        const bool moves = image->after.layout != VK_IMAGE_LAYOUT_UNDEFINED;
        gpu_.transition(commands, *image, kCopied, (moves ? image->after : image->before).layout);
    }

    Batch batch{.real = slot.finished.get()};
    if (generates) {
        refusal = failure_of([&] { generate(commands, number, frame, multiplier, batch); });
    }
    for (uint32_t index = 0; index <= batch.generated_count; ++index) {
        Picture& picture = index < batch.generated_count ? *batch.generated[index] : *batch.real;
        if (frame.draw != nullptr) {
            const vnr_presenter_canvas canvas{commands, picture.plain().image, picture.shown_view(),
                                              batch.moment_of(index)};
            picture.move_to(commands, VK_IMAGE_LAYOUT_GENERAL);
            frame.draw(frame.draw_user, &canvas);
        }
        picture.move_to(commands, kCopied);
    }
    gpu_.barrier(commands);
    return batch;
}

void Generator::take_inputs(VkCommandBuffer commands, const Slot& slot, const vnr_presenter_frame& frame) const {
    slot.color->take(commands, frame.color);
    if (has_ui(frame)) {
        slot.ui->take(commands, frame.ui);
    } else if (desc_.ui == VNR_UI_IMAGE) {
        slot.ui->clear(commands);
    } else if (desc_.ui == VNR_UI_FOUND) {
        slot.ui->take(commands, *slot.color);
    }
}

// Leaves the inputs ready to be sampled.
void Generator::finish_real(VkCommandBuffer commands, uint64_t number, bool composes) {
    const Slot& slot = slots_[number % kHeldFrames];
    if (!composes) {
        slot.finished->take(commands, desc_.ui == VNR_UI_FOUND ? *slot.ui : *slot.color);
    }
    slot.color->move_to(commands, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    if (slot.ui) {
        slot.ui->move_to(commands, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    }
    if (composes) {
        slot.finished->discard(commands, VK_IMAGE_LAYOUT_GENERAL);
        // A further moment analyses nothing, and moment 1 is whatever `color` it is given.
        const vnr_frame described = numbered({.moment = 1, .same_frames = composer_has_frame_}, number);
        const vnr_vk_frame images{.command_buffer = commands,
                                  .color = slot.color->plain(),
                                  .output = slot.finished->plain(),
                                  .ui = slot.ui->plain()};
        must(vnr_vk_record(composer_.get(), &described, &images));
        composer_has_frame_ = true;
    }
}

// A frame that does not follow the last one analysed is only analysed: what it would generate is a real frame.
void Generator::generate(VkCommandBuffer commands, uint64_t number, const vnr_presenter_frame& frame,
                         uint32_t multiplier, Batch& batch) {
    const Slot& slot = slots_[number % kHeldFrames];
    const Slot& previous = slots_[(number - 1) % kHeldFrames];
    vnr_frame described = numbered(for_interpolation(*frame.frame), number);
    described.reset |= analysed_frame_ == 0 || analysed_frame_ + 1 != number;
    const Batch wanted{.generated_count = described.reset ? 0 : multiplier - 1};

    vnr_vk_frame images{.command_buffer = commands, .color = slot.color->plain()};
    if (desc_.interpolation != VNR_INTERPOLATION_COLOR) {
        images.depth = frame.depth;
        images.motion = frame.motion;
    }
    if (slot.ui) {
        images.ui = slot.ui->plain();
    }
    if (!described.reset) {
        images.previous_color = previous.color->plain();
        images.previous_ui = desc_.ui == VNR_UI_FOUND ? previous.ui->plain() : vnr_vk_image{};
    }
    for (uint32_t index = 0; index < std::max(wanted.generated_count, 1U); ++index) {
        batch.generated[index] = slot.generated[index].get();
        slot.generated[index]->discard(commands, VK_IMAGE_LAYOUT_GENERAL);
        images.output = slot.generated[index]->plain();
        described.moment = wanted.moment_of(index);
        must(vnr_vk_record(interpolator_.get(), &described, &images));
        described.same_frames = true;
        images.depth = images.motion = {};
    }
    batch.generated_count = wanted.generated_count;
    analysed_frame_ = number;
}

uint64_t Generator::memory_bytes() const {
    uint64_t bytes = 0;
    const auto add = [&](const std::unique_ptr<Picture>& picture) { bytes += picture ? picture->bytes() : 0; };
    for (const Slot& slot : slots_) {
        add(slot.color);
        add(slot.ui);
        add(slot.finished);
        std::for_each(slot.generated.begin(), slot.generated.end(), add);
    }
    for (const vnr_context* context : {interpolator_.get(), composer_.get()}) {
        vnr_memory memory{};
        bytes += context != nullptr && vnr_context_memory(context, &memory) == VNR_OK ? memory.total_bytes : 0;
    }
    return bytes;
}

}  // namespace vernier::present
