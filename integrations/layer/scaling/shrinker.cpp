#include "layer/scaling/shrinker.hpp"

#include <utility>

#include "layer/temporal/images.hpp"

namespace vernier::layer {
namespace {

VkExtent2D far_corner_of(VkRect2D area) {
    return {static_cast<uint32_t>(area.offset.x) + area.extent.width,
            static_cast<uint32_t>(area.offset.y) + area.extent.height};
}

}  // namespace

using enum Placement::State;

Shrinker::Shrinker(Scaler& scaler, CommandBuffer& commands, Report& report,
                   const std::atomic<bool>& is_frame_past_scene, std::function<Sizing()> sizing)
    : stopwatch(scaler.governor),
      scaler_(scaler),
      rules_(scaler.profile.scale),
      commands_(commands),
      report_(report),
      is_frame_past_scene_(is_frame_past_scene),
      sizing_(std::move(sizing)),
      stand_ins_(scaler.stock, rules_.sizes, commands) {}

bool Shrinker::is_target(const ImageView& view) const {
    const auto names_it = [&](const TargetRule& rule) { return matches(scaler_.device, rule, view); };
    return std::ranges::any_of(rules_.targets, names_it) ||
           is_scene_depth(scaler_.device, scaler_.profile.scene.depth, view);
}

PassKind Shrinker::kind_of_pass() const {
    PassKind kind;
    for (const Target& target : commands_.pass()->targets) kind.formats.push_back(target.format);
    if (const std::optional<VkViewport> viewport = commands_.viewport()) {
        const VkExtent2D size = area_of(*viewport).extent;
        kind.viewport = {size.width, size.height};
    }
    return kind;
}

Scale Shrinker::shrink() {
    if (!notes().sizing) notes().sizing = sizing_();
    return notes().sizing->scale;
}

void Shrinker::scale_pass(bool shrunk) {
    is_pass_shrunk_ = shrunk;
    commands_.scale_pass(shrunk ? shrink() : Scale{});
    // Shadow maps have many draws, and no use for the scene.
    commands_.hear_bindings(shrunk || commands_.pass()->find(Target::Role::kColor) != nullptr);
}

void Shrinker::place(const Placement& placement) {
    placements_.put(placement);
    notes().changes.push_back(placement);
}

void Shrinker::note_shrunk(const ImageInUse& image, VkExtent2D used, bool loads) {
    const Image& record = *image.view.image;
    if (loads && std::ranges::count(drawn_whole_, record.id) != 0) {
        notes().fail(describe_scene_image(scaler_.device, record) +
                     " is first drawn at full size: add it to scale.targets");
    }
    if (record.samples != VK_SAMPLE_COUNT_1_BIT) notes().fail("the scene is multisampled: turn the game's MSAA off");
    if (const Placement* known = placements_.find(image.view); known != nullptr && known->state == kUnfinished)
        used = {std::max(used.width, known->used.width), std::max(used.height, known->used.height)};
    place({image, kUnfinished, within({{}, used}, image.view.size()).extent, shrink(), loads});
}

void Shrinker::note_whole(const ImageView& view) { place({{view}, kWhole}); }

void Shrinker::use_whole(const Command& command, const ImageInUse& image, uint64_t shader) {
    const WholeUse use{image.view.image, shader};
    bool is_known = false;
    for (Placement& placement : placements_.all) {
        if (placement.image.view.image != use.image) continue;
        is_known = true;
        if (placement.state == kWhole) continue;
        if (placement.state == kUnfinished) {
            notes().fail(unscaled_use(scaler_.device, use));
            has_given_up_ = true;
        }
        Placement& wanted = wanted_.emplace_back(placement);
        placement.state = kWhole;
        for (const VkImageLayout layout : {image.layout, command.layout_of(wanted.image.view)}) {
            if (layout != VK_IMAGE_LAYOUT_UNDEFINED) wanted.image.layout = layout;
        }
    }
    if (!is_known && used_.insert(use.image->id).second) notes().whole_uses.push_back(use);
}

void Shrinker::use_whole(const Command& command, std::span<const Resource> resources, uint64_t shader) {
    for (const Resource& resource : resources) {
        if (resource.view) use_whole(command, {*resource.view, resource.layout}, shader);
    }
    expand_wanted(command);
}

void Shrinker::expand_wanted(const Command& command) {
    if (wanted_.empty()) return;
    const std::vector<Placement> wanted = std::exchange(wanted_, {});
    const Placement* current = wanted.data();
    try {
        command.require_room();
        for (const Placement& placement : wanted)
            scaler_.expander.require_fit(*(current = &placement), commands_.queue_family);
        if (std::ranges::any_of(wanted, [](const Placement& one) { return !one.scale.is_whole(); })) {
            command.put_before([&] {
                for (const Placement& placement : wanted) scaler_.expander.expand(commands_.handle, placement, loans_);
            });
        }
    } catch (const std::exception& error) {
        notes().fail(describe_scene_image(scaler_.device, *current->image.view.image) +
                     " is needed at full size, but " + error.what());
    }
    for (const Placement& placement : wanted) note_whole(placement.image.view);
}

bool Shrinker::bind(VkPipelineBindPoint point, bool shrunk, bool biased) {
    StandIns::Wish wish;
    if (shrunk) {
        wish = {true, shrink(), scaler_.scene_size, biased ? notes().sizing->mip_bias : 0,
                report_.stretches.back().uploads.size()};
    }
    try {
        return stand_ins_.bind(point, wish, notes());
    } catch (const std::exception& error) {
        notes().fail(error.what());
        return false;
    }
}

void Shrinker::before_pass(const Command& command) {
    const Pass& pass = *commands_.pass();
    searched_ = nullptr;
    if (pass.inherited) return scale_pass(scaler_.is_shrunk(kind_of_pass()));  // until a draw tells more
    if (pass.subpass > 0) return scale_pass(is_pass_shrunk_);

    const auto is_named = [&](const Target& target) { return target.view && is_target(*target.view); };
    scale_pass(is_in_scene() && std::ranges::any_of(pass.targets, is_named));
    for (const Target& target : pass.targets) {
        if (!target.view) continue;
        const bool loads = target.load == VK_ATTACHMENT_LOAD_OP_LOAD;
        if (is_pass_shrunk_) {
            note_shrunk({*target.view, target.final_layout}, far_corner_of(pass.area), loads);
            continue;
        }
        loads ? use_whole(command, {*target.view}, 0) : note_whole(*target.view);
        if (is_in_scene()) drawn_whole_.push_back(target.view->image->id);
    }
    // Nothing can be put before a draw of such a pass, so the likeliest need is met now.
    if (is_past_scene_ && (pass.runs_secondaries || pass.subpass_count > 1)) {
        for (const Placement& placement : placements_.all) {
            if (is_scene_depth(scaler_.device, scaler_.profile.scene.depth, placement.image.view))
                use_whole(command, {placement.image.view}, 0);
        }
    }
    expand_wanted(command);
}

bool Shrinker::before_draw(const Command& command, bool is_quad, bool is_geometry) {
    constexpr VkPipelineBindPoint kPoint = VK_PIPELINE_BIND_POINT_GRAPHICS;
    if (commands_.pass() == nullptr) return false;
    if (commands_.pass()->inherited) {
        PassKind kind = kind_of_pass();
        if (guesses_.empty() || guesses_.back().first != kind) {
            scale_pass(scaler_.is_shrunk(kind));
            guesses_.emplace_back(std::move(kind), is_pass_shrunk_);
        }
    }
    const Pipeline* pipeline = commands_.pipeline(kPoint);
    if (is_pass_shrunk_) {
        if (!commands_.viewport()) notes().fail("a draw of the scene has several viewports, or none");
    } else if (std::exchange(searched_, pipeline) != pipeline || is_quad) {
        use_whole(command, commands_.resources(kPoint), pipeline->fragment_hash);
    }
    return bind(kPoint, is_pass_shrunk_, is_geometry);
}

void Shrinker::before_dispatch(const Command& command, const Dispatch& dispatch) {
    constexpr VkPipelineBindPoint kPoint = VK_PIPELINE_BIND_POINT_COMPUTE;
    const std::vector<Resource> resources = commands_.resources(kPoint);
    const VkExtent2D scene = scaler_.scene_size;
    std::optional<VkExtent2D> covered;
    if (is_in_scene()) {
        if (std::ranges::any_of(rules_.also, [&](const Anchor& anchor) { return command.is(anchor); })) covered = scene;
        for (const Resource& resource : resources) {
            if (resource.type != VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || !resource.view || !is_target(*resource.view))
                continue;
            covered = is_padded(resource.view->size(), scene) ? scene : resource.view->size();
            note_shrunk({*resource.view, resource.layout}, *covered, false);
        }
    }
    if (!covered) {
        use_whole(command, resources, commands_.pipeline(kPoint)->compute_hash);
    } else if (is_grid_over({dispatch.x, dispatch.y}, *covered)) {
        commands_.scale_dispatch(shrink());
    }
    bind(kPoint, covered.has_value(), false);
}

void Shrinker::before_transfer(const Command& command) {
    const Transfer& transfer = *command.transfer;
    const ImageInUse destination{transfer.destination, transfer.destination_layout};
    const Placement* source = placements_.find(transfer.source);
    const bool is_shrunk = is_in_scene() && is_target(transfer.destination);
    const bool reads_corner = is_shrunk && (source != nullptr ? source->state != kWhole : is_target(transfer.source));
    if (!reads_corner) use_whole(command, {transfer.source, transfer.source_layout}, 0);
    if (!is_shrunk) use_whole(command, destination, 0);
    expand_wanted(command);
    if (!is_shrunk) return;
    if (!reads_corner && transfer.kind != std::string_view("blit")) {
        return notes().fail("a picture of full size is copied to " +
                            describe_scene_image(scaler_.device, *transfer.destination.image) +
                            ": add its source to scale.targets");
    }
    note_shrunk(destination, far_corner_of(transfer.destination_area), false);
    commands_.scale_transfer(reads_corner ? shrink() : Scale{}, shrink());
}

void Shrinker::before_secondary(const Shrinker& secondary) {
    const ScalingNotes& theirs = secondary.report_.stretches.back().scaling;
    for (const auto& [kind, shrunk] : secondary.guesses_) {
        if (shrunk == is_pass_shrunk_) continue;
        scaler_.learn(kind, is_pass_shrunk_);
        notes().fail("secondary command buffers cannot tell the scene's passes from others");
    }
    const bool has_own_passes = commands_.pass() == nullptr;
    if (theirs.sizing && (has_own_passes || !secondary.guesses_.empty()) &&
        ((has_own_passes ? !is_in_scene() : !is_pass_shrunk_) || theirs.sizing->scale != shrink())) {
        notes().fail("a secondary command buffer was recorded for another scale");
    }
    if (!theirs.failure.empty()) notes().fail(theirs.failure);

    const Command command(commands_, Command::Kind::kPass);
    for (const WholeUse& use : theirs.whole_uses) {
        if (has_own_passes || !is_pass_shrunk_) use_whole(command, {{.image = use.image}}, use.shader);
    }
    expand_wanted(command);
    for (const Placement& change : theirs.changes) place(change);
    for (const SizeBlock& block : theirs.blocks)
        notes().blocks.emplace_back(block).uploads_before = report_.stretches.back().uploads.size();
    notes().pushed_sizes |= theirs.pushed_sizes;
}

bool Shrinker::before_upscale(const Command& command) {
    if (has_given_up_) return false;
    // The pass will be resumed at full size.
    if (command.kind == Command::Kind::kDraw && commands_.obstacle_to_interrupting() == nullptr) scale_pass(false);
    return true;
}

void Shrinker::after_upscale(const Command& command, const UpscaleJob& job, bool has_run) {
    is_past_scene_ = true;
    stand_ins_.start_afresh();
    drawn_whole_.clear();
    searched_ = nullptr;
    // Earlier command buffers are taken to have shrunk what they did in the last frame.
    for (Placement placement : has_given_up_ ? std::vector<Placement>{} : scaler_.last_scene()) {
        if (placements_.find(placement.image.view) != nullptr || used_.contains(placement.image.view.image->id))
            continue;
        placement.scale = sizing_().scale;
        placement.image.layout = VK_IMAGE_LAYOUT_UNDEFINED;
        placements_.put(placement);
    }
    placements_.finish_scene();
    for (const ImageInUse* input : {&job.color, &job.depth, &job.velocity}) {
        if (Placement* placement = placements_.find(input->view)) {
            placement->image.layout = input->layout;
            placement->is_color = input == &job.color;
        }
    }
    if (has_run && job.destination.view.image) note_whole(job.destination.view);

    if (command.kind != Command::Kind::kDraw || is_pass_shrunk_) return;
    for (const Target& target : commands_.pass()->targets) {
        if (target.view) use_whole(command, {*target.view}, 0);
    }
    expand_wanted(command);
}

}  // namespace vernier::layer
