#include "layer/analyzer/scale_draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "layer/temporal/rules.hpp"

namespace vernier::layer {
namespace {

// A step or a transfer before the upscale.
struct SceneWork {
    Place place;
    const CapturedPass* pass = nullptr;
    const Step* step = nullptr;  // null for a transfer
    std::vector<BoundImage> reads;
    std::set<uint32_t> writes;  // with all its attachments
};

class ScaleDrafter {
public:
    ScaleDrafter(const Capture& capture, const SceneOutline& scene) : capture_(capture), scene_(scene) {
        list_work();
        for (size_t known = 0; known != images_.size();) {
            known = images_.size();
            for (const SceneWork& work : work_) add_images_of(work);
        }
    }

    Profile::Scaling run(std::vector<Unscalable>& unscalable) {
        for (const SceneWork& work : work_) {
            const bool is_scaled = writes_scene(work);
            if (is_scaled) add_targets(work);
            if (is_scaled && work.step != nullptr) add_sizes(*work.step);
            std::string cause = is_scaled ? doubt_about(work) : "";
            if (!is_scaled && reads_scene(work)) {
                cause = work.writes.empty()
                            ? "It reads the scene and writes no image. If its groups tile the screen, add it to "
                              "scale.also; otherwise upscale before it."
                            : "It reads the scene, and writes an image of another shape. Upscale before it.";
            }
            const bool is_repeated = !unscalable.empty() && unscalable.back().place.pass == work.place.pass &&
                                     unscalable.back().cause == cause;
            if (!cause.empty() && !is_repeated) unscalable.push_back({work.place, cause});
        }
        return rules_;
    }

private:
    void list_work() {
        for (size_t index = 0; index < capture_.frame.passes.size(); ++index) {
            const CapturedPass& pass = capture_.frame.passes[index];
            SceneWork common{{index}, &pass};
            for (const CapturedTarget& target : pass.targets) common.writes.insert(target.use.image);
            if (pass.source && common.place < scene_.end) work_.emplace_back(common).reads = {{*pass.source}};
            for (; common.place.step < pass.steps.size() && common.place < scene_.end; ++common.place.step) {
                SceneWork& work = work_.emplace_back(common);
                work.step = &pass.steps[common.place.step];
                for (const BoundImage& bound : work.step->images) {
                    if (!common.writes.contains(bound.use.image)) work.reads.push_back(bound);
                }
            }
        }
        for (const SceneWork& work : work_) {
            for (const uint32_t image : work.writes) first_writes_.emplace(image, work.place);
        }
    }

    [[nodiscard]] VkExtent2D size_of(uint32_t image) const {
        return {capture_.images.at(image).extent.width, capture_.images.at(image).extent.height};
    }

    [[nodiscard]] bool follows_scene_size(uint32_t image) const {
        return std::ranges::any_of(kSceneShares,
                                   [&](double share) { return is_padded(size_of(image), scene_.size, share); });
    }

    [[nodiscard]] bool is_fresh(const BoundImage& read, const SceneWork& reader) const {
        const auto written = first_writes_.find(read.use.image);
        return written != first_writes_.end() && written->second < reader.place;
    }

    [[nodiscard]] bool writes_scene(const SceneWork& work) const {
        return std::ranges::any_of(work.writes, [&](uint32_t image) { return images_.contains(image); });
    }

    [[nodiscard]] bool reads_scene(const SceneWork& work) const {
        return std::ranges::any_of(work.reads, [&](const BoundImage& read) {
            return images_.contains(read.use.image) && is_fresh(read, work);
        });
    }

    // What is made from the scene belongs to it, and so does what it reads by the pixel.
    void add_images_of(const SceneWork& work) {
        if (!writes_scene(work) && !reads_scene(work)) return;
        for (const uint32_t image : work.writes) {
            if (follows_scene_size(image)) images_.insert(image);
        }
        for (const BoundImage& read : work.reads) {
            if (writes_scene(work) && !read.by_uv && is_fresh(read, work) && follows_scene_size(read.use.image))
                images_.insert(read.use.image);
        }
    }

    template <typename Rule>
    static void add_once(std::vector<Rule>& rules, const Rule& rule) {
        if (std::ranges::count(rules, rule) == 0 && rules.size() < kMaxSizeRules) rules.push_back(rule);
    }

