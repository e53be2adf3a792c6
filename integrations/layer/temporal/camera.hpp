// The game's camera: found in its constants as they are submitted, and compared with the last frame's.
#pragma once

#include <glm/mat4x4.hpp>

#include "layer/profile/profile.hpp"
#include "layer/temporal/upload_mirror.hpp"

namespace vernier::layer {

struct SceneCamera {
    glm::dmat4 world_to_clip{1};  // as the rasteriser sees it
    std::optional<VkExtent2D> scene_size;
};

class CameraFinder {
public:
    CameraFinder(UploadMirror& mirror, const Profile::Constants& rules);

    std::optional<SceneCamera> find(const Resource& block);
    void end_frame() { progress_ = Progress::kNoBlock; }
    // Why nothing has been found since end_frame.
    [[nodiscard]] std::string failure() const;

private:
    enum class Progress : uint8_t { kNoBlock, kUnreadable, kNoSignature, kNoMatrices };

    std::optional<SceneCamera> search();
    [[nodiscard]] std::optional<SceneCamera> camera_at(size_t origin) const;

    UploadMirror& mirror_;
    const Profile::Constants& rules_;
    std::vector<double> signature_;
    size_t reach_ = 0;  // past the signature's start, of all that the rules read

    std::span<const std::byte> bytes_;  // of the block that is being searched
    size_t last_origin_ = 0;
    Progress progress_ = Progress::kNoBlock;
};

class CameraTrack {
public:
    // Takes (x, y, depth, 1) in this frame's targets to the same surface in the last frame's. Nothing for a cut.
    std::optional<glm::mat4> move_to(const SceneCamera& camera, const VkViewport& viewport, bool reversed_depth,
                                     const Profile::Cuts& cuts);
    void forget() { *this = {}; }

private:
    std::optional<glm::dmat4> last_;
    double last_step_ = 0;
};

}  // namespace vernier::layer
