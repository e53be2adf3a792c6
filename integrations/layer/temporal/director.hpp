// The frame as a whole, under one version of a profile: whether it is upscaled, its jitter, and its camera.
//
// The layer first only watches. Once a frame has met every rule it upscales, and only after an upscale does it jitter.
#pragma once

#include "layer/motion/object_motion.hpp"
#include "layer/scaling/scaler.hpp"
#include "layer/temporal/report.hpp"

namespace vernier::layer {

// How a frame that is being recorded is to be treated.
struct Outlook {
    bool upscales = false;
    bool is_running = false;  // the last frame was upscaled
    vnr_vec2 jitter{};
    VkExtent2D scene_size{};  // the last known
    Sizing sizing;
};

// Any threads may call it.
class Director {
public:
    Director(Device& its_device, Profile its_profile);

    Device& device;
    const Profile profile;
    const std::unique_ptr<Scaler> scaler;  // null without a render scale
    std::atomic<bool> has_scene = false;   // recorded since the last upscale
    // The upscale has been recorded, and nothing of the next frame. Only if upscale.at has after_scene.
    std::atomic<bool> is_past_scene = false;
    std::atomic<bool> clears_scene = false;  // by a pass, so that the start of the next frame shows

    // While the game records.
    Outlook outlook(const CommandBuffer& commands);
    void note_image(SceneRole role, const ImageView& view);
    void note_viewport(const VkViewport& viewport);
    ImageView image(SceneRole role);
    // Fills in what a command buffer does not know. Returns whether that can be trusted.
    bool guess(Guess& guess);
    VkRect2D scene_area(const std::optional<VkViewport>& viewport);
    std::shared_ptr<Stage> stage_for(const Stage::Shape& shape);
    std::shared_ptr<Stage> stage();
    std::shared_ptr<const StageImage> next_clean_picture(const ImageView& source);
    ObjectMotion* objects();  // null without rules, or if the device cannot follow them
    void note_upscale_recorded();
    void advance_jitter();
    void note_boundary();

    // While it submits.
    void note_submission(const CommandBuffer& commands, Report& report, Escort& escort);
    void note_unheard_submission();
    void note_present();
    // Of the frame that is being presented, if it was upscaled and has not been presented before.
    std::optional<GenerationInputs> take_generation_inputs();

private:
    // What has been submitted since the last upscale.
    struct Frame {
        std::optional<SceneCamera> camera;
        std::optional<VkViewport> viewport;
        bool has_several_viewports = false, is_cleared = false;
        std::optional<bool> reversed_depth;
        std::vector<vnr_vec2> jitters;
        std::shared_ptr<const Image> opaque_source;
        Captures objects;
        std::string failure;
    };

    // An upscaled frame that is yet to be presented.
    struct Finished {
        std::shared_ptr<Stage> stage;
        const StageInputs* inputs = nullptr;
        vnr_frame frame{};
        std::shared_ptr<const StageImage> clean_picture;
    };

    [[nodiscard]] VkRect2D unpadded(VkRect2D area) const;
    void check_guess(const Guess& guess);
    void begin_scene();
    void gather(const CommandBuffer& commands, Stretch& stretch, Escort& escort);
    void conclude(const CommandBuffer& commands, const UpscaleAttempt& attempt);
    [[nodiscard]] std::string failure_of(const UpscaleAttempt& attempt) const;
    PassParameters parameters_for(const Stage::Upscale& upscale);
    void run(Stage::Upscale& upscale);
    void end_frame(uint32_t attempts);
    void forget_frame();
    void stop(const std::string& cause);

    const vnr_upscaler* upscaler_;
    std::once_flag has_made_objects_;
    std::unique_ptr<ObjectMotion> objects_;
    std::mutex mutex_;

    std::array<ImageView, kSceneRoles> recorded_images_;
    VkViewport recorded_viewport_{};
    uint32_t recorded_attempts_ = 0;  // since the boundary
    uint64_t presents_since_boundary_ = 0;
    uint64_t jitter_index_ = 0;
    bool has_reusable_buffers_ = false;
    bool records_out_of_order_ = false;  // an upscale was once recorded before its scene
    std::shared_ptr<Stage> stage_;
    std::optional<Stage::Shape> refused_shape_;
    std::string refusal_;
    std::array<std::shared_ptr<const StageImage>, 2> clean_pictures_;

    SceneImages submitted_images_;
    std::array<SceneImages, kSites> found_at_;
    std::array<bool, kSites> is_guess_good_{};
    VkExtent2D window_{};  // when the guesses were checked
    UploadMirror mirror_;
    CameraFinder finder_;
    CameraTrack track_;
    Frame frame_;
    std::array<Finished, 2> finished_;  // the newest first
    std::optional<VkExtent2D> stated_size_;
    float ratio_ = 1;
    uint32_t submitted_attempts_ = 0;  // since the present
    bool is_crowded_ = false;          // the last frame had several
    uint32_t sound_frames_ = 0;        // in a row
    uint32_t failed_frames_ = 0;       // in a row
    uint32_t maskless_frames_ = 0;     // in a row
    bool is_running_ = false;
};

}  // namespace vernier::layer
