// Render scale in one command buffer. The scene's commands are shrunk into a corner of their targets. Any other command
// that uses one of those first has its picture stretched over the whole.
#pragma once

#include <unordered_set>

#include "layer/scaling/scaler.hpp"
#include "layer/temporal/report.hpp"

namespace vernier::layer {

// It writes to the last stretch of the report, and gives the game's commands their scale.
class Shrinker {
public:
    // `sizing` is asked as late as possible, and must give the same until the frame's boundary.
    Shrinker(Scaler& scaler, CommandBuffer& commands, Report& report, const std::atomic<bool>& is_frame_past_scene,
             std::function<Sizing()> sizing);

    Governor::Stopwatch stopwatch;

    // Each comes after whatever the profile's anchors do there.
    void before_pass(const Command& command);
    // Returns whether it must hear the next draw, even if that is like this one.
    bool before_draw(const Command& command, bool is_quad, bool is_geometry);
    void before_dispatch(const Command& command, const Dispatch& dispatch);
    void before_transfer(const Command& command);
    void before_secondary(const Shrinker& secondary);

    // False if the scene has had to be stretched already.
    bool before_upscale(const Command& command);
    // In the new stretch.
    void after_upscale(const Command& command, const UpscaleJob& job, bool has_run);
    void begin_frame() { is_past_scene_ = has_given_up_ = false; }

private:
    ScalingNotes& notes() { return report_.stretches.back().scaling; }
    [[nodiscard]] bool is_in_scene() const { return !is_past_scene_ && !has_given_up_ && !is_frame_past_scene_; }
    [[nodiscard]] bool is_target(const ImageView& view) const;
    [[nodiscard]] PassKind kind_of_pass() const;

    Scale shrink();
    void scale_pass(bool shrunk);
    void place(const Placement& placement);
    void note_shrunk(const ImageInUse& image, VkExtent2D used, bool loads);
    void note_whole(const ImageView& view);
    void use_whole(const Command& command, const ImageInUse& image, uint64_t shader);
    void use_whole(const Command& command, std::span<const Resource> resources, uint64_t shader);
    void expand_wanted(const Command& command);
    bool bind(VkPipelineBindPoint point, bool shrunk, bool biased);

    Scaler& scaler_;
    const Profile::Scaling& rules_;
    CommandBuffer& commands_;
    Report& report_;
    const std::atomic<bool>& is_frame_past_scene_;  // by another command buffer
    std::function<Sizing()> sizing_;
    StandIns stand_ins_;
    Loans loans_;

    Placements placements_;              // that this command buffer knows
    std::vector<Placement> wanted_;      // at full size, by the next command
    std::unordered_set<uint32_t> used_;  // the images in its notes' whole_uses
    std::vector<uint32_t> drawn_whole_;  // images, since the last upscale
    bool is_past_scene_ = false, has_given_up_ = false;
    bool is_pass_shrunk_ = false;
    const Pipeline* searched_ = nullptr;              // for images that it reads
    std::vector<std::pair<PassKind, bool>> guesses_;  // of a secondary command buffer: whether its pass is shrunk
};

}  // namespace vernier::layer
