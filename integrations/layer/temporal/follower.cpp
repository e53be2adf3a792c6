// Which passes and draws are the scene's, and their jitter. follower_anchors.cpp has what happens at anchors.
#include "layer/temporal/follower.hpp"

#include <algorithm>
#include <utility>

namespace vernier::layer {
namespace {

constexpr size_t kMostSearchedPipelines = 8;  // of a command buffer, for the camera
constexpr float kMostRatio = 3;               // of the depth image to the scene in it

std::optional<bool> is_reversed(VkCompareOp compare) {
    if (compare == VK_COMPARE_OP_GREATER || compare == VK_COMPARE_OP_GREATER_OR_EQUAL) return true;
    if (compare == VK_COMPARE_OP_LESS || compare == VK_COMPARE_OP_LESS_OR_EQUAL) return false;
    return {};
}

}  // namespace

Follower::Follower(std::shared_ptr<Director> director, CommandBuffer& commands)
    : director_(std::move(director)), profile_(director_->profile), commands_(commands) {
    if (director_->scaler)
        shrinker_ = std::make_unique<Shrinker>(*director_->scaler, commands, report_, director_->is_past_scene,
                                               [this] { return outlook().sizing; });
}

// Asked once, so that the whole command buffer agrees with itself.
const Outlook& Follower::outlook() {
    if (!progress_.outlook) progress_.outlook = director_->outlook(commands_);
    return *progress_.outlook;
}

bool Follower::is_at(const Command& command, const Anchor& anchor) const {
    return (!anchor.after_scene || director_->has_scene) && command.is(anchor);
}

Follower::Depth Follower::classify(const Target* depth) const {
    if (depth == nullptr) return Depth::kNone;
    const TargetRule& rule = profile_.scene.depth;
    if (!depth->view) {
        return rule.format == VK_FORMAT_UNDEFINED || rule.format == depth->format ? Depth::kSceneFormat : Depth::kOther;
    }
    return is_scene_depth(director_->device, rule, *depth->view) ? Depth::kScene : Depth::kOther;
}

void Follower::note_image(SceneRole role, const ImageView& view) {
    report_.images[role] = view;
    director_->note_image(role, view);
}

void Follower::note_scene_targets() {
    if (depth_ != Depth::kScene || std::exchange(noted_targets_, true)) return;
    const Pass& pass = *commands_.pass();
    note_image(kSceneDepth, *pass.find(Target::Role::kDepth)->view);
    const Target* color = pass.find(Target::Role::kColor);
    if (color != nullptr && color->view && !profile_.scene.color.binding &&
        matches(director_->device, profile_.scene.color, *color->view)) {
        note_image(kSceneColor, *color->view);
    }
}

void Follower::before_pass(CommandBuffer& commands) {
    const Pass& pass = *commands.pass();
    const Command command(commands, Command::Kind::kPass);
    if (shrinker_) shrinker_->stopwatch.start(commands);
    if (!pass.inherited) act(command);

    const Target* depth = pass.find(Target::Role::kDepth);
    depth_ = classify(depth);
    noted_targets_ = false;
    if (!progress_.upscaled && !pass.inherited) {
        if (depth_ == Depth::kScene && depth->load != VK_ATTACHMENT_LOAD_OP_LOAD) {
            progress_.cleared_scene = stretch().clears_scene = director_->clears_scene = true;
            director_->is_past_scene = false;
        }
        progress_.is_past_scene = director_->is_past_scene && director_->clears_scene;
    }
    if (shrinker_) shrinker_->before_pass(command);
    if (progress_.is_past_scene) return;
    if (const auto& rule = profile_.motion.velocity; rule && !rule->binding) {
        // Motion blur keeps smaller copies in the same format.
        const ImageView found = command.target(*rule).view;
        if (found.image && (depth_ == Depth::kScene || is_padded(found.size(), outlook().scene_size))) {
            note_image(kSceneVelocity, found);
        }
    }
}

float Follower::scale_of(const VkViewport& viewport) {
    const VkExtent2D size = area_of(viewport).extent;
    if (depth_ == Depth::kScene) {
        // Smaller ones are portraits and icons in the UI.
        const VkExtent2D whole = commands_.pass()->find(Target::Role::kDepth)->view->size();
        return kMostRatio * static_cast<float>(size.width + kMaxPadding) >= static_cast<float>(whole.width) ? 1 : 0;
    }
    const VkExtent2D scene = outlook().scene_size;
    if (depth_ == Depth::kSceneFormat && is_padded(size, scene)) return 1;
    for (const float scale : {0.5F, 0.25F}) {
        if (depth_ != Depth::kNone && is_padded(size, scene, scale)) return scale;
    }
    return 0;
}

void Follower::note_scene_viewport(const VkViewport& viewport) {
    if (!stretch().viewport) stretch().viewport = viewport;
    if (lies_beside(viewport, *stretch().viewport) && scale_of(viewport) == 1) stretch().has_several_viewports = true;
    if (depth_ != Depth::kScene) return;
    if (!std::exchange(progress_.noted_viewport, true)) director_->note_viewport(viewport);
}

void Follower::note_scene_draw(const Command& command, const VkViewport& viewport) {
    note_scene_viewport(viewport);
    // A backdrop writes no depth, and may be followed by what looks like UI.
    if (depth_ == Depth::kScene && commands_.depth_state().write) director_->has_scene = true;
    if (!stretch().reversed_depth) stretch().reversed_depth = is_reversed(commands_.depth_state().compare);
    const Profile::Constants& rules = profile_.constants;
    const Pipeline* pipeline = commands_.pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS);
    if (progress_.searched.size() == kMostSearchedPipelines || std::ranges::count(progress_.searched, pipeline) != 0 ||
        (rules.draw && !command.is(*rules.draw))) {
        return;
    }
    progress_.searched.push_back(pipeline);
    for (Resource& resource : commands_.resources(VK_PIPELINE_BIND_POINT_GRAPHICS)) {
        if (resource.buffer && rules.set.value_or(resource.slot.set) == resource.slot.set &&
            rules.binding.value_or(resource.slot.binding) == resource.slot.binding) {
            stretch().blocks.push_back({std::move(resource), stretch().uploads.size()});
        }
    }
}

