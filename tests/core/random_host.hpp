// A host that does at random whatever the API allows, and on request something that it does not. It knows no graphics
// API, and the same seed gives the same calls everywhere.
#pragma once

#include <array>
#include <cstdint>

#include "vernier/pass_list.h"

namespace vernier::tests {

// Small and the same with every standard library, which their distributions are not.
class Dice {
public:
    explicit Dice(uint64_t seed) : state_(seed) {}

    // Both ends included.
    uint32_t between(uint32_t least, uint32_t most);
    float within(float least, float most);
    bool one_in(uint32_t count) { return between(1, count) == 1; }
    template <typename Enum>
    Enum up_to(Enum last) {
        return static_cast<Enum>(between(0, last));
    }

private:
    uint64_t state_;
};

// One of the host's images, and the rectangle in use. A frame lacks an image of size zero.
struct Place {
    vnr_size image;
    vnr_offset offset;
    vnr_size rectangle;

    [[nodiscard]] bool exists() const { return image.width != 0; }
};

struct RandomFrame {
    vnr_frame frame;
    Place color, depth, motion, reactive, exposure, output;
};

struct Refusal {
    vnr_result id;
    const char* field;  // which the message must name
};

class RandomHost {
public:
    struct Abilities {
        bool compute = true;
        bool rotation = true;
        vnr_inference inference = VNR_INFERENCE_AUTO;
    };

    static constexpr uint32_t kLargestSide = 80;  // of the display; offsets add a few pixels

    // Some frames may take the other stage.
    RandomHost(uint32_t seed, const vnr_upscaler* upscaler, vnr_stage stage, Abilities abilities);
    RandomHost(const RandomHost&) = delete;
    RandomHost& operator=(const RandomHost&) = delete;

    [[nodiscard]] const vnr_context_desc& desc() const { return desc_; }
    // By which the output is pre-rotated, 0 to 3.
    [[nodiscard]] uint32_t quarter_turns() const { return quarter_turns_; }

    // Gives desc() other sizes.
    void resize();
    RandomFrame next_frame();
    // Makes the latest frame into another, with one mistake. Later frames are what they would have been.
    Refusal spoil(RandomFrame& spoilt, Dice& dice) const;

private:
    vnr_options choose_options(vnr_stage stage);
    void choose_conventions();
    void choose_sizes(vnr_frame& frame);
    void choose_camera(vnr_frame& frame);
    Place place(vnr_size rectangle);
    Place place_output(vnr_size display_size);

    Dice dice_;
    vnr_context_desc desc_{};
    vnr_options other_options_{};
    vnr_options undeclared_options_{};
    uint32_t quarter_turns_ = 0;
    uint32_t frame_count_ = 0;

    // These change seldom, or no history would last.
    vnr_size display_size_{};
    vnr_offset output_offset_{};
    float exposure_ = 1;
    std::array<float, 3> eye_{};
};

}  // namespace vernier::tests
