#include "layer/scaling/scaler.hpp"

#include <fmt/core.h>

#include <utility>

namespace vernier::layer {

using enum Placement::State;

constexpr char kMixedScales[] = "the game records a frame before it has submitted the last, so their scales got mixed";

std::string unscaled_use(const Device& device, const WholeUse& use) {
    return fmt::format("{} uses {} before upscale.at, and is not scaled: add what it writes to scale.targets",
                       use.shader != 0 ? "shader " + hash_text(use.shader) : "a pass or a copy",
                       describe_scene_image(device, *use.image));
}

void Escort::renew(const CommandBuffer& commands) {
    if (!commands.may_be_running()) {
        *this = {};
        return;
    }
    for (std::shared_ptr<OwnedCommands>* own : {&prelude, &sequel}) {
        piles_up |= *own != nullptr;
        if (*own) loans.push_back(std::move(*own));
    }
}

Scaler::Scaler(const Device& its_device, const Profile& its_profile)
    : device(its_device),
      profile(its_profile),
      governor(device, profile.scale),
      expander(device),
      stock(device),
      filler_(device, profile.scale.sizes) {}

Sizing Scaler::sizing_for(uint64_t frame, VkExtent2D scene) {
    constexpr double kBiasStep = 0.25;  // in levels; each step takes samplers of its own
    const Scale scale = governor.scale_for(frame, scene);
    const vnr_upscaler* upscaler = vnr_upscaler_find(profile.upscale.upscaler.c_str());
    const double bias = profile.scale.sampler_bias * vnr_upscaler_mip_bias(upscaler, static_cast<float>(1 / scale.x));
    return {scale, static_cast<float>(kBiasStep * std::round(bias / kBiasStep)), frame};
}

std::vector<Placement> Scaler::last_scene() {
    const std::scoped_lock lock(mutex_);
    return last_scene_;
}

bool Scaler::is_shrunk(const PassKind& kind) {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(shrunk_kinds_, [&](const PassKind& known) {
        return known.formats == kind.formats && (kind.viewport[0] == 0 || known.viewport == kind.viewport);
    });
}

void Scaler::learn(const PassKind& kind, bool shrunk) {
    constexpr size_t kMostKinds = 64;
    const std::scoped_lock lock(mutex_);
    std::erase(shrunk_kinds_, kind);
    if (shrunk_kinds_.size() == kMostKinds) shrunk_kinds_.erase(shrunk_kinds_.begin());
    if (shrunk) shrunk_kinds_.push_back(kind);
}

void Scaler::fail(const std::string& cause) {
    if (failure_.empty()) failure_ = cause;
}

VkCommandBuffer Scaler::open(std::shared_ptr<OwnedCommands>& own, const CommandBuffer& commands) {
    if (is_suspended_) throw std::runtime_error("a pass is suspended there");
    if (!own) {
        own = spare_commands_[commands.queue_family].take(device, commands.queue_family);
        full_barrier(device, own->begin());
    }
    return own->handle();
}

void Scaler::fill(const CommandBuffer& commands, const SizeBlock& block, const BlockFiller::Contents& contents,
                  Escort& escort) {
    const auto prelude = [&] { return open(escort.prelude, commands); };
    try {
        found_sizes_ |= filler_.fill(block, contents, scene_size, prelude, escort.loans);
    } catch (const std::exception& error) {
        fail(std::string("for scale.sizes, ") + error.what());
    }
}

void Scaler::expand(const CommandBuffer& commands, Placement& placement, std::shared_ptr<OwnedCommands>& own,
                    Escort& escort) {
    try {
        expander.require_fit(placement, commands.queue_family);
        if (!placement.scale.is_whole()) expander.expand(open(own, commands), placement, escort.loans);
    } catch (const std::exception& error) {
        fail(describe_scene_image(device, *placement.image.view.image) + " is needed at full size, but " +
             error.what());
    }
    placement.state = kWhole;
}

void Scaler::gather(const CommandBuffer& commands, const ScalingNotes& notes, bool draws_scene, Escort& escort) {
    std::erase_if(placements_.all, [](const Placement& one) { return one.image.view.image->destroyed.load(); });
    const bool is_mixed = notes.sizing && sizing_ && notes.sizing->scale != sizing_->scale;
    if (is_mixed) fail(kMixedScales);
    for (Placement& placement : placements_.all) {
        const auto use = std::ranges::find(notes.whole_uses, placement.image.view.image, &WholeUse::image);
        const bool is_used = use != notes.whole_uses.end();
        if (is_used && placement.state == kUnfinished) fail(unscaled_use(device, *use));
        // The layer may have stopped scaling in the middle of a frame.
        const bool is_continued = is_mixed && notes.sizing->scale.is_whole() && placement.state == kUnfinished;
        if ((is_used || is_continued) && placement.state != kWhole) expand(commands, placement, escort.prelude, escort);
    }
    if (!notes.failure.empty()) fail(notes.failure);

    for (const Placement& change : notes.changes) {
        const Placement* before = placements_.find(change.image.view);
        if (change.state == kUnfinished && change.was_loaded && !sizing_ && !draws_scene && before != nullptr &&
            before->state == kWhole) {
            fail("a later command buffer draws to " + describe_scene_image(device, *change.image.view.image) +
                 " after the upscale: give upscale.at the key after_scene = true");
        }
        if (before != nullptr || change.state != kWhole) placements_.put(change);
        if (change.state == kUnfinished) scene_.put(change);
    }
    if (notes.sizing) sizing_ = notes.sizing;
    found_sizes_ |= notes.pushed_sizes;
}

void Scaler::end_commands(const CommandBuffer& commands, Escort& escort) {
    is_suspended_ = !commands.can_add_work();
    if (escort.piles_up) fail("a command buffer that is replayed with SIMULTANEOUS_USE uses what scale has shrunk");
    for (Placement& placement : placements_.all) {
        const VkImageLayout layout = commands.layout_of(placement.image.view);
        if (layout != VK_IMAGE_LAYOUT_UNDEFINED) placement.image.layout = layout;
        // Some games keep an image in that layout between the command buffers of a frame, and are not scaled.
        if (placement.state == kWhole || layout != VK_IMAGE_LAYOUT_PRESENT_SRC_KHR) continue;
        if (placement.state == kUnfinished) fail("the scene is made ready to present before upscale.at");
        expand(commands, placement, escort.sequel, escort);
    }
    for (const std::shared_ptr<OwnedCommands>& own : {escort.prelude, escort.sequel}) {
        if (!own) continue;
        full_barrier(device, own->handle());
        own->end();
    }
}

void Scaler::check_frame(std::optional<Scale> scale) {
    if (sizing_ && scale && sizing_->scale != *scale) fail(kMixedScales);
    const std::vector<SizeRule>& rules = profile.scale.sizes;
    for (size_t index = 0; index < rules.size(); ++index) {
        if ((found_sizes_ >> index & 1) == 0 && !rules[index].optional)
            fail(fmt::format("scale.sizes[{}] = {} finds no size of the scene", index, to_string(rules[index])));
    }
}

// A cause that shows only in a scaled frame would otherwise make every other frame a blurred one.
void Scaler::end_frame(bool is_sound) {
    constexpr uint32_t kLongestRest = 240, kFramesToForgive = 240;
    const bool was_shrunk = sizing_ && !sizing_->scale.is_whole();
    if (!is_sound && was_shrunk) rest_ = std::exchange(next_rest_, std::min(4 * next_rest_ + 4, kLongestRest));
    if (is_sound && rest_ > 0) --rest_;
    calm_frames_ = is_sound && was_shrunk ? calm_frames_ + 1 : 0;
    if (calm_frames_ == kFramesToForgive) next_rest_ = 0;

    governor.end_frame(is_sound && sizing_ ? sizing_->frame : 0);
    placements_.finish_scene();
    if (sizing_) {
        const std::scoped_lock lock(mutex_);
        last_scene_ = std::exchange(scene_.all, {});
    }
    sizing_.reset();
    found_sizes_ = 0;
    failure_.clear();
}

}  // namespace vernier::layer