void Follower::select_objects(const Command& command) {
    const auto names_it = [&](const Anchor& anchor) { return is_at(command, anchor); };
    if (std::ranges::none_of(profile_.objects.draws, names_it) || std::ranges::any_of(profile_.objects.never, names_it))
        return;
    if (outlook().upscales && director_->objects() != nullptr)
        stretch().objects.select(commands_, director_->objects()->store());
}

float Follower::overruled(float scale, const Command& command, const VkViewport& viewport) {
    const auto names_it = [&](const Anchor& anchor) { return is_at(command, anchor); };
    if (std::ranges::any_of(profile_.jitter.never, names_it)) return 0;
    if (scale != 0 || std::ranges::none_of(profile_.jitter.also, names_it)) return scale;
    return viewport.width / static_cast<float>(std::max(outlook().scene_size.width, 1U));
}

// Most draws have the state of the one before, and with it its jitter.
bool Follower::before_draw(CommandBuffer& commands, const Draw& draw) {
    const bool runs = examine_draw(draw.is_quad());
    if (!needs_each_draw_) commands.skip_like_draws();
    return runs;
}

bool Follower::examine_draw(bool is_quad) {
    const Command command(commands_, Command::Kind::kDraw);
    const DepthState depth = commands_.depth_state();
    const bool uses_depth = depth.test && (depth.write || depth.compare != VK_COMPARE_OP_ALWAYS);
    if (uses_depth && !progress_.is_past_scene) note_scene_targets();
    if (!act(command)) return false;

    const std::optional<VkViewport> viewport = commands_.viewport();
    float scale = 0;
    if (viewport && !progress_.is_past_scene) {
        // A sprite has as few vertices as a full-screen pass, but is placed by constants. A sky may test no depth.
        const bool is_placed = commands_.pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS)->vertex_reads_constants;
        const bool is_geometry = is_quad ? uses_depth && is_placed : uses_depth || progress_.cleared_scene;
        scale = is_geometry ? scale_of(*viewport) : 0;
        if (is_geometry && uses_depth && (scale == 1 || depth_ == Depth::kSceneFormat))
            note_scene_draw(command, *viewport);
        if (scale == 1 && depth.write) select_objects(command);
        scale = overruled(scale, command, *viewport);
    }
    const vnr_vec2 jitter = scale > 0 ? outlook().jitter : vnr_vec2{};
    if (scale > 0) stretch().jitter = jitter;
    commands_.shift_viewport(scale * jitter.x, scale * jitter.y);
    needs_each_draw_ = shrinker_ && shrinker_->before_draw(command, is_quad, scale > 0);
    return true;
}

