// Render scale for the frame as a whole: where each image's picture lies as command buffers are submitted, and whether
// every rule still holds. docs/render-scale.md says how it works.
#pragma once

#include "layer/scaling/block_filler.hpp"
#include "layer/scaling/expander.hpp"
#include "layer/scaling/governor.hpp"
#include "layer/scaling/stand_ins.hpp"

namespace vernier::layer {

// All that a secondary command buffer may know of its pass.
struct PassKind {
    std::vector<VkFormat> formats;
    std::array<uint32_t, 2> viewport{};

    bool operator==(const PassKind&) const = default;
};

// The layer's own command buffers round one of the game's.
struct Escort {
    std::shared_ptr<OwnedCommands> prelude, sequel;
    Loans loans;
    bool piles_up = false;  // nothing tells when those of earlier submissions have finished

    void renew(const CommandBuffer& commands);  // at each submission
};

// Any threads may call it, but only one at a time for submissions.
class Scaler {
public:
    Scaler(const Device& its_device, const Profile& its_profile);

    const Device& device;
    const Profile& profile;
    Governor governor;
    Expander expander;
    StandInStock stock;
    std::atomic<VkExtent2D> scene_size{};  // of the last scene draw that was recorded

    // While the game records.
    [[nodiscard]] bool is_resting() const { return rest_ > 0; }
    Sizing sizing_for(uint64_t frame, VkExtent2D scene);
    // What the last scene left in corners.
    std::vector<Placement> last_scene();
    // As the last pass of that kind was. A viewport of zero stands for any.
    bool is_shrunk(const PassKind& kind);
    void learn(const PassKind& kind, bool shrunk);

    // While it submits, for each stretch in turn and then for the command buffer.
    void gather(const CommandBuffer& commands, const ScalingNotes& notes, bool draws_scene, Escort& escort);
    void fill(const CommandBuffer& commands, const SizeBlock& block, const BlockFiller::Contents& contents,
              Escort& escort);
    void end_commands(const CommandBuffer& commands, Escort& escort);
    void fail(const std::string& cause);
    // Why the frame so far cannot be scaled, or empty.
    [[nodiscard]] const std::string& failure() const { return failure_; }
    // At upscale.at, before failure() is asked. `scale` is what the upscale took the scene to have, if it runs.
    void check_frame(std::optional<Scale> scale);
    [[nodiscard]] bool has_unfinished_scene() const { return sizing_.has_value(); }
    void end_frame(bool is_sound);

private:
    VkCommandBuffer open(std::shared_ptr<OwnedCommands>& own, const CommandBuffer& commands);
    void expand(const CommandBuffer& commands, Placement& placement, std::shared_ptr<OwnedCommands>& own,
                Escort& escort);

    std::map<uint32_t, Spares<OwnedCommands>> spare_commands_;  // by queue family
    Placements placements_;
    Placements scene_;              // what the frame has shrunk so far
    std::optional<Sizing> sizing_;  // of the frame so far
    SizeRules found_sizes_ = 0;
    BlockFiller filler_;
    std::string failure_;
    bool is_suspended_ = false;  // the last command buffer has left a pass for the next to resume

    std::atomic<uint32_t> rest_ = 0;  // sound frames to wait for
    uint32_t next_rest_ = 0, calm_frames_ = 0;

    std::mutex mutex_;
    std::vector<Placement> last_scene_;
    std::vector<PassKind> shrunk_kinds_;
};

// For a command that would see only a corner of the picture.
std::string unscaled_use(const Device& device, const WholeUse& use);

}  // namespace vernier::layer
