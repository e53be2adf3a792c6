#include "layer/analyzer/suggestions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "layer/analyzer/scale_draft.hpp"
#include "layer/profile/draft.hpp"
#include "layer/profile/formats.hpp"

namespace vernier::layer {
namespace {

using Images = std::set<uint32_t>;

// A step or a transfer, by the images that it touches.
struct Action {
    Place place;
    const Step* step = nullptr;           // null for a transfer
    Images reads;                         // through samplers, or as a transfer's source
    Images writes;                        // colour; a storage image counts as written
    uint32_t first_color = 0, depth = 0;  // attachments, or 0

    [[nodiscard]] bool is_draw() const { return step != nullptr && step->draws > 0; }
    [[nodiscard]] bool tests(uint32_t image) const { return is_draw() && depth == image && step->depth.test; }
};

std::vector<Action> list_actions(const CapturedFrame& frame) {
    std::vector<Action> actions;
    for (size_t index = 0; index < frame.passes.size(); ++index) {
        const CapturedPass& pass = frame.passes[index];
        Action common{.place = {index}};
        for (const CapturedTarget& target : pass.targets) {
            if (target.role == std::string_view("depth")) {
                common.depth = target.use.image;
            } else {
                common.writes.insert(target.use.image);
            }
        }
        // What is multisampled can only be used once it is resolved.
        for (const char* role : {"color", "resolve"}) {
            if (const CapturedTarget* target = pass.target(role)) common.first_color = target->use.image;
        }
        if (pass.source) actions.emplace_back(common).reads = {pass.source->image};
        for (const Step& step : pass.steps) {
            Action& action = actions.emplace_back(common);
            action.step = &step;
            for (const BoundImage& bound : step.images)
                (bound.storage ? action.writes : action.reads).insert(bound.use.image);
            ++common.place.step;
        }
    }
    return actions;
}

bool meet(const Images& a, const Images& b) {
    return std::ranges::any_of(a, [&](uint32_t image) { return b.contains(image); });
}

class Detective {
public:
    explicit Detective(const Capture& capture) : capture_(capture), actions_(list_actions(capture.frame)) {}

    Suggestions run() {
        find_depth();
        if (!found_.depth) {
            found_.doubts.emplace_back("No draw writes both depth and colour, so this frame seems to hold no scene.");
            return found_;
        }
        find_scene_color();
        find_ui();
        find_matrices();
        draft_profile();
        return found_;
    }

private:
    using Iterator = std::vector<Action>::const_iterator;

    [[nodiscard]] const CapturedImage& image(uint32_t id) const { return capture_.images.at(id); }
    [[nodiscard]] bool is_scene_sized(uint32_t id) const {
        const VkExtent3D size = image(id).extent, scene = image(*found_.depth).extent;
        return is_about(size.width, scene.width) && is_about(size.height, scene.height);
    }
    static bool is_about(double side, double other) { return std::abs(side - other) <= kPadding; }

    // Shadow maps have no colour, and reflections are smaller or of another shape.
    void find_depth() {
        std::map<uint32_t, double> scores;
        for (const Action& action : actions_) {
            if (action.first_color != 0 && action.depth != 0 && action.tests(action.depth))
                scores[action.depth] += action.step->draws;
        }
        const auto [width, height] = capture_.swapchain_size;
        double best = 0;
        for (const auto& [id, draws] : scores) {
            const VkExtent3D size = image(id).extent;
            const double shape = 1.0 * size.width * height / (1.0 * size.height * width);
            const double score = std::sqrt(draws) * size.width * size.height * (std::abs(shape - 1) < 0.1 ? 1 : 0.1);
            if (score > best) {
                best = score;
                found_.depth = id;
            }
        }
    }

    // Lighting, fog and resolving still belong to the scene. Post-processing begins with the first action that takes
    // the scene's colour elsewhere, and needs neither its depth nor another of its surfaces.
    void find_scene_color() {
        const uint32_t depth = *found_.depth;
        for (auto action = actions_.begin(); action != actions_.end(); ++action) {
            if (action->tests(depth) && action->first_color != 0) scene_end_ = action;
        }
        uint32_t color = scene_end_->first_color;
        Images geometry = scene_end_->writes;
        geometry.erase(color);
        geometry.insert(depth);
        for (auto action = std::next(scene_end_); action != actions_.end(); ++action) {
            if (!action->reads.contains(color) || action->writes.contains(color) || action->writes.empty()) continue;
            if (image(color).samples == 1 && !meet(action->reads, geometry)) {
                found_.post_processing = action->place;
                post_ = &*action;
                break;
            }
            const uint32_t written = action->first_color != 0 ? action->first_color : *action->writes.begin();
            if (is_scene_sized(written)) color = written;
        }
        found_.scene_color = color;
        if (image(depth).samples > 1)
            found_.doubts.emplace_back(
                "The scene is multisampled. Switch that off in the game before using a profile.");
    }

