#include "layer/temporal/camera.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <utility>

#include "layer/profile/fields.hpp"

namespace vernier::layer {
namespace {

// An integer, or a float: no word is a size as both.
uint32_t side_in(uint32_t word) {
    const auto number = std::bit_cast<float>(word);
    if (word <= VNR_MAX_SIZE) return word;
    return number >= 1 && number <= VNR_MAX_SIZE ? static_cast<uint32_t>(std::lround(number)) : 0;
}

// Where a camera is, in the world.
struct Stance {
    Stance(const glm::dmat4& world_to_clip, bool reversed_depth)
        : right(glm::transpose(world_to_clip)[0]), up(glm::transpose(world_to_clip)[1]) {
        const glm::dmat4 clip_to_world = glm::inverse(world_to_clip);
        const auto point = [&](double depth, double w) {
            const glm::dvec4 world = clip_to_world * glm::dvec4(0, 0, depth, w);
            return glm::dvec3(world) / world.w;
        };
        const bool has_perspective = glm::dvec3(glm::transpose(world_to_clip)[3]) != glm::dvec3(0);
        constexpr double kNearPlanesInAJump = 20;
        place = point(reversed_depth ? 1 : 0, 1);
        least_jump = has_perspective ? kNearPlanesInAJump * glm::distance(place, point(1, 0)) : 1 / glm::length(right);
    }

    glm::dvec3 right, up;  // longer as it zooms in
    glm::dvec3 place{};    // the middle of its near plane
    double least_jump = 0;
};

bool has_turned(glm::dvec3 from, glm::dvec3 to, double degrees) {
    constexpr double kMostZoom = 1.5;
    const double zoom = glm::length(to) / glm::length(from);
    return glm::dot(glm::normalize(from), glm::normalize(to)) < std::cos(glm::radians(degrees)) || zoom > kMostZoom ||
           zoom < 1 / kMostZoom;
}

}  // namespace

CameraFinder::CameraFinder(UploadMirror& mirror, const Profile::Constants& rules) : mirror_(mirror), rules_(rules) {
    for (const std::optional<double>& word : rules.signature) signature_.push_back(word.value_or(VNR_ANY_VALUE));
    auto reach = static_cast<int64_t>(signature_.size() * sizeof(float));
    for (const std::optional<MatrixRule>& matrix : {rules.view, rules.projection, rules.view_projection}) {
        if (matrix) reach = std::max(reach, matrix->offset + int64_t{sizeof(glm::mat4)});
    }
    reach_ = static_cast<size_t>(std::max(reach, rules.size.value_or(0) + int64_t{sizeof(VkExtent2D)}));
}

std::optional<SceneCamera> CameraFinder::camera_at(size_t origin) const {
    // An offset before the block's start wraps round, and is refused like one past its end.
    const auto place = [&](int32_t offset) { return origin + static_cast<size_t>(int64_t{offset}); };
    SceneCamera camera;
    glm::dmat4& product = camera.world_to_clip;
    for (const std::optional<MatrixRule>& rule : {rules_.projection, rules_.view, rules_.view_projection}) {
        if (!rule) continue;
        glm::mat4 matrix;
        if (!vnr_read_matrix(bytes_.data(), bytes_.size(), place(rule->offset), rule->layout, &matrix[0][0])) return {};
        // With no signature, only its structure tells a camera from whatever else is bound there.
        if (signature_.empty() && vnr_classify_matrix(&matrix[0][0]) == VNR_MATRIX_OTHER) return {};
        product *= glm::dmat4(matrix);
    }
    if (!std::isnormal(glm::determinant(product))) return {};
    for (int column = 0; column < 4; ++column) {
        if (rules_.flip_y) product[column].y *= -1;
        if (rules_.signed_depth) product[column].z = (product[column].z + product[column].w) / 2;
    }
    if (rules_.size) {
        std::array<uint32_t, 2> words{};
        if (bytes_.size() < sizeof words || place(*rules_.size) > bytes_.size() - sizeof words) return {};
        std::memcpy(words.data(), &bytes_[place(*rules_.size)], sizeof words);
        camera.scene_size = {side_in(words[0]), side_in(words[1])};
    }
    return camera;
}

std::optional<SceneCamera> CameraFinder::search() {
    for (size_t origin = 0;; origin += sizeof(float)) {
        origin = vnr_find_signature(bytes_.data(), bytes_.size(), origin, signature_.data(), signature_.size());
        if (origin == VNR_NOT_FOUND) return {};
        progress_ = Progress::kNoMatrices;
        std::optional<SceneCamera> camera = camera_at(origin);
        if (camera) last_origin_ = origin;
        if (camera || signature_.empty()) return camera;
    }
}

// Memory for constants is often slow to read, so this first looks only as far as it had to in the last frame.
std::optional<SceneCamera> CameraFinder::find(const Resource& block) {
    const auto whole = static_cast<size_t>(std::min<VkDeviceSize>(block.size, kMaxConstantsBytes));
    for (size_t size = std::min(whole, last_origin_ + reach_);; size = whole) {
        bytes_ = mirror_.follow(block, size);
        const bool readable = !bytes_.empty();
        progress_ = std::max(progress_, readable ? Progress::kNoSignature : Progress::kUnreadable);
        std::optional<SceneCamera> camera = readable ? search() : std::nullopt;
        if (camera || size == whole || signature_.empty()) return camera;
    }
}

std::string CameraFinder::failure() const {
    switch (progress_) {
        case Progress::kNoBlock:
            return "constants: no scene draw has a buffer that fits draw, set and binding";
        case Progress::kUnreadable:
            return "constants: the scene's buffers are filled by the GPU, and cannot be read";
        case Progress::kNoSignature:
            return "constants.signature is in none of the scene's buffers";
        default:
            return "constants: the offsets and layouts give no camera";
    }
}

std::optional<glm::mat4> CameraTrack::move_to(const SceneCamera& camera, const VkViewport& viewport,
                                              bool reversed_depth, const Profile::Cuts& cuts) {
    const glm::dmat4& current = camera.world_to_clip;
    const std::optional<glm::dmat4> last = std::exchange(last_, current);
    if (!last) return {};
    const bool reversed_in_clip = reversed_depth != (viewport.minDepth > viewport.maxDepth);
    const Stance from(*last, reversed_in_clip);
    const Stance to(current, reversed_in_clip);
    constexpr double kMostAcceleration = 8;  // of the step, from one frame to the next
    const double step = glm::distance(from.place, to.place);
    const double limit = cuts.distance > 0 ? cuts.distance : std::max(to.least_jump, kMostAcceleration * last_step_);
    last_step_ = step;
    if (step > limit || has_turned(from.right, to.right, cuts.degrees) || has_turned(from.up, to.up, cuts.degrees)) {
        return {};
    }
    if (current == *last) return glm::mat4(1);

    glm::dmat4 clip_to_target(1);
    clip_to_target[0].x = viewport.width / 2;
    clip_to_target[1].y = viewport.height / 2;
    clip_to_target[2].z = viewport.maxDepth != viewport.minDepth ? viewport.maxDepth - viewport.minDepth : 1;
    clip_to_target[3] = {viewport.x + viewport.width / 2, viewport.y + viewport.height / 2, viewport.minDepth, 1};
    return glm::mat4(clip_to_target * *last * glm::inverse(clip_to_target * current));
}

}  // namespace vernier::layer
