// The pipelines of passes.comp, and what they work in.
#pragma once

#include <glm/mat4x4.hpp>

#include "layer/motion/captures.hpp"
#include "layer/tracking/compute.hpp"
#include "layer/tracking/spares.hpp"

namespace vernier::layer {

// As in records.glsl.
inline constexpr uint32_t kMostObjects = 16384;

struct DrawRecord {
    glm::vec2 center{}, half_size{};
    float least_depth = 0, depth_range = 0, share_of_w = 0, unused = 0;
    uint32_t first_triangle = 0, triangle_count = 0, instance_count = 0, counter = 0, expected = 0;
    uint32_t first_object = 0, first_number = 0, first_rival = 0, rival_count = 0, padding = 0;
};

// Two frames' draws, as the passes want them.
struct DrawTable {
    glm::mat4 to_last_clip{1};
    std::vector<DrawRecord> draws;
    uint32_t object_count = 0, current_object_count = 0, triangle_count = 0;
};

struct MotionTargets {
    VkImageView depth = VK_NULL_HANDLE, color = VK_NULL_HANDLE;  // the game's, in SHADER_READ_ONLY_OPTIMAL
    VkImageView motion = VK_NULL_HANDLE;  // in GENERAL, holding the camera's from the scene's corner on
    VkFormat depth_format = VK_FORMAT_UNDEFINED;
    VkExtent2D depth_size{};
    VkRect2D scene{};
};

// Any threads may call it.
class MotionPasses {
    struct Bindings;
    struct Canvas;

public:
    // The passes in one command buffer. The GPU must have finished with them when it ends.
    class Run : Pinned {
    public:
        explicit Run(std::shared_ptr<MotionPasses> passes);

        // Replaces the motion of the pixels that matched objects cover.
        void record(const CommandBuffer& commands, const MotionTargets& targets);
        // After that, if matches are shown: stretches their view over the corner of an image in GENERAL.
        void show_matches(const CommandBuffer& commands, VkImage output, VkExtent2D size) const;
        // Just before a submission, with no earlier one running. An empty table leaves the motion as it is.
        void submit(const DrawTable& table) const;

    private:
        void bind(const MotionTargets& targets) const;

        std::shared_ptr<MotionPasses> passes_;
        std::shared_ptr<Bindings> bindings_;
        std::shared_ptr<const Canvas> canvas_;
        VkRect2D scene_{};
        float depth_step_ = 0;
    };

    MotionPasses(const Device& device, std::shared_ptr<const TriangleStore> store, uint32_t frame_triangles,
                 bool shows_matches);
    ~MotionPasses();

private:
    const Device& device_;
    const std::shared_ptr<const TriangleStore> store_;
    const bool shows_matches_;
    OwnedBuffer work_;
    OwnedSampler sampler_;
    ComputeLayout layout_;
    std::vector<std::unique_ptr<OwnedPipeline>> pipelines_;
    Spares<Bindings> spare_bindings_;

    std::mutex mutex_;
    std::shared_ptr<const Canvas> canvas_;
};

}  // namespace vernier::layer
