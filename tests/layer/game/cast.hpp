// What moves by itself: a skinned hero in a lace cape, and instanced crowds. Their draws, and the members of each, come
// in a new order in every frame.
#pragma once

#include <array>

#include "pass.hpp"
#include "scene.hpp"

namespace test_game {

// On this frame a companion appears beside the hero.
inline constexpr uint32_t kEntranceFrame = 6;

class Cast {
public:
    // The vertex shader, and the fragment shaders for bodies and lace.
    Cast(Gpu& gpu, const Options& options, const Pass& pass, VkPipelineLayout layout,
         const std::array<std::span<const uint32_t>, 3>& shaders);

    // Before the pass: writes the frame's indirect commands, if there are any.
    void upload(VkCommandBuffer commands, const Scene& scene) const;
    // With the frame's constants bound. Calls `draw_others` somewhere among its own draws.
    void draw(VkCommandBuffer commands, const Scene& scene, const std::function<void()>& draw_others) const;

private:
    // As in shaders/cast.vert.
    struct Vertex {
        glm::vec3 position, last_position, normal, pattern;
    };
    struct Pose {
        glm::vec4 place_and_heading{}, bends{};
    };
    struct Member {
        Pose pose, last_pose;
        glm::vec4 color;
    };
    struct Mesh {
        uint32_t first_index = 0, index_count = 0;
        int32_t first_vertex = 0;
    };
    struct Batch {
        VkPipeline pipeline;
        VkDrawIndexedIndirectCommand draw;
    };

    Mesh add_body(uint32_t sides, uint32_t rings, float height);
    Mesh add_cape();
    [[nodiscard]] Mesh flutter(const Scene& scene) const;
    [[nodiscard]] std::vector<Batch> arrange(const Scene& scene) const;
    [[nodiscard]] static size_t batch_offset(const Scene& scene);
    void draw_in_parts(VkCommandBuffer commands, const Batch& batch) const;

    const Options& options_;
    VkPipelineLayout layout_;
    VkPipeline body_ = VK_NULL_HANDLE, lace_ = VK_NULL_HANDLE;
    std::vector<Vertex> vertices_;
    std::vector<uint32_t> indices_;
    Mesh hero_, cape_;
    std::array<Mesh, 2> crowds_;
    Buffer vertex_buffer_, index_buffer_, member_buffer_, batch_buffer_, batch_staging_;
    PFN_vkCmdDrawMultiIndexedEXT draw_multi_;
};

}  // namespace test_game