    // The UI blends, ignores depth, and samples nothing that the frame has drawn.
    void find_ui() {
        Images drawn;
        for (const Action& action : actions_) {
            const bool is_late = action.place > found_.post_processing.value_or(scene_end_->place);
            if (is_late && action.is_draw() && action.step->blends && !action.tests(*found_.depth) &&
                !meet(action.reads, drawn)) {
                found_.ui = action.place;
                ui_ = &action;
                return;
            }
            drawn.insert(action.writes.begin(), action.writes.end());
            drawn.insert(action.depth);
        }
    }

    // The same block of the next frame, if that frame has the same draw.
    [[nodiscard]] std::span<const std::byte> counterpart(const Action& action, size_t block) const {
        const auto is_same = [&](const Step& step) {
            return step.vertex_hash == action.step->vertex_hash && step.fragment_hash == action.step->fragment_hash &&
                   block < step.constants.size() && step.constants[block].slot == action.step->constants[block].slot;
        };
        if (action.place.pass >= capture_.next_frame.passes.size()) return {};
        const std::vector<Step>& steps = capture_.next_frame.passes[action.place.pass].steps;
        if (action.place.step < steps.size() && is_same(steps[action.place.step]))
            return steps[action.place.step].constants[block].bytes;
        const auto found = std::ranges::find_if(steps, is_same);
        return found != steps.end() ? std::span(found->constants[block].bytes) : std::span<const std::byte>{};
    }

    [[nodiscard]] VkExtent2D scene_size() const {
        const VkExtent3D whole = image(*found_.depth).extent;
        const auto first = std::ranges::find_if(actions_, [&](const Action& one) { return one.tests(*found_.depth); });
        const auto& viewport = first->step->viewport;
        return viewport ? VkExtent2D{static_cast<uint32_t>(viewport->width),
                                     static_cast<uint32_t>(std::abs(viewport->height))}
                        : VkExtent2D{whole.width, whole.height};
    }

    void search_block(const Action& action, size_t index) {
        const ConstantBlock& block = action.step->constants[index];
        // With the frames in this order, copies of the last frame's matrices show themselves.
        std::span<const std::byte> earlier = block.bytes, later = counterpart(action, index);
        if (later.size() != earlier.size()) later = std::exchange(earlier, {});
        if (block.kind != std::string_view("push"))
            samples_.push_back({block.slot.set, block.slot.binding, later, earlier});

        const VkExtent2D size = scene_size();
        const vnr_matrix_search search{later.data(), later.size(), earlier.empty() ? nullptr : earlier.data(),
                                       static_cast<float>(size.width) / static_cast<float>(std::max(size.height, 1U))};
        std::array<vnr_found_matrix, kMatricesListed> matrices{};
        for (const vnr_found_matrix& matrix :
             std::span(matrices).first(vnr_find_matrices(&search, matrices.data(), matrices.size()))) {
            found_.matrices.push_back({action.place, index, matrix});
            found_.camera_moved |= matrix.changed;
        }
    }

    void find_matrices() {
        std::set<std::pair<uint32_t, VkDeviceSize>> searched;
        for (const Action& action : actions_) {
            for (size_t index = 0; action.tests(*found_.depth) && index < action.step->constants.size(); ++index) {
                const ConstantBlock& block = action.step->constants[index];
                if (!block.bytes.empty() && (block.buffer == 0 || searched.emplace(block.buffer, block.offset).second))
                    search_block(action, index);
            }
        }
        std::stable_sort(found_.matrices.begin(), found_.matrices.end(),
                         [](const auto& a, const auto& b) { return a.found.score > b.found.score; });
        found_.matrices.resize(std::min(found_.matrices.size(), kMatricesListed));
        if (!found_.matrices.empty() && !found_.camera_moved)
            found_.doubts.emplace_back("No matrix changed. A capture taken while the camera moves ranks them better.");
    }

    [[nodiscard]] TargetRule rule_for(uint32_t id) const {
        const CapturedImage& described = image(id);
        TargetRule rule;
        if (find_target_format(described.format) != nullptr) rule.format = described.format;
        if (std::ranges::all_of(described.name, [](char letter) { return letter >= ' ' && letter <= '~'; }))
            rule.name = described.name;
        const auto [width, height] = capture_.swapchain_size;
        const double scale = std::round(100.0 * scene_size().width / width) / 100;
        for (const double share : kSceneShares) {
            if (!rule.scale && is_about(share * scale * width, described.extent.width) &&
                is_about(share * scale * height, described.extent.height)) {
                rule.scale = share * scale;
            }
        }
        if (!rule.scale) rule.size = {described.extent.width, described.extent.height};
        return rule;
    }

