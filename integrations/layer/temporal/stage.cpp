#include "layer/temporal/stage.hpp"

#include <fmt/core.h>

#include <utility>

#include "layer/log.hpp"
#include "layer/profile/formats.hpp"
#include "layer/settings.hpp"
#include "vernier/dump.h"

namespace vernier::layer {
namespace {

// A frame's slot is known to be free only when the game resets its command buffer, and some games have many.
constexpr uint32_t kStageFramesInFlight = 32;

bool has_trait(VkFormat format, TargetFormat::Trait trait) {
    const TargetFormat* known = find_target_format(format);
    return known != nullptr && known->has(trait);
}

VkFormat output_format_for(VkFormat format) {
    return has_trait(format, TargetFormat::kWide) ? VK_FORMAT_R32G32B32A32_SFLOAT : VK_FORMAT_R16G16B16A16_SFLOAT;
}

VkExtent2D extent_from(std::array<uint32_t, 2> size) { return {size[0], size[1]}; }
vnr_size size_from(VkExtent2D size) { return {size.width, size.height}; }

}  // namespace

StageInputs::StageInputs(const Device& device, VkExtent2D size)
    : nearness(device, VK_FORMAT_R32_SFLOAT, size, VK_IMAGE_USAGE_STORAGE_BIT),
      motion(device, VK_FORMAT_R16G16_SFLOAT, size, VK_IMAGE_USAGE_STORAGE_BIT) {}

Stage::Shape::Shape(const UpscaleJob& job, uint32_t family)
    : color_size{job.color.view.size().width, job.color.view.size().height},
      destination_size{job.destination.view.size().width, job.destination.view.size().height},
      color_format(job.color.view.image->format),
      destination_format(job.destination.view.image->format),
      queue_family(family) {}

void Stage::check_job(const Device& device, const Profile& profile, const UpscaleJob& job) {
    const auto require_input = [&](const ImageInUse& image, const char* key) {
        require_use(device, image, VK_IMAGE_USAGE_SAMPLED_BIT, key);
        const VkExtent2D held = within(job.scene, image.view.size()).extent;
        if (held.width != job.scene.extent.width || held.height != job.scene.extent.height) {
            throw std::runtime_error(std::string(key) + " is smaller than the scene");
        }
    };
    require_input(job.depth, "scene.depth");
    require_input(job.color, "scene.color");
    if (profile.motion.velocity) require_input(job.velocity, "motion.velocity");
    require_use(device, job.destination, VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                profile.upscale.replace ? "the target of upscale.at" : "scene.color");
    if (profile.motion.velocity && job.velocity.view.image == job.color.view.image) {
        throw std::runtime_error("motion.velocity and scene.color match the same image");
    }
}

Stage::Stage(Device& device, const Profile& profile, const Shape& its_shape)
    : shape(its_shape),
      device_(device),
      profile_(profile),
      render_size_(within({{}, extent_from(shape.color_size)}, extent_from(shape.destination_size)).extent),
      keeps_alpha_(has_trait(shape.destination_format, TargetFormat::kAlpha)),
      output_(device, output_format_for(shape.destination_format), extent_from(shape.destination_size),
              VK_IMAGE_USAGE_STORAGE_BIT),
      mask_(device, VK_FORMAT_R16_SFLOAT, profile.reactive.from ? render_size_ : VkExtent2D{1, 1},
            VK_IMAGE_USAGE_STORAGE_BIT),
      passes_(device, output_.described().format) {
    if (profile.scale.is_on())
        result_.emplace(device, output_.described().format, extent_from(shape.destination_size),
                        VK_IMAGE_USAGE_STORAGE_BIT);
    const bool generates_late = settings().frame_multiplier > 1 && profile.frame.shown_late;
    while (inputs_.size() < (generates_late ? 2U : 1U))
        inputs_.push_back(std::make_unique<StageInputs>(device, render_size_));

    const bool hdr = profile.scene.hdr.value_or(has_trait(shape.color_format, TargetFormat::kFloat));
    vnr_context_desc desc{
        .display_size = output_.described().size,
        .max_render_size = size_from(render_size_),
        .conventions = {.color = hdr ? VNR_COLOR_HDR : VNR_COLOR_TONE_MAPPED, .depth = VNR_DEPTH_REVERSED},
        .options = {.stage = VNR_STAGE_COMPUTE},
        .frames_in_flight = kStageFramesInFlight};
    vnr_vk_context_desc vk_desc{.output_format = mask_.described().format, .queue_family_index = shape.queue_family};
    if (profile.reactive.from) {
        opaque_.emplace(device, VK_FORMAT_R16G16B16A16_SFLOAT, extent_from(shape.color_size));
        check(vnr_vk_reactive_mask_create(device.library(), &desc, &vk_desc, out(masker_)));
    }
    desc.options.motion = VNR_MOTION_IMAGE;
    const bool follows_objects = !profile.objects.draws.empty() && device.patch_vertex_shader != nullptr;
    desc.conventions.motion_lacks_objects = !profile.motion.velocity && !follows_objects;
    desc.options.reactive_mask = profile.reactive.from.has_value();
    desc.options.sharpen = profile.upscale.sharpness > 0;
    desc.timers = profile.upscale.times;
    desc.debug_views = profile.upscale.debug_view != VNR_DEBUG_VIEW_NONE;
    vk_desc.output_format = output_.described().format;
    upscaler_.create(device, profile, desc, vk_desc);
#ifdef VNR_LAYER_DUMPS
    if (vnr_dump_watch(upscaler_.get(), nullptr) != VNR_OK) log_once(vnr_error_message());
#endif
}

uint64_t Stage::completed() const {
    const uint64_t before_live = live_.empty() ? recorded_ : *live_.begin() - 1;
    return std::min(std::max(finished_, before_live), replayable_.empty() ? recorded_ : *replayable_.begin() - 1);
}

bool Stage::is_stuck() {
    const std::scoped_lock lock(mutex_);
    return recorded_ - completed() >= kStageFramesInFlight || upscaler_.has_failed();
}

// In the image's own format, as blits use that. A view may outlive its image, as long as nothing uses it.
std::shared_ptr<const OwnedView> Stage::sampled_view(const ImageView& view) {
    constexpr size_t kMostViews = 12;  // three for each of a game's frames in flight
    const ViewKey key{view.image->id, view.level, view.layer};
    if (const auto known = views_.find(key); known != views_.end()) return known->second;
    if (views_.size() == kMostViews) views_.erase(views_.begin());  // that of the oldest image
    auto made = std::make_shared<OwnedView>(device_, view.image->handle, view.image->format, VK_IMAGE_USAGE_SAMPLED_BIT,
                                            view.level, view.layer);
    return views_[key] = std::move(made);
}

std::shared_ptr<Stage::Upscale> Stage::record(const CommandBuffer& commands, const UpscaleJob& job) {
    const auto upscale = std::make_shared<Upscale>();  // which takes the lock as it ends
    upscale->stage = shared_from_this();
    upscale->job = job;
    upscale->is_submitted_once_ = (commands.usage & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT) != 0;

    const std::scoped_lock lock(mutex_);
    upscale->color_ = sampled_view(job.color.view);
    upscale->depth_ = sampled_view(job.depth.view);
    upscale->velocity_ = sampled_view((job.velocity.view.image ? job.velocity : job.color).view);
    upscale->bindings_ = spare_bindings_.take(passes_);
    upscale->inputs = inputs_[recorded_ % inputs_.size()].get();
    upscale->bindings_->write({});
    upscale->bindings_->set({upscale->color_->handle, upscale->depth_->handle, upscale->velocity_->handle,
                             upscale->inputs->motion.described().view, upscale->inputs->nearness.described().view,
                             mask_.described().view, output_.described().view, result().described().view});

    const vnr_frame frame{.render_size = size_from(job.scene.extent),
                          .display_size = size_from(job.area.extent),
                          .jitter = job.jitter,
                          .exposure = static_cast<float>(profile_.scene.exposure),
                          .reset = std::exchange(dropped_frame_, false) || job.reset,
                          .frame_number = recorded_ + 1,
                          .completed_frame = completed()};
    upscale->number_ = ++recorded_;
    live_.insert(recorded_);
    if (!upscale->is_submitted_once_) replayable_.insert(recorded_);
    // The game's command buffer may now name these objects, so they must outlive a failure.
    try {
        add_commands(commands, *upscale, frame);
    } catch (const std::exception& error) {
        upscale->failure = error.what();
    }
    if (profile_.upscale.times) log_times();
    return upscale;
}

void Stage::add_commands(const CommandBuffer& commands, const Upscale& upscale, const vnr_frame& frame) {
    constexpr VkImageLayout kSampled = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    const UpscaleJob& job = upscale.job;
    {
        const BorrowedImage color(commands, job.color, kSampled);
        const BorrowedImage depth(commands, job.depth, kSampled);
        std::optional<BorrowedImage> velocity;
        if (job.velocity.view.image) velocity.emplace(commands, job.velocity, kSampled);
        for (const StageImage* image :
             {&upscale.inputs->motion, &upscale.inputs->nearness, &std::as_const(mask_), &std::as_const(output_)}) {
            image->discard(commands);
        }

        const vnr_offset corner{static_cast<uint32_t>(job.scene.offset.x), static_cast<uint32_t>(job.scene.offset.y)};
        const vnr_vk_image scene{.image = job.color.view.image->handle,
                                 .view = upscale.color_->handle,
                                 .format = shape.color_format,
                                 .size = size_from(job.color.view.size()),
                                 .offset = corner,
                                 .mip_level = job.color.view.level,
                                 .array_layer = job.color.view.layer,
                                 .before = {kSampled}};
        if (masker_) {
            vnr_vk_frame masking{.command_buffer = commands.handle, .color = scene, .output = mask_.described()};
            if (has_opaque_) {
                masking.opaque_color = opaque_->described();
                masking.opaque_color.offset = corner;
            }
            check(vnr_vk_record(masker_.get(), &frame, &masking));
        }
        passes_.write_inputs(commands, *upscale.bindings_, job.scene.extent);
        if (job.objects) {
            job.objects->record(
                commands, {upscale.depth_->handle, upscale.color_->handle, upscale.inputs->motion.described().view,
                           job.depth.view.image->format, job.depth.view.size(), job.scene});
        }

        vnr_frame styled = frame;
        styled.sharpness = static_cast<float>(profile_.upscale.sharpness);
        styled.debug_view = profile_.upscale.debug_view;
        const vnr_vk_frame upscaling{.command_buffer = commands.handle,
                                     .color = scene,
                                     .depth = upscale.inputs->nearness.described(),
                                     .motion = upscale.inputs->motion.described(),
                                     .reactive = masker_ ? mask_.described() : vnr_vk_image{},
                                     .output = output_.described()};
        upscaler_.record(styled, upscaling);
        if (job.objects) job.objects->show_matches(commands, output_.described().image, job.area.extent);
        if (result_ && !has_result_) result_->discard(commands);
        if (keeps_alpha_ || result_) passes_.restore_alpha(commands, *upscale.bindings_, job.area.extent);
    }
    result().copy_to(commands, job.destination, job.area);
}

void Stage::keep_opaque(const CommandBuffer& commands, const ImageInUse& color, Scale scale) const {
    opaque_->copy_from(commands, color, scale);
}

void Stage::log_times() {
    const auto now = std::chrono::steady_clock::now();
    vnr_timings timings{};
    if (now < next_times_ || vnr_context_timings(upscaler_.get(), 0, &timings) != VNR_OK) return;
    next_times_ = now + std::chrono::seconds(1);
    std::string line = fmt::format("the upscaler took {:.3f} ms", timings.total_milliseconds);
    for (const vnr_pass_time& pass : std::span(timings.passes, timings.pass_count)) {
        line += fmt::format("; {} {:.3f}", pass.name, pass.milliseconds);
    }
    log(line);
}

void Stage::Upscale::submit(PassParameters parameters) {
    parameters.scene = job.scene;
    parameters.output_size = job.area.extent;
    parameters.jitter = {job.jitter.x, job.jitter.y};
    if (!stage->masker_) parameters.mask_strength = -1;
    if (!stage->has_result_.exchange(true) || !stage->result_) parameters.repeats_last = VK_FALSE;
    was_submitted_ = true;
    bindings_->write(parameters);
}

// A queue finishes its work in order, so the end of one frame is the end of all before it.
Stage::Upscale::~Upscale() {
    const std::scoped_lock lock(stage->mutex_);
    stage->live_.erase(number_);
    stage->replayable_.erase(number_);
    if (was_submitted_) stage->finished_ = std::max(stage->finished_, number_);
    stage->dropped_frame_ |= !was_submitted_;
}

}  // namespace vernier::layer
