// The game's camera: found in its constants as they are submitted, and compared with the last frame's.
#pragma once

#include <deque>
#include <glm/mat4x4.hpp>

#include "layer/profile/profile.hpp"
#include "layer/tracking/device.hpp"

namespace vernier::layer {

struct SceneCamera {
    glm::dmat4 world_to_clip{1};  // as the rasteriser sees it
    std::optional<VkExtent2D> scene_size;
};

// An Upload that outlasts its command.
struct KeptUpload {
    explicit KeptUpload(const Upload& given) : upload(given), bytes(given.bytes.begin(), given.bytes.end()) {
        upload.bytes = {};
    }

    Upload upload;
    std::vector<std::byte> bytes;
};

class CameraFinder {
public:
    CameraFinder(const Device& device, const Profile::Constants& rules);

    // In the order of submission. The GPU has yet to do it, so the finder reads the source in the destination's place.
    void note_upload(const KeptUpload& upload);
    void end_frame();

    std::optional<SceneCamera> find(const Resource& block);
    // Any other range, as the GPU will see it, until the next call. Empty if it cannot be read.
    std::span<const std::byte> peek(const Resource& range);
    [[nodiscard]] bool has_uploads_to(const Buffer& buffer) const;  // in this frame or the last
    // Why nothing has been found since end_frame.
    [[nodiscard]] std::string failure() const;

private:
    enum class Progress : uint8_t { kNoBlock, kUnreadable, kNoSignature, kNoMatrices };

    // What uploads have made of a block, for the frames in which the game leaves it as it is.
    struct Shadow {
        uint32_t buffer = 0;
        VkDeviceSize offset = 0;
        uint64_t uploads_seen = 0;
        std::vector<std::byte> bytes;
    };

    bool read(const Resource& block, size_t size, bool keeps_shadow = true);
    std::optional<SceneCamera> search();
    [[nodiscard]] std::optional<SceneCamera> camera_at(size_t origin) const;

    const Device& device_;
    const Profile::Constants& rules_;
    std::vector<double> signature_;
    size_t reach_ = 0;  // past the signature's start, of all that the rules read

    std::deque<KeptUpload> uploads_;  // of this frame and the last
    uint64_t dropped_uploads_ = 0;
    size_t last_frames_uploads_ = 0;
    std::deque<Shadow> shadows_;

    std::vector<std::byte> bytes_;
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