    // The scene's depth needs no rule, and one attachment names a pass. Both ends of a copy must be named.
    void add_targets(const SceneWork& work) {
        const bool is_draw = work.pass->kind == "render";
        if (is_draw && work.writes.contains(scene_.depth)) return;
        std::vector<uint32_t> named(work.writes.begin(), work.writes.end());
        if (work.step == nullptr) named.push_back(work.pass->source->image);
        for (const uint32_t image : named) {
            if (!images_.contains(image) || image == scene_.depth) continue;
            add_once(rules_.targets, scene_.rule_for(image));
            if (is_draw) return;
        }
    }

    void add_sizes(const Step& step) {
        for (const ConstantBlock& block : step.constants) {
            if (block.kind == std::string_view("storage")) continue;
            SizeRule rule{.set = block.slot.set, .binding = block.slot.binding};
            if (block.buffer == 0)
                rule = {.shader =
                            step.compute_hash | (step.fragment_hash != 0 ? step.fragment_hash : step.vertex_hash)};
            for (const double share : kSceneShares) {
                const double width = std::floor(share * scene_.size.width),
                             height = std::floor(share * scene_.size.height);
                add_matches(block, {width, height}, rule);
                rule.kind = VNR_SIZE_RECIPROCAL;
                add_matches(block, {1 / width, 1 / height}, rule);
                rule.kind = VNR_SIZE_PIXELS;
            }
        }
    }

    void add_matches(const ConstantBlock& block, std::array<double, 2> pair, SizeRule rule) {
        for (size_t at = 0;; at += 2 * sizeof(float)) {
            at = vnr_find_signature(block.bytes.data(), block.bytes.size(), at, pair.data(), pair.size());
            if (at == VNR_NOT_FOUND) return;
            rule.offset = static_cast<int32_t>(at);
            add_once(rules_.sizes, rule);
        }
    }

    [[nodiscard]] std::string doubt_about(const SceneWork& work) const {
        for (const uint32_t image : work.writes) {
            if (capture_.images.at(image).samples > 1) return "It is multisampled.";
        }
        for (const BoundImage& read : work.reads) {
            if (!follows_scene_size(read.use.image)) continue;
            if (!is_fresh(read, work) && (images_.contains(read.use.image) || is_written_later(read.use.image)))
                return fmt::format("It reads image #{} as the last frame left it, which is at full size.",
                                   read.use.image);
            if (images_.contains(read.use.image) && read.by_uv) {
                return fmt::format(
                    "It samples image #{} by uv, and does not ask its size. Unless a constant scales that uv, it "
                    "will read outside the corner that holds the scene.",
                    read.use.image);
            }
        }
        if (work.step == nullptr) return {};
        if (work.step->draws == 0) {
            const bool is_grid = std::ranges::any_of(work.writes, [&](uint32_t image) {
                return images_.contains(image) &&
                       is_grid_over({work.step->groups[0], work.step->groups[1]}, size_of(image));
            });
            return is_grid ? "" : "Its groups are indirect or no grid, and are kept. It must check the size itself.";
        }
        if (!work.step->viewport) return "It has several viewports, or none.";
        const VkRect2D area = area_of(*work.step->viewport);
        const bool is_shifted = area.offset.x != 0 || area.offset.y != 0;
        return is_shifted && is_padded(area.extent, scene_.size) ? "The scene does not begin at its target's corner."
                                                                 : "";
    }

    [[nodiscard]] bool is_written_later(uint32_t image) const {
        return std::ranges::any_of(capture_.frame.passes, [&](const CapturedPass& pass) {
            return std::ranges::any_of(pass.targets, [&](const CapturedTarget& one) { return one.use.image == image; });
        });
    }

    const Capture& capture_;
    const SceneOutline& scene_;
    std::vector<SceneWork> work_;
    std::map<uint32_t, Place> first_writes_;
    std::set<uint32_t> images_{scene_.color, scene_.depth};
    Profile::Scaling rules_;
};

}  // namespace

Profile::Scaling draft_scale(const Capture& capture, const SceneOutline& scene, std::vector<Unscalable>& unscalable) {
    return ScaleDrafter(capture, scene).run(unscalable);
}

}  // namespace vernier::layer
