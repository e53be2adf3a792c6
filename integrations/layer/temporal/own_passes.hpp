// The pipelines of passes.comp, and what each frame in flight binds to them.
#pragma once

#include <glm/mat4x4.hpp>

#include "layer/tracking/command_buffer.hpp"
#include "layer/tracking/compute.hpp"

namespace vernier::layer {

// As in passes.comp.
struct PassParameters {
    glm::mat4 to_last_frame{1};
    VkRect2D scene{};
    VkExtent2D output_size{};
    glm::vec2 jitter{};
    glm::vec2 pixels_per_velocity{};
    float attached_depth = 0;
    float mask_strength = -1;
    VkBool32 is_cut = VK_TRUE;
    VkBool32 is_depth_reversed = VK_FALSE;
    VkBool32 is_zero_velocity_the_cameras = VK_FALSE;
    VkBool32 repeats_last = VK_FALSE;
};

class OwnPasses {
public:
    // Bindings 1 to 8: three images to sample, in SHADER_READ_ONLY_OPTIMAL, and five in GENERAL.
    using Views = std::array<VkImageView, 8>;

    class Bindings {
    public:
        explicit Bindings(const OwnPasses& passes);

        void set(const Views& views) const;
        void write(const PassParameters& parameters) const;

    private:
        friend class OwnPasses;

        const OwnPasses& passes_;
        OwnedBuffer parameters_;
        ComputeSet set_;
    };

    OwnPasses(const Device& device, VkFormat output_format);

    void write_inputs(const CommandBuffer& commands, const Bindings& bindings, VkExtent2D size) const {
        dispatch(commands, inputs_, bindings, size);
    }
    void restore_alpha(const CommandBuffer& commands, const Bindings& bindings, VkExtent2D size) const {
        dispatch(commands, alpha_, bindings, size);
    }

private:
    void dispatch(const CommandBuffer& commands, const OwnedPipeline& pipeline, const Bindings& bindings,
                  VkExtent2D size) const;

    const Device& device_;
    OwnedSampler nearest_, linear_;
    ComputeLayout layout_;
    OwnedPipeline inputs_, alpha_;
};

}  // namespace vernier::layer
