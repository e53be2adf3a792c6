// What one command buffer holds of a frame. Its follower writes this as the game records, in any order among command
// buffers, and the director reads it at submission, when their order is known.
#pragma once

#include "layer/scaling/notes.hpp"
#include "layer/temporal/camera.hpp"
#include "layer/temporal/stage.hpp"

namespace vernier::layer {

enum SceneRole : uint8_t { kSceneColor, kSceneDepth, kSceneVelocity, kSceneRoles };
using SceneImages = std::array<ImageInUse, kSceneRoles>;

// Where the layer reads the scene's images.
enum Site : uint8_t { kUpscaleSite, kOpaqueSite, kSites };

// What a site took from other command buffers: the images last recorded, in the layouts that it last found them in.
struct Guess {
    Site site = kUpscaleSite;
    SceneImages images;
    std::array<bool, kSceneRoles> is_made{};
    std::array<bool, kSceneRoles> has_layout{};  // from its own command buffer
};

struct ConstantsBlock {
    Resource resource;
    size_t uploads_before = 0;  // of its stretch
};

struct UpscaleAttempt {
    std::shared_ptr<Stage::Upscale> upscale;  // null while the layer only watches, or after a failure
    std::string failure;
    bool has_advanced = false;    // the next frame's jitter is already in use
    bool precedes_scene = false;  // none had been recorded since the last upscale
};

// Commands up to an upscale, or to the end.
struct Stretch {
    std::vector<KeptUpload> uploads;
    std::vector<ConstantsBlock> blocks;
    ScalingNotes scaling;
    std::optional<VkViewport> viewport;  // of its first scene draw
    bool has_several_viewports = false;  // side by side
    bool clears_scene = false;
    std::optional<bool> reversed_depth;
    std::optional<vnr_vec2> jitter;  // if any draw got it
    std::shared_ptr<Stage> opaque_keeper;
    std::shared_ptr<const Image> opaque_source;
    std::shared_ptr<const StageImage> clean_picture;  // without the UI
    Captures objects;
    std::optional<UpscaleAttempt> attempt;
};

struct Report {
    std::vector<Stretch> stretches{1};
    std::vector<Guess> guesses;
    std::array<ImageView, kSceneRoles> images;  // the last that it used in each role
    bool replays_scene = false;                 // by a secondary command buffer
};

}  // namespace vernier::layer
