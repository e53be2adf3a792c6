// Motion for what moves by itself, in a game that writes none. docs/object-motion.md says how it works.
#pragma once

#include "layer/motion/passes.hpp"
#include "layer/profile/profile.hpp"

namespace vernier::layer {

class ObjectMotion {
public:
    // Null without rules, or with a line in the log that says why the device cannot follow them.
    static std::unique_ptr<ObjectMotion> make(const Device& device, const Profile::Objects& rules);

    ObjectMotion(const Device& device, const Profile::Objects& rules);

    // While the game records, on any threads.
    [[nodiscard]] TriangleStore& store() const { return *store_; }
    [[nodiscard]] std::shared_ptr<MotionPasses::Run> make_run() const;

    // While it submits, one call at a time. Gives `run` this frame's draws and, unless there is a cut, the last one's.
    void submit(MotionPasses::Run& run, Captures captures, const glm::dmat4& world_to_clip, bool is_cut);
    // After a frame without a run.
    void forget() { last_ = {}; }

private:
    void fit_to_limits(std::vector<CapturedDraw>& draws) const;

    const Profile::Objects& rules_;
    const std::shared_ptr<TriangleStore> store_;
    const std::shared_ptr<MotionPasses> passes_;

    Captures last_;
    glm::dmat4 last_world_to_clip_{1};
    uint32_t empty_frames_ = 0;  // in a row
    bool has_run_ = false;
};

}  // namespace vernier::layer
