// The upscale effect. The API tells formats, units and inputs only with each frame, and the library wants them when a
// context is created. So the first frame creates the library's context, and a frame that it cannot take replaces it.
#pragma once

#include <optional>

#include "effect.hpp"
#include "recorder.hpp"

namespace vernier::ffx {

// Those that need no context.
Code query_upscaling(Header& desc);

class Upscaler final : public Effect {
public:
    using Effect::Effect;

    Code init(const Header& desc) override;
    Code configure(const Header& desc) override;
    Code query(Header& desc) override;
    Code dispatch(const Header& desc) override;

private:
    // A frame's motionVectorScale, and the size of its motion.
    struct MotionScale {
        vec2 pixels{1, 1};
        vec2 size{1, 1};

        [[nodiscard]] vec2 in(vnr_motion_units units) const {
            return units == VNR_MOTION_IN_UV ? pixels / size : pixels;
        }
    };
    // What a context is fixed to.
    struct Shape {
        VkFormat output_format = VK_FORMAT_R16G16B16A16_SFLOAT;
        bool tone_mapped = false;
        bool exposure_image = false;
        bool debug_views = false;
        bool supersampled = false;  // it has room for render sizes above the largest display size

        bool operator==(const Shape&) const = default;
    };

    vnr_result start(const CreateUpscaler& desc, const VulkanBackend& backend);
    [[nodiscard]] vnr_options options(const Shape& shape, bool reactive_mask) const;
    [[nodiscard]] vnr_context_desc context_desc(const Shape& shape) const;
    vnr_result read_memory(MemoryUse* use) const;
    vnr_result view_images(const Upscale& desc, vnr_vk_frame& images);
    [[nodiscard]] bool is_tone_mapped(const Upscale& desc, const vnr_vk_frame& images) const;
    vnr_debug_view debug_view(const Upscale& desc) const;
    vnr_result fit_context(const Shape& shape, const MotionScale& scale);
    vnr_result upscale(Upscale desc);
    vnr_result record(const Upscale& desc, const vnr_vk_frame& images);
    vnr_result record_and_stretch(Upscale desc, vnr_vk_frame images, vnr_size inner_size);
    vnr_result make_mask(const MakeMask& desc);

    CreateUpscaler made_with_{};
    vnr_debug_view forced_view_ = VNR_DEBUG_VIEW_NONE;
    Gpu gpu_;
    Recorder frames_{gpu_};
    Recorder masks_{gpu_};
    UniqueContext context_;
    std::unique_ptr<OwnImage> inner_output_;  // for ratios that the library does not take
    Shape shape_;
    vnr_motion_units motion_units_ = VNR_MOTION_IN_PIXELS;
    MotionScale motion_scale_;
};

}  // namespace vernier::ffx
