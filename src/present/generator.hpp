// Records all that a real frame needs on the game's queue: its copy, the frames generated before it, and their UI.
// Doing so at once, and not when the pacer names the moments, keeps it ahead of the game's next frame in the queue.
#pragma once

#include <vector>

#include "present/picture.hpp"
#include "vernier/vernier.hpp"

namespace vernier::present {

// Real frames whose pictures are held. The game is at work on one more.
inline constexpr uint32_t kHeldFrames = 2;

// The pictures to show for one real frame, ready to be copied.
struct Batch {
    // At the moments 1 / (generated_count + 1) and so on.
    std::array<Picture*, VNR_MAX_PACER_MULTIPLIER - 1> generated{};
    uint32_t generated_count = 0;
    Picture* real = nullptr;

    [[nodiscard]] float moment_of(uint32_t index) const {
        return static_cast<float>(index + 1) / static_cast<float>(generated_count + 1);
    }
};

class Generator {
public:
    Generator(const Gpu& gpu, const vnr_device& device, const vnr_context_desc& desc);

    // These two only while no frame is in flight.
    void resize(const vnr_presenter_swapchain& swapchain);
    void drop_pictures();
    // Makes what a multiplier needs, if that has not been done since the last resize.
    void prepare(uint32_t multiplier);

    // Throws if record() could not show this frame.
    void check(const vnr_presenter_frame& frame) const;
    // Frames up to `number` - kHeldFrames must have been shown. `refusal` gets what interpolation had against the
    // frame.
    Batch record(VkCommandBuffer commands, uint64_t number, const vnr_presenter_frame& frame, uint32_t multiplier,
                 std::optional<Failure>& refusal);

    [[nodiscard]] uint64_t memory_bytes() const;

private:
    struct Slot {
        std::unique_ptr<Picture> color, ui;
        std::unique_ptr<Picture> finished;  // the real frame, which is shown while the next reads `color`
        std::vector<std::unique_ptr<Picture>> generated;
    };

    [[nodiscard]] std::unique_ptr<Picture> make_picture(Picture::Use use) const;
    void fit(UniqueContext& context, vnr_interpolation interpolation) const;
    void check_picture(const vnr_vk_image& image, const Picture& copy, const std::string& name) const;
    void take_inputs(VkCommandBuffer commands, const Slot& slot, const vnr_presenter_frame& frame) const;
    void finish_real(VkCommandBuffer commands, uint64_t number, bool composes);
    void generate(VkCommandBuffer commands, uint64_t number, const vnr_presenter_frame& frame, uint32_t multiplier,
                  Batch& batch);

    const Gpu& gpu_;
    const vnr_device& device_;
    vnr_context_desc desc_;
    Formats formats_{};
    std::array<Slot, kHeldFrames> slots_;
    UniqueContext interpolator_;
    // Puts VNR_UI_IMAGE on real frames, for which the interpolator would need depth and motion, and analyse them.
    UniqueContext composer_;
    bool composer_has_frame_ = false;
    uint64_t analysed_frame_ = 0;  // the latest that the interpolator saw; 0 for none
};

}  // namespace vernier::present