bool Follower::before_dispatch(CommandBuffer& commands, const Dispatch& dispatch) {
    const Command command(commands, Command::Kind::kDispatch);
    if (shrinker_) shrinker_->stopwatch.start(commands);
    const bool runs = act(command);
    if (shrinker_ && (runs || !progress_.upscaled)) shrinker_->before_dispatch(command, dispatch);
    return runs;
}

bool Follower::before_transfer(CommandBuffer& commands, const Transfer& transfer) {
    const Command command(commands, transfer);
    if (shrinker_) shrinker_->stopwatch.start(commands);
    const bool runs = act(command);
    if (shrinker_ && runs) shrinker_->before_transfer(command);
    return runs;
}

void Follower::before_upload(CommandBuffer& /*commands*/, const Upload& upload) {
    stretch().uploads.emplace_back(upload);
}

// Wherever they are in the frame, they may use an image that has been shrunk.
void Follower::before_rays(CommandBuffer& /*commands*/) {
    if (shrinker_) stretch().scaling.fail("the game traces rays, which scale does not follow");
}

// Only now is it known whether a secondary command buffer drew the scene.
void Follower::before_secondary(CommandBuffer& commands, const std::shared_ptr<Listener>& secondary) {
    auto* other = static_cast<Follower*>(secondary.get());
    if (other == nullptr || other->director_ != director_) return;
    if (shrinker_) shrinker_->before_secondary(*other->shrinker_);
    if (commands.pass() == nullptr) {
        const std::vector<KeptUpload>& uploads = other->stretch().uploads;
        stretch().uploads.insert(stretch().uploads.end(), uploads.begin(), uploads.end());
        return;
    }
    const Stretch& drawn = other->stretch();
    if (drawn.jitter) stretch().jitter = drawn.jitter;
    if (depth_ != Depth::kScene || !drawn.viewport || progress_.is_past_scene || scale_of(*drawn.viewport) != 1) return;
    const bool is_first_run = ++other->executions_ == 1;  // several threads may be executing it
    report_.replays_scene |= !is_first_run;
    note_scene_targets();
    note_scene_viewport(*drawn.viewport);
    stretch().has_several_viewports |= drawn.has_several_viewports;
    director_->has_scene = true;
    if (!stretch().reversed_depth) stretch().reversed_depth = drawn.reversed_depth;
    if (is_first_run) stretch().objects.take(other->stretch().objects);
    for (const ConstantsBlock& block : drawn.blocks)
        stretch().blocks.push_back({block.resource, stretch().uploads.size()});
}

void Follower::before_end(CommandBuffer& commands) {
    if (shrinker_) shrinker_->stopwatch.stop(commands);
}

VkCommandBuffer Follower::before_submit(CommandBuffer& commands, Queue& /*queue*/) {
    if (shrinker_) shrinker_->stopwatch.submit();
    escort_.renew(commands);
    director_->note_submission(commands, report_, escort_);
    return escort_.sequel ? escort_.sequel->handle() : VK_NULL_HANDLE;
}

}  // namespace vernier::layer
