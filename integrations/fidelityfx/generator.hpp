// The frame generation effect. A game may draw over its depth, motion and colour as soon as it has handed them over,
// and the library keeps none of them, so this keeps copies.
#pragma once

#include <optional>

#include "effect.hpp"
#include "recorder.hpp"

namespace vernier::ffx {

class Replacement;

class Generator final : public Effect {
public:
    using Effect::Effect;

    Code init(const Header& desc) override;
    Code configure(const Header& desc) override;
    Code query(Header& desc) override;
    Code dispatch(const Header& desc) override;

private:
    // One frame's, at render size. The next frame may be prepared while this one is still being used.
    struct Prepared {
        OwnImage depth, motion;
        std::optional<uint64_t> frame_id;
        vnr_size render_size{};
        vnr_vec2 jitter{};
    };
    // What a context is fixed to.
    struct Shape {
        VkFormat color_format = VK_FORMAT_UNDEFINED;
        VkFormat output_format = VK_FORMAT_UNDEFINED;
        bool hdr = false;
        bool finds_ui = false;
        bool has_vectors = true;

        bool operator==(const Shape&) const = default;
    };
    struct Interpolator {
        Shape shape;
        UniqueContext context;
        std::array<OwnImage, 2> colors, colors_with_ui;  // this frame's and the last, in turn
        size_t turn = 0;
        std::optional<uint64_t> last_frame_id;
    };

    vnr_result start(const CreateGenerator& desc, const VulkanBackend& backend);
    [[nodiscard]] vnr_context_desc context_desc(const Shape& shape) const;
    vnr_result read_memory(MemoryUse* use) const;
    vnr_result prepare(const Prepare& desc);
    [[nodiscard]] bool has_vectors() const;
    [[nodiscard]] bool lacks_preparation(uint64_t frame_id) const;
    void add_vectors(uint64_t frame_id, vnr_frame& frame, vnr_vk_image& depth, vnr_vk_image& motion) const;
    vnr_result request(const Generate& desc, Replacement& swapchain);
    vnr_result fit_interpolator(const Shape& shape);
    vnr_result keep_colors(const vnr_vk_image& shown, const vnr_vk_image& without_ui, vnr_offset offset, bool reset,
                           vnr_vk_frame& images);
    vnr_result generate(const Generate& desc);

    std::mutex mutex_;  // a game may prepare on one thread and generate on another
    CreateGenerator made_with_{};
    Resource color_without_ui_{};
    Gpu gpu_;
    Recorder preparations_{gpu_};
    Recorder frames_{gpu_};
    std::array<Prepared, 2> prepared_;
    std::unique_ptr<Interpolator> interpolator_;
    std::optional<uint64_t> last_requested_id_;
};

}  // namespace vernier::ffx