    [[nodiscard]] Anchor anchor_for(const Action& action) const {
        if (action.step == nullptr) return {.target = rule_for(*action.writes.begin()), .after_scene = true};
        const Step& step = *action.step;
        const uint64_t hash = step.compute_hash != 0 ? step.compute_hash : step.fragment_hash;
        Anchor anchor{.shader = hash};
        // The scene may use the same shader.
        if (std::any_of(actions_.data(), &action, [&](const Action& earlier) {
                return earlier.step != nullptr &&
                       (earlier.step->fragment_hash == hash || earlier.step->compute_hash == hash);
            })) {
            anchor.after_scene = true;
            if (action.is_draw()) anchor.depth_test = step.depth.test;
        }
        return anchor;
    }

    // The first thing after the last opaque surface that adds to the lit colour.
    [[nodiscard]] const Action* find_first_effect(const Action& upscale) const {
        const Action* effect = nullptr;
        bool is_lit = false;
        for (const Action& action : std::span(actions_.data(), &upscale)) {
            if (!action.writes.contains(*found_.scene_color)) continue;
            const bool adds = action.step != nullptr && (!action.is_draw() || action.step->blends);
            if (action.is_draw() && !adds) effect = nullptr;
            if (adds && is_lit && effect == nullptr) effect = &action;
            is_lit = true;
        }
        return effect;
    }

    void draft_profile() {
        const Action* upscale = post_ != nullptr ? post_ : ui_;
        const auto constants = draft_constants(samples_, scene_size());
        if (upscale == nullptr)
            found_.doubts.emplace_back("Nothing follows the scene, so the draft's upscale.at is a guess.");
        if (!constants) {
            found_.doubts.emplace_back(
                "No buffer that the scene's first draws bind holds a camera, so there is no draft.");
            return;
        }
        Profile profile{.constants = *constants};
        profile.scene.color = rule_for(*found_.scene_color);
        profile.scene.depth = rule_for(*found_.depth);
        profile.upscale.at =
            upscale != nullptr ? anchor_for(*upscale) : Anchor{.depth_test = false, .after_scene = true};
        if (upscale != nullptr) {
            const bool stretches =
                upscale == post_ && std::ranges::any_of(post_->writes, [&](uint32_t id) {
                    return image(id).extent.width > image(*found_.scene_color).extent.width + kPadding;
                });
            profile.upscale.replace = stretches;
            if (const Action* effect = find_first_effect(*upscale)) profile.reactive.from = anchor_for(*effect);
        }
        const SceneOutline outline{*found_.scene_color, *found_.depth, scene_size(),
                                   upscale != nullptr ? upscale->place : Place{scene_end_->place.pass + 1},
                                   [this](uint32_t id) { return rule_for(id); }};
        profile.scale = draft_scale(capture_, outline, found_.unscalable);
        if (ui_ != nullptr) profile.frame.ui = anchor_for(*ui_);
        // A frame that is shown before its own scene is drawn must be the last one's.
        const auto shown = std::ranges::find_if(actions_, [&](const Action& action) {
            return std::ranges::any_of(action.writes, [&](uint32_t id) { return image(id).presentable; });
        });
        profile.frame.shown_late = shown < scene_end_ && !image(*found_.scene_color).presentable;
        found_.profile = write_profile(profile);
    }

    static constexpr double kPadding = 8;  // pixels
    static constexpr size_t kMatricesListed = 8;

    const Capture& capture_;
    std::vector<Action> actions_;
    Iterator scene_end_;  // the last draw that tests the scene's depth
    const Action* post_ = nullptr;
    const Action* ui_ = nullptr;
    std::vector<ConstantsSample> samples_;
    Suggestions found_;
};

}  // namespace

Suggestions suggest(const Capture& capture) {
    Suggestions found = Detective(capture).run();
    if (const uint32_t unseen = capture.frame.unseen_command_buffers) {
        found.doubts.push_back(fmt::format(
            "{} of the frame's command buffers are missing. Those that were recorded long before it can be captured "
            "with --capture-frame; the log names any other cause.",
            unseen));
    }
    if (std::ranges::any_of(capture.frame.passes, &CapturedPass::replayed))
        found.doubts.emplace_back(
            "The game replays command buffers. Their draws cannot be jittered, as a profile needs.");
    return found;
}

}  // namespace vernier::layer
