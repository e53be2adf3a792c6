// Follows one command buffer for a profile: jitters the scene's draws, and acts at the profile's anchors.
#pragma once

#include "layer/scaling/shrinker.hpp"
#include "layer/temporal/director.hpp"

namespace vernier::layer {

class Follower : public Listener {
public:
    Follower(std::shared_ptr<Director> director, CommandBuffer& commands);

    [[nodiscard]] bool keeps_attachments() const override { return true; }
    [[nodiscard]] bool submits_when_lost() const override { return true; }
    void before_pass(CommandBuffer& commands) override;
    bool before_draw(CommandBuffer& commands, const Draw& draw) override;
    bool before_dispatch(CommandBuffer& commands, const Dispatch& dispatch) override;
    bool before_transfer(CommandBuffer& commands, const Transfer& transfer) override;
    void before_upload(CommandBuffer& commands, const Upload& upload) override;
    void before_rays(CommandBuffer& commands) override;
    void before_secondary(CommandBuffer& commands, const std::shared_ptr<Listener>& secondary) override;
    void before_end(CommandBuffer& commands) override;
    VkCommandBuffer before_submit(CommandBuffer& commands, Queue& queue) override;
    VkCommandBuffer prelude() override { return escort_.prelude ? escort_.prelude->handle() : VK_NULL_HANDLE; }

private:
    // What a pass's depth attachment is. A secondary command buffer may know no more than its format.
    enum class Depth : uint8_t { kNone, kScene, kSceneFormat, kOther };

    // What has happened in this command buffer since the frame's boundary.
    struct Progress {
        std::optional<Outlook> outlook;
        bool may_cross_boundary = true;  // not at each draw that matches it
        bool cleared_scene = false, noted_viewport = false;
        bool kept_opaque = false, upscaled = false, kept_clean_picture = false;
        bool is_past_scene = false;             // upscaled, here or in an earlier command buffer
        std::vector<const Pipeline*> searched;  // for the camera
    };

    Stretch& stretch() { return report_.stretches.back(); }
    const Outlook& outlook();
    [[nodiscard]] bool is_at(const Command& command, const Anchor& anchor) const;

    [[nodiscard]] Depth classify(const Target* depth) const;
    void note_image(SceneRole role, const ImageView& view);
    void note_scene_targets();
    void note_scene_viewport(const VkViewport& viewport);
    void note_scene_draw(const Command& command, const VkViewport& viewport);
    void select_objects(const Command& command);
    // The size of a viewport's pixels' jitter, in the scene's: 1, 1/2, 1/4, or 0 for what is not of the scene.
    float scale_of(const VkViewport& viewport);
    // That scale, after the profile's jitter.also and jitter.never.
    float overruled(float scale, const Command& command, const VkViewport& viewport);
    bool examine_draw(bool is_quad);

    // These return whether the game's command still runs.
    bool act(const Command& command);
    bool upscale(const Command& command);
    bool skip(const Command& command, const Profile::Skip& rule);

    void cross_boundary();
    void keep_opaque(const Command& command);
    void keep_clean_picture(const Command& command);
    // False if they rest on a guess that is not to be trusted.
    bool find_images(const Command& command, Site site, SceneImages& images);
    UpscaleJob describe_job(const Command& command, const SceneImages& images);

    std::shared_ptr<Director> director_;
    const Profile& profile_;
    CommandBuffer& commands_;
    Report report_;
    Progress progress_;
    std::unique_ptr<Shrinker> shrinker_;  // null without a render scale
    Escort escort_;
    bool needs_each_draw_ = false;  // of the kind that was last examined

    Depth depth_ = Depth::kNone;
    bool noted_targets_ = false;            // of this pass
    std::atomic<uint32_t> executions_ = 0;  // of a secondary command buffer
};

}  // namespace vernier::layer
