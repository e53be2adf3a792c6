// The game's frame, which is awkward on purpose: deferred, with padded targets, fog and post-processing in compute,
// smoke at half size, data in alpha, its own anti-aliasing, and the UI in that pass.
#pragma once

#include <optional>

#include "cast.hpp"

namespace test_game {

struct Targets {
    Targets(Gpu& gpu, const Options& options);

    Image shadow, albedo, normal, velocity, depth, lit, half_depth, smoke, stretched, graded, finished;
    Image texture, behind, small_behind;
};

// What the game would call if it had been built for an upscaler. Images come and go in their resting layouts.
class Upscaling {
public:
    virtual ~Upscaling() = default;
    virtual void create(Gpu& gpu, const Options& options, const Targets& targets) = 0;
    virtual void begin_frame(uint32_t frame, Scene& scene) = 0;
    virtual void after_opaque(VkCommandBuffer commands) = 0;
    virtual void upscale(VkCommandBuffer commands) = 0;
};

struct FrameContext {
    const Scene& scene;
    uint32_t constants_offset = 0;
    VkCommandBuffer secondary = VK_NULL_HANDLE;  // for the opaque draws, if they are to have one
    bool paused = false;
    uint32_t number = 0;
};

class Renderer {
public:
    Renderer(Gpu& gpu, const Options& options, VkBuffer constants, Upscaling* upscaling);

    const Targets targets;

    // The frame's four stages, in order. Any threads may record them.
    void draw_opaque(VkCommandBuffer commands, const FrameContext& frame) const;
    void draw_effects(VkCommandBuffer commands, const FrameContext& frame) const;
    void finish(VkCommandBuffer commands, const FrameContext& frame) const;
    void draw_gizmo(VkCommandBuffer commands, const FrameContext& frame) const;

private:
    struct Material {
        VkPipeline pipeline = VK_NULL_HANDLE;
        VkDescriptorSet set = VK_NULL_HANDLE;
    };
    // Bindings 1 to 5 of shaders/frame.glsl.
    struct Inputs {
        const Image *first = nullptr, *second = nullptr, *depth = nullptr, *shadow = nullptr, *storage = nullptr;
    };

    void make_layouts();
    void make_materials();
    void make_exotic_set();
    VkDescriptorSet make_set(const Inputs& inputs);
    Material make_compute(std::span<const uint32_t> words, const Inputs& inputs);
    void draw(VkCommandBuffer commands, const FrameContext& frame, const Material& material, uint32_t vertices,
              std::span<const Object> objects) const;
    void dispatch(VkCommandBuffer commands, const FrameContext& frame, const Material& material, const Image& target,
                  VkImageLayout before) const;
    void draw_surfaces(VkCommandBuffer commands, const FrameContext& frame) const;
    void fill_texture(VkCommandBuffer commands) const;
    void copy_behind_glass(VkCommandBuffer commands) const;
    void draw_glass(VkCommandBuffer commands, const FrameContext& frame) const;

    Gpu& gpu_;
    const Options& options_;
    VkBuffer constants_;
    Upscaling* upscaling_;
    Pass shadow_pass_, surface_pass_, light_pass_, smoke_pass_, blend_pass_, stretch_pass_, final_pass_;
    VkSampler nearest_ = VK_NULL_HANDLE, linear_ = VK_NULL_HANDLE;
    VkDescriptorSetLayout set_layout_ = VK_NULL_HANDLE;
    VkDescriptorPool pool_ = VK_NULL_HANDLE;
    VkPipelineLayout layout_ = VK_NULL_HANDLE, exotic_layout_ = VK_NULL_HANDLE;
    VkDescriptorSet exotic_set_ = VK_NULL_HANDLE;
    Material shadow_, surface_, light_, fog_, halve_depth_, smoke_, add_smoke_, spark_, stretch_, grade_, smooth_,
        panel_;
    Material focus_, glass_, veil_, label_, gizmo_;
    std::optional<Pass> gizmo_pass_;
    std::optional<Cast> cast_;
};

}  // namespace test_game
