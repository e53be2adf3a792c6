#include "layer/temporal/director.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "layer/log.hpp"

namespace vernier::layer {
namespace {

// A game that records a command buffer for each swapchain image, and then replays them, shows that within so many.
constexpr uint32_t kFramesToRuleOutReplay = 8;
// The first frames teach the layer what other command buffers do, and may fail for that alone.
constexpr uint32_t kFramesToLearn = 3;
// As for a game that draws 15 frames a second on a display of 240 Hz.
constexpr uint32_t kMostPresentsOfAFrame = 16;

constexpr char kUnfollowedScene[] = "a command buffer with the scene or upscale.at passes through";
constexpr char kUnfollowedScale[] = "scale needs to follow every command buffer, and one passes through";

bool is_zero(vnr_vec2 jitter) { return jitter.x == 0 && jitter.y == 0; }

glm::vec2 pixels_per_unit(vnr_motion_units units, const VkViewport& viewport) {
    if (units == VNR_MOTION_IN_NDC) return {viewport.width / 2, viewport.height / 2};
    return units == VNR_MOTION_IN_UV ? glm::vec2(viewport.width, std::abs(viewport.height)) : glm::vec2(1);
}

}  // namespace

Director::Director(Device& its_device, Profile its_profile)
    : device(its_device),
      profile(std::move(its_profile)),
      scaler(profile.scale.is_on() ? std::make_unique<Scaler>(device, profile) : nullptr),
      upscaler_(vnr_upscaler_find(profile.upscale.upscaler.c_str())),
      mirror_(device),
      finder_(mirror_, profile.constants) {}

Outlook Director::outlook(const CommandBuffer& commands) {
    const std::scoped_lock lock(mutex_);
    const bool once = (commands.usage & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT) != 0;
    Outlook outlook{.upscales = sound_frames_ > (once ? 0 : kFramesToRuleOutReplay),
                    .scene_size = area_of(recorded_viewport_).extent};
    // Command buffers of both kinds may share a frame, and its draws must agree.
    has_reusable_buffers_ |= !once;
    outlook.is_running = is_running_ && (!has_reusable_buffers_ || sound_frames_ > kFramesToRuleOutReplay);
    if (scaler) {
        outlook.upscales =
            sound_frames_ > (has_reusable_buffers_ ? kFramesToRuleOutReplay : 0) && !scaler->is_resting();
        if (outlook.upscales)
            outlook.sizing = scaler->sizing_for(jitter_index_ + 1, unpadded(area_of(recorded_viewport_)).extent);
    }
    if (outlook.is_running && profile.jitter.enabled) {
        outlook.jitter = vnr_upscaler_jitter(upscaler_, jitter_index_, ratio_).offset;
    }
    return outlook;
}

void Director::note_image(SceneRole role, const ImageView& view) {
    const std::scoped_lock lock(mutex_);
    recorded_images_[role] = view;
}

void Director::note_viewport(const VkViewport& viewport) {
    const std::scoped_lock lock(mutex_);
    recorded_viewport_ = viewport;
    if (scaler) scaler->scene_size = unpadded(area_of(viewport)).extent;
}

ImageView Director::image(SceneRole role) {
    const std::scoped_lock lock(mutex_);
    return recorded_images_[role];
}

bool Director::guess(Guess& guess) {
    const std::scoped_lock lock(mutex_);
    for (size_t role = 0; role < kSceneRoles; ++role) {
        if (guess.is_made[role] && !guess.has_layout[role])
            guess.images[role].layout = found_at_[guess.site][role].layout;
    }
    // A loading screen may run the post-processing alone, while the game frees the last scene's images.
    if (!has_scene && !records_out_of_order_) return false;
    // With a new window come new images, and the old ones may be about to go.
    const VkExtent2D window = device.swapchain_size;
    return is_guess_good_[guess.site] && window.width == window_.width && window.height == window_.height;
}

VkRect2D Director::scene_area(const std::optional<VkViewport>& viewport) {
    const std::scoped_lock lock(mutex_);
    return unpadded(area_of(viewport.value_or(recorded_viewport_)));
}

// The constants are the last frame's, so they only take the padding off.
VkRect2D Director::unpadded(VkRect2D area) const {
    if (stated_size_ && is_padded(area.extent, *stated_size_)) area.extent = *stated_size_;
    return area;
}

std::shared_ptr<Stage> Director::stage_for(const Stage::Shape& shape) {
    const std::scoped_lock lock(mutex_);
    if (stage_ && stage_->shape == shape && !stage_->is_stuck()) return stage_;
    if (refused_shape_ != shape) {
        try {
            stage_.reset();
            return stage_ = std::make_shared<Stage>(device, profile, shape);
        } catch (const std::exception& error) {
            refused_shape_ = shape;
            refusal_ = error.what();
        }
    }
    throw std::runtime_error(refusal_);
}

std::shared_ptr<Stage> Director::stage() {
    const std::scoped_lock lock(mutex_);
    return stage_;
}

// Two are taken in turn, as the game may show a frame after it has drawn the next.
std::shared_ptr<const StageImage> Director::next_clean_picture(const ImageView& source) {
    const std::scoped_lock lock(mutex_);
    std::swap(clean_pictures_[0], clean_pictures_[1]);
    std::shared_ptr<const StageImage>& picture = clean_pictures_[0];
    const vnr_vk_image held = picture ? picture->described() : vnr_vk_image{};
    const VkExtent2D window = device.swapchain_size;
    const VkExtent2D size = is_padded(source.size(), window) ? window : source.size();
    if (held.format != source.image->format || held.size.width != size.width || held.size.height != size.height) {
        picture = std::make_shared<StageImage>(device, source.image->format, size);
    }
    return picture;
}

// Made on first use, as programs also create devices on which they draw no scene.
ObjectMotion* Director::objects() {
    std::call_once(has_made_objects_, [this] {
        std::unique_ptr<ObjectMotion> made = ObjectMotion::make(device, profile.objects);
        const std::scoped_lock lock(mutex_);
        objects_ = std::move(made);
    });
    return objects_.get();
}

void Director::note_upscale_recorded() {
    const std::scoped_lock lock(mutex_);
    ++recorded_attempts_;
    is_past_scene = profile.upscale.at.after_scene;
    has_scene = false;
}

void Director::advance_jitter() {
    const std::scoped_lock lock(mutex_);
    ++jitter_index_;
}

void Director::note_boundary() {
    const std::scoped_lock lock(mutex_);
    presents_since_boundary_ = 0;
    end_frame(std::exchange(recorded_attempts_, 0));
}

void Director::note_present() {
    const std::scoped_lock lock(mutex_);
    const uint32_t attempts = std::exchange(submitted_attempts_, 0);
    if (profile.frame.boundary) {
        if (++presents_since_boundary_ <= kMostPresentsOfAFrame) return;
        log_once("frame.boundary = " + to_string(*profile.frame.boundary) +
                 " matches nothing, so each present ends a frame");
        recorded_attempts_ = 0;
    }
    end_frame(attempts);
}

std::optional<GenerationInputs> Director::take_generation_inputs() {
    const std::scoped_lock lock(mutex_);
    const auto shown = std::make_shared<Finished>(std::exchange(finished_[profile.frame.shown_late ? 1 : 0], {}));
    if (!shown->stage) return {};
    const VkExtent2D window = device.swapchain_size;
    const vnr_vk_image& depth = shown->inputs->nearness.described();
    GenerationInputs inputs{.kind = {.conventions = {.depth = VNR_DEPTH_REVERSED},
                                     .motion = VNR_MOTION_IMAGE,
                                     .max_render_size = {std::min(depth.size.width, window.width),
                                                         std::min(depth.size.height, window.height)},
                                     .has_color_without_ui = profile.frame.ui.has_value()},
                            .frame = shown->frame,
                            .depth = depth,
                            .motion = shown->inputs->motion.described(),
                            .owner = shown};
    if (shown->clean_picture) inputs.color_without_ui = shown->clean_picture->described();
    return inputs;
}

void Director::end_frame(uint32_t attempts) {
    is_crowded_ = attempts > 1;
    is_past_scene = false;
    if (attempts > 0) return;
    if (scaler) {
        if (scaler->has_unfinished_scene()) sound_frames_ = 0;
        scaler->end_frame(false);
    }
    const bool had_scene = has_scene.exchange(false) || frame_.viewport;
    if (frame_.failure == kUnfollowedScene) {
        stop(frame_.failure);
    } else {
        stop(had_scene ? "upscale.at = " + to_string(profile.upscale.at) + " matches nothing"
                       : "nothing is drawn with scene.depth = " + to_string(profile.scene.depth));
    }
    finished_ = {};
    forget_frame();
}

void Director::forget_frame() {
    frame_ = {};
    mirror_.end_frame();
    finder_.end_frame();
}

void Director::stop(const std::string& cause) {
    if (++failed_frames_ > kFramesToLearn || is_running_) log_once("no upscale, and so no jitter: " + cause);
    is_running_ = false;
    track_.forget();
    if (objects_) objects_->forget();
}

void Director::check_guess(const Guess& guess) {
    bool good = true;
    for (size_t role = 0; role < kSceneRoles; ++role) {
        const ImageInUse& found = submitted_images_[role];
        const bool right = is_same(guess.images[role].view, found.view) &&
                           (guess.has_layout[role] || guess.images[role].layout == found.layout);
        good = good && (right || !guess.is_made[role]);
    }
    found_at_[guess.site] = submitted_images_;
    is_guess_good_[guess.site] = good;
    window_ = device.swapchain_size;
    if (!good && guess.site == kUpscaleSite) {
        frame_.failure = "the scene's images are left by other command buffers, and not as in the last frame";
    }
}

void Director::note_submission(const CommandBuffer& commands, Report& report, Escort& escort) {
    const std::scoped_lock lock(mutex_);
    for (const Guess& guess : report.guesses) check_guess(guess);
    if (scaler && commands.is_lost()) scaler->fail(kUnfollowedScale);
    for (Stretch& stretch : report.stretches) {
        const bool is_of_scene = stretch.viewport || stretch.attempt;
        if (commands.is_lost() && is_of_scene) frame_.failure = kUnfollowedScene;
        if (report.replays_scene || (commands.submissions > 1 && is_of_scene)) {
            frame_.failure = "the game replays its command buffers, which cannot be jittered";
        }
        gather(commands, stretch, escort);
        if (stretch.attempt) conclude(commands, *stretch.attempt);
    }
    if (scaler) {
        scaler->end_commands(commands, escort);
        if (!scaler->failure().empty()) sound_frames_ = 0;
    }
    for (size_t role = 0; role < kSceneRoles; ++role) {
        ImageInUse& image = submitted_images_[role];
        if (report.images[role].image && !is_same(report.images[role], image.view)) image = {report.images[role]};
        const VkImageLayout layout = image.view.image ? commands.layout_of(image.view) : VK_IMAGE_LAYOUT_UNDEFINED;
        if (layout != VK_IMAGE_LAYOUT_UNDEFINED) image.layout = layout;
    }
}

// It may use the scene's images, and may have been shrunk up to where the layer lost track of it.
void Director::note_unheard_submission() {
    if (!scaler) return;
    const std::scoped_lock lock(mutex_);
    scaler->fail(kUnfollowedScale);
    sound_frames_ = 0;
}

// What has used the scene's depth between the last upscale and this clear was the last frame's UI.
void Director::begin_scene() {
    if (frame_.viewport && !frame_.jitters.empty() && profile.jitter.enabled) {
        frame_.failure =
            "a later command buffer draws with scene.depth after the upscale, and would shake: "
            "give upscale.at the key after_scene = true, or name those draws in jitter.never";
    }
    frame_ = {.is_cleared = true, .jitters = std::move(frame_.jitters), .failure = std::move(frame_.failure)};
}

void Director::gather(const CommandBuffer& commands, Stretch& stretch, Escort& escort) {
    if (stretch.clears_scene && !frame_.is_cleared) begin_scene();
    if (scaler) scaler->gather(commands, stretch.scaling, stretch.viewport.has_value(), escort);
    size_t noted = 0;
    auto sizes = stretch.scaling.blocks.begin();
    // Each block is read as the uploads before it have left it.
    const auto follow_uploads = [&](size_t count) {
        for (;; mirror_.note_upload(stretch.uploads[noted++])) {
            for (; sizes != stretch.scaling.blocks.end() && sizes->uploads_before <= noted; ++sizes) {
                const BlockFiller::Contents contents{mirror_.peek(sizes->resource),
                                                     mirror_.has_uploads_to(*sizes->resource.buffer),
                                                     std::span(stretch.uploads).first(noted)};
                scaler->fill(commands, *sizes, contents, escort);
            }
            if (noted >= count) return;
        }
    };
    for (const ConstantsBlock& block : stretch.blocks) {
        if (frame_.camera) break;
        follow_uploads(block.uploads_before);
        frame_.camera = finder_.find(block.resource);
    }
    follow_uploads(stretch.uploads.size());

    if (!frame_.viewport) frame_.viewport = stretch.viewport;
    frame_.has_several_viewports |=
        stretch.has_several_viewports || (stretch.viewport && lies_beside(*stretch.viewport, *frame_.viewport));
    if (!frame_.reversed_depth) frame_.reversed_depth = stretch.reversed_depth;
    stretch.objects.read_indirect_draws([&](const Resource& range) { return mirror_.peek(range); });
    frame_.objects.take(stretch.objects);
    if (stretch.jitter) frame_.jitters.push_back(*stretch.jitter);
    if (stretch.clean_picture) finished_[0].clean_picture = stretch.clean_picture;
    if (stretch.opaque_keeper) {
        stretch.opaque_keeper->note_opaque_submitted();
        frame_.opaque_source = stretch.opaque_source;
    }
}

std::string Director::failure_of(const UpscaleAttempt& attempt) const {
    if (!frame_.viewport) return "nothing is drawn with scene.depth = " + to_string(profile.scene.depth);
    if (frame_.has_several_viewports) return "the frame has several scene viewports, as a split screen does";
    if (!attempt.failure.empty()) return attempt.failure;
    if (!frame_.failure.empty()) return frame_.failure;
    if (!frame_.camera) return finder_.failure();
    if (scaler && !scaler->failure().empty()) return scaler->failure();
    if (is_crowded_) return "upscale.at matches several times in a frame: narrow it, or name frame.boundary";
    const auto differs = [&](vnr_vec2 drawn) {
        const vnr_vec2 declared = attempt.upscale->job.jitter;
        return !is_zero(drawn) && !is_zero(declared) && (drawn.x != declared.x || drawn.y != declared.y);
    };
    if (attempt.upscale && std::ranges::any_of(frame_.jitters, differs)) {
        return "the game records a frame before it has submitted the last, so their jitters got mixed";
    }
    return {};
}

PassParameters Director::parameters_for(const Stage::Upscale& upscale) {
    const bool reversed = frame_.reversed_depth.value_or(false);
    const std::optional<glm::mat4> move = track_.move_to(*frame_.camera, *frame_.viewport, reversed, profile.cuts);
    const Profile::Motion& motion = profile.motion;
    const glm::vec2 scale = motion.velocity ? glm::vec2(motion.scale[0], motion.scale[1]) : glm::vec2(0);
    const bool has_mask = frame_.opaque_source == upscale.job.color.view.image;
    return {.to_last_frame = move.value_or(glm::mat4(1)),
            .pixels_per_velocity = scale * pixels_per_unit(motion.units, *frame_.viewport),
            .attached_depth = static_cast<float>(motion.attached_depth),
            .mask_strength = has_mask ? static_cast<float>(profile.reactive.strength) : 0,
            .is_cut = move ? VK_FALSE : VK_TRUE,
            .is_depth_reversed = reversed ? VK_TRUE : VK_FALSE,
            .is_zero_velocity_the_cameras = motion.objects_only ? VK_TRUE : VK_FALSE};
}

void Director::conclude(const CommandBuffer& commands, const UpscaleAttempt& attempt) {
    ++submitted_attempts_;
    records_out_of_order_ |= attempt.precedes_scene && frame_.viewport;
    finished_[1] = std::exchange(finished_[0], {});
    jitter_index_ += attempt.has_advanced ? 0 : 1;
    const Scale scale = attempt.upscale ? attempt.upscale->job.scale : Scale{};
    if (frame_.viewport) frame_.viewport = scale.of(*frame_.viewport);
    if (scaler) scaler->check_frame(attempt.upscale ? std::optional(scale) : std::nullopt);
    const std::string failure = failure_of(attempt);
    if (!failure.empty()) {
        // A scene that was shrunk only in part is not fit to be seen.
        const bool is_spoilt = scaler && !scaler->failure().empty() && is_running_;
        sound_frames_ = 0;
        stop(failure);
        if (attempt.upscale && !commands.may_be_running()) {
            attempt.upscale->submit({.mask_strength = 0, .repeats_last = is_spoilt ? VK_TRUE : VK_FALSE});
            if (attempt.upscale->job.objects) attempt.upscale->job.objects->submit({});
        }
    } else {
        sound_frames_ = std::min(sound_frames_, kFramesToRuleOutReplay) + 1;
        stated_size_ = frame_.camera->scene_size;
        if (attempt.upscale) run(*attempt.upscale);
    }
    if (scaler) scaler->end_frame(failure.empty());
    forget_frame();
}

void Director::run(Stage::Upscale& upscale) {
    const VkExtent2D from = upscale.job.scene.extent;
    const VkExtent2D to = upscale.job.area.extent;
    const PassParameters parameters = parameters_for(upscale);
    upscale.submit(parameters);
    if (upscale.job.objects) {
        objects_->submit(*upscale.job.objects, std::move(frame_.objects), frame_.camera->world_to_clip,
                         parameters.is_cut == VK_TRUE);
    }
    // Depth and motion serve frame generation only if they cover the window.
    if (const VkExtent2D window = device.swapchain_size; is_padded(to, window)) {
        finished_[0] = {upscale.stage,
                        upscale.inputs,
                        {.render_size = {std::min(from.width, window.width), std::min(from.height, window.height)},
                         .jitter = upscale.job.jitter,
                         .reset = parameters.is_cut == VK_TRUE}};
    }
    if (!is_running_) log_once(fmt::format("upscaling {}x{} to {}x{}", from.width, from.height, to.width, to.height));
    maskless_frames_ = frame_.opaque_source == upscale.job.color.view.image ? 0 : maskless_frames_ + 1;
    if (profile.reactive.from && maskless_frames_ == kFramesToLearn + 1) {
        log_once("no reactive mask: reactive.from = " + to_string(*profile.reactive.from) +
                 " kept no copy of scene.color");
    }
    ratio_ = static_cast<float>(to.width) / static_cast<float>(from.width);
    failed_frames_ = 0;
    is_running_ = true;
}

}  // namespace vernier::layer
