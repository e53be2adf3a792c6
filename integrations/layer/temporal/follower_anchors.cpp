// What a follower does where a command matches one of the profile's anchors.
#include <algorithm>
#include <utility>

#include "layer/log.hpp"
#include "layer/settings.hpp"
#include "layer/temporal/follower.hpp"

namespace vernier::layer {

bool Follower::act(const Command& command) {
    const bool is_pass = command.kind == Command::Kind::kPass;
    // A pass that is named by its target is met as it begins, and not again at each draw.
    const auto is_here = [&](const Anchor& anchor) {
        return (command.kind != Command::Kind::kDraw || !anchor.is_pass()) && is_at(command, anchor);
    };
    const Profile::Upscale& rule = profile_.upscale;
    if (profile_.frame.boundary && progress_.may_cross_boundary && is_here(*profile_.frame.boundary)) cross_boundary();
    if (profile_.reactive.from && !progress_.kept_opaque && !progress_.upscaled && is_here(*profile_.reactive.from)) {
        keep_opaque(command);
    }
    bool runs = true;
    if (!progress_.upscaled && (rule.replace ? !is_pass && is_at(command, rule.at) : is_here(rule.at))) {
        runs = upscale(command);
    }
    if (profile_.frame.ui && !progress_.kept_clean_picture && settings().frame_multiplier > 1 &&
        (progress_.upscaled || !profile_.frame.ui->after_scene) && !is_pass && command.is(*profile_.frame.ui)) {
        keep_clean_picture(command);
    }
    for (const Profile::Skip& skipped : profile_.skips) {
        runs = runs && (!is_at(command, skipped.at) || skip(command, skipped));
    }
    return runs;
}

void Follower::cross_boundary() {
    director_->note_boundary();
    if (progress_.upscaled) {
        UpscaleAttempt& attempt = *report_.stretches.rbegin()[1].attempt;
        if (!std::exchange(attempt.has_advanced, true)) director_->advance_jitter();
    }
    progress_ = {.may_cross_boundary = false};
    if (shrinker_) shrinker_->begin_frame();
}

bool Follower::find_images(const Command& command, Site site, SceneImages& images) {
    const std::array<const TargetRule*, kSceneRoles> rules{
        &profile_.scene.color, &profile_.scene.depth, profile_.motion.velocity ? &*profile_.motion.velocity : nullptr};
    Guess guess{site};
    for (const SceneRole role : {kSceneColor, kSceneDepth, kSceneVelocity}) {
        if (rules[role] == nullptr || (site == kOpaqueSite && role != kSceneColor)) continue;
        ImageInUse& image = guess.images[role];
        if (site == kUpscaleSite && rules[role]->binding) {
            image = command.bound(*rules[role]);
            if (image.view.image) note_image(role, image.view);
            continue;
        }
        const bool is_own = report_.images[role].image != nullptr;
        image.view = is_own ? report_.images[role] : director_->image(role);
        if (!image.view.image) continue;
        image.layout = command.layout_of(image.view);
        guess.is_made[role] = !is_own;
        guess.has_layout[role] = image.layout != VK_IMAGE_LAYOUT_UNDEFINED;
    }
    const bool guessed = std::ranges::count(guess.is_made, true) != 0;
    const bool trusted = !guessed || director_->guess(guess);
    if (guessed) report_.guesses.push_back(guess);
    images = guess.images;
    return trusted;
}

UpscaleJob Follower::describe_job(const Command& command, const SceneImages& images) {
    UpscaleJob job{.color = images[kSceneColor],
                   .depth = images[kSceneDepth],
                   .velocity = images[kSceneVelocity],
                   .destination = images[kSceneColor],
                   .scene = director_->scene_area(stretch().viewport),
                   .jitter = stretch().jitter.value_or(outlook().jitter),
                   .reset = !outlook().is_running};
    if (job.depth.view.image) job.scene = within(job.scene, job.depth.view.size());
    job.area = job.scene;
    job.scale = outlook().sizing.scale;
    job.scene = job.scale.of(job.scene);
    if (shrinker_ && (job.area.offset.x != 0 || job.area.offset.y != 0))
        throw std::runtime_error("the scene does not begin at its target's corner, as scale needs");
    if (profile_.upscale.replace) {
        if (command.transfer != nullptr && command.transfer->mirrors) throw std::runtime_error("it mirrors the scene");
        job.destination = command.target(profile_.upscale.at.target.value_or(TargetRule{}));
        if (job.destination.view.image) job.area = command.area_in(job.destination.view);
    }
    return job;
}

bool Follower::upscale(const Command& command) {
    if (commands_.secondary) {
        log_once("upscale.at is in a secondary command buffer: name its pass by a target");
        return true;
    }
    UpscaleAttempt attempt{.precedes_scene = !director_->has_scene};
    UpscaleJob job;
    const bool is_intact = !shrinker_ || shrinker_->before_upscale(command);
    try {
        SceneImages images;
        const bool trusted = find_images(command, kUpscaleSite, images);
        job = describe_job(command, images);
        if (trusted) Stage::check_job(director_->device, profile_, job);
        if (shrinker_) command.require_room();
        if (trusted && is_intact && outlook().upscales) {
            const std::shared_ptr<Stage> stage = director_->stage_for(Stage::Shape(job, commands_.queue_family));
            if (const ObjectMotion* objects = director_->objects()) job.objects = objects->make_run();
            command.put_before([&] { attempt.upscale = stage->record(commands_, job); });
            attempt.failure = attempt.upscale->failure;
        }
    } catch (const std::exception& error) {
        attempt.failure = std::string("at upscale.at, ") + error.what();
    }
    // With the whole scene in this command buffer, the game may begin the next frame before it submits this one.
    attempt.has_advanced = progress_.cleared_scene;
    if (attempt.has_advanced) director_->advance_jitter();
    director_->note_upscale_recorded();

    const bool has_run = attempt.upscale && attempt.failure.empty();
    // While the layer watches, the rest of the frame is judged as if the upscale had run.
    const bool counts_as_run = has_run || (attempt.failure.empty() && job.scale.is_whole());
    stretch().attempt = std::move(attempt);
    report_.stretches.emplace_back();
    progress_.upscaled = progress_.is_past_scene = progress_.may_cross_boundary = true;
    if (shrinker_) shrinker_->after_upscale(command, job, counts_as_run);
    return !(profile_.upscale.replace && has_run);
}

void Follower::keep_opaque(const Command& command) {
    progress_.kept_opaque = true;
    attempt("keep the colour at reactive.from", [&] {
        if (commands_.secondary) throw std::runtime_error("it is in a secondary command buffer");
        SceneImages images;
        const bool trusted = find_images(command, kOpaqueSite, images);
        const ImageInUse& color = images[kSceneColor];
        const std::shared_ptr<Stage> stage = director_->stage();
        if (!trusted || !stage || !outlook().upscales || !color.view.image || color.view.image->destroyed) return;
        require_use(director_->device, color, VK_IMAGE_USAGE_TRANSFER_SRC_BIT, "scene.color");
        command.put_before([&] { stage->keep_opaque(commands_, color, outlook().sizing.scale); });
        stretch().opaque_keeper = stage;
        stretch().opaque_source = color.view.image;
    });
}

void Follower::keep_clean_picture(const Command& command) {
    progress_.kept_clean_picture = true;
    if (!outlook().is_running) return;
    attempt("keep the picture at frame.ui", [&] {
        const ImageInUse picture = command.target(profile_.frame.ui->target.value_or(TargetRule{}));
        require_use(director_->device, picture, VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                    "its target");
        const std::shared_ptr<const StageImage> copy = director_->next_clean_picture(picture.view);
        command.put_before([&] { copy->copy_from(commands_, picture); });
        stretch().clean_picture = copy;
    });
}

bool Follower::skip(const Command& command, const Profile::Skip& rule) {
    if (!outlook().is_running) return true;
    return rule.copy && !attempt("skip a pass", [&] {
               const ImageInUse source = command.bound(*rule.copy);
               const ImageInUse destination = command.target(rule.to.value_or(TargetRule{}));
               require_use(director_->device, source, VK_IMAGE_USAGE_TRANSFER_SRC_BIT, "skip.copy");
               require_use(director_->device, destination, VK_IMAGE_USAGE_TRANSFER_DST_BIT, "skip.to");
               if (source.view.image == destination.view.image)
                   throw std::runtime_error("skip.copy matches its own target");
               const VkRect2D area = within(command.area_in(destination.view), source.view.size());
               command.put_before([&] { copy_area(commands_, source, destination, area); });
           });
}

}  // namespace vernier::layer
