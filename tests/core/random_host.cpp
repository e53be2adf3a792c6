#include "core/random_host.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/digest.hpp"

namespace vernier::tests {
namespace {

constexpr uint32_t kMostPadding = 6;  // pixels

// Between a third of the display and `most`, and often at an end or near native size, where forms change.
vnr_size render_size_for(vnr_size display, vnr_size most, Dice& dice) {
    const uint32_t kind = dice.between(0, 4);
    const auto side = [&](uint32_t shown, uint32_t limit) {
        const uint32_t least = std::max(shown / 3, 1U);
        const uint32_t greatest = std::min(shown, limit);
        const uint32_t near_greatest = std::max(least, greatest - std::min(greatest, dice.between(0, 2)));
        return std::array{least, greatest, near_greatest, dice.between(least, greatest)}[std::min(kind, 3U)];
    };
    return {side(display.width, most.width), side(display.height, most.height)};
}

// Depth is at_infinity + slope / distance.
void set_projection(vnr_depth depth, bool orthographic, float (&matrix)[16]) {
    constexpr float kNear = 0.5F;
    constexpr float kFar = 100;
    const bool infinite = depth == VNR_DEPTH_STANDARD_INFINITE || depth == VNR_DEPTH_REVERSED_INFINITE;
    const bool reversed = depth == VNR_DEPTH_REVERSED || depth == VNR_DEPTH_REVERSED_INFINITE;
    const float stretch = infinite ? 1 : kFar / (kFar - kNear);
    matrix[0] = 1.2F;
    matrix[5] = 1.6F;
    if (orthographic) {
        matrix[10] = (reversed ? 1 : -1) / kFar;
        matrix[14] = reversed ? 1 : 0;
        matrix[15] = 1;
    } else {
        matrix[10] = reversed ? stretch - 1 : -stretch;
        matrix[11] = -1;
        matrix[14] = (reversed ? kNear : -kNear) * stretch;
    }
}

}  // namespace

// SplitMix64, by Steele, Lea and Flood.
uint32_t Dice::between(uint32_t least, uint32_t most) {
    uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ mixed >> 30U) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ mixed >> 27U) * 0x94D049BB133111EB;
    return least + static_cast<uint32_t>((mixed ^ mixed >> 31U) % (uint64_t{most} - least + 1));
}

float Dice::within(float least, float most) {
    constexpr uint32_t kSteps = 1U << 16U;
    return least + (most - least) * static_cast<float>(between(0, kSteps)) / kSteps;
}

RandomHost::RandomHost(uint32_t seed, const vnr_upscaler* upscaler, vnr_stage stage, Abilities abilities)
    : dice_(Digest().add(seed).add(upscaler->id).add(stage).value()) {
    desc_.upscaler = upscaler;
    desc_.inference = abilities.inference;
    desc_.frames_in_flight = dice_.between(0, 3);
    choose_conventions();
    desc_.options = choose_options(stage);
    other_options_ = choose_options(abilities.compute ? dice_.up_to(VNR_STAGE_COMPUTE) : stage);
    desc_.other_options = &other_options_;
    desc_.other_option_count = dice_.between(0, 1);
    undeclared_options_ = desc_.options;
    undeclared_options_.fetch = desc_.options.fetch == VNR_FETCH_PLAIN ? VNR_FETCH_GATHER : VNR_FETCH_PLAIN;
    undeclared_options_.precision =
        other_options_.precision == VNR_PRECISION_FP16 ? VNR_PRECISION_FP32 : VNR_PRECISION_FP16;
    const uint32_t turns = dice_.one_in(2) ? dice_.between(1, 3) : 0;
    quarter_turns_ = abilities.rotation && upscaler->can_rotate ? turns : 0;
    resize();
}

vnr_options RandomHost::choose_options(vnr_stage stage) {
    const vnr_upscaler& upscaler = *desc_.upscaler;
    const vnr_alpha alpha = dice_.up_to(VNR_ALPHA_UNTOUCHED);
    const bool has_alpha = alpha == VNR_ALPHA_UPSCALED ? upscaler.upscales_alpha : upscaler.keeps_alpha;
    return {.stage = upscaler.compute_only ? VNR_STAGE_COMPUTE : stage,
            .motion = dice_.up_to(VNR_MOTION_OBJECTS),
            .alpha = has_alpha ? alpha : VNR_ALPHA_OPAQUE,
            .precision = dice_.up_to(VNR_PRECISION_FP16),
            .fetch = dice_.up_to(VNR_FETCH_PLAIN),
            .passes = dice_.one_in(2) ? VNR_PASSES_AUTO : dice_.up_to(VNR_PASSES_TWO),
            .still_camera = dice_.one_in(4) ? VNR_STILL_CAMERA_NEVER : VNR_STILL_CAMERA_DETECTED,
            .output = dice_.up_to(VNR_OUTPUT_OFF_SCREEN),
            .reactive_mask = dice_.one_in(2),
            .exposure_image = dice_.one_in(4),
            .sharpen = dice_.one_in(2) && upscaler.can_sharpen};
}

void RandomHost::choose_conventions() {
    desc_.conventions = {.color = dice_.up_to(VNR_COLOR_TONE_MAPPED),
                         .depth = dice_.up_to(VNR_DEPTH_REVERSED_INFINITE),
                         .y_axis = dice_.up_to(VNR_Y_UP),
                         .motion_units = dice_.up_to(VNR_MOTION_IN_NDC),
                         .motion_scale = dice_.one_in(2) ? vnr_vec2{} : vnr_vec2{-1, dice_.within(0.5F, 2)},
                         .motion_sentinel = dice_.one_in(2) ? 0.0F : 100.0F,
                         .motion_jittered = dice_.one_in(2),
                         .motion_at_display_size = dice_.one_in(3)};
}

void RandomHost::resize() {
    const auto side = [this] { return dice_.between(1, dice_.one_in(6) ? 4 : kLargestSide); };
    desc_.display_size = display_size_ = {side(), side()};
    desc_.max_render_size = dice_.one_in(2) ? vnr_size{} : render_size_for(display_size_, display_size_, dice_);
    desc_.max_output_offset = dice_.one_in(2) ? vnr_offset{} : vnr_offset{dice_.between(0, 13), dice_.between(0, 13)};
    output_offset_ = desc_.max_output_offset;
}

void RandomHost::choose_sizes(vnr_frame& frame) {
    const vnr_size largest = desc_.display_size;
    if (dice_.one_in(16)) {
        display_size_ = {dice_.between(1, largest.width), dice_.between(1, largest.height)};
        output_offset_ = {dice_.between(0, desc_.max_output_offset.x), dice_.between(0, desc_.max_output_offset.y)};
    }
    frame.display_size = display_size_;
    frame.render_size =
        render_size_for(display_size_, desc_.max_render_size.width == 0 ? largest : desc_.max_render_size, dice_);
}

void RandomHost::choose_camera(vnr_frame& frame) {
    const auto set_view = [this](float(&view)[16]) {
        view[0] = view[5] = view[10] = view[15] = 1;
        std::ranges::copy(eye_, &view[12]);
    };
    if (dice_.one_in(4)) {
        set_view(frame.previous_view);
    }
    if (!dice_.one_in(3)) {
        const float step = dice_.one_in(16) ? 50 : 0.02F;
        for (float& coordinate : eye_) {
            coordinate += dice_.within(-step, step);
        }
    }
    set_view(frame.view);
    set_projection(desc_.conventions.depth, dice_.one_in(32), frame.projection);
}

Place RandomHost::place(vnr_size rectangle) {
    const bool tight = dice_.one_in(3);
    const auto margin = [&](uint32_t side) { return dice_.between(0, tight || side == 1 ? 0 : kMostPadding); };
    const vnr_offset offset{margin(rectangle.width), margin(rectangle.height)};
    return {
        {rectangle.width + offset.x + margin(rectangle.width), rectangle.height + offset.y + margin(rectangle.height)},
        offset,
        rectangle};
}

// OpenGL refuses an image that is larger than the history.
Place RandomHost::place_output(vnr_size display_size) {
    const auto stored = [this](vnr_size size) {
        return quarter_turns_ % 2 == 0 ? size : vnr_size{size.height, size.width};
    };
    const vnr_size rectangle = stored(display_size);
    const vnr_size largest = stored(desc_.display_size);
    return {{dice_.between(rectangle.width + output_offset_.x, largest.width + desc_.max_output_offset.x),
             dice_.between(rectangle.height + output_offset_.y, largest.height + desc_.max_output_offset.y)},
            output_offset_,
            rectangle};
}

RandomFrame RandomHost::next_frame() {
    ++frame_count_;
    RandomFrame next{};
    vnr_frame& frame = next.frame;
    const bool switches = desc_.other_option_count != 0 && dice_.one_in(3);
    const vnr_options& options = switches ? other_options_ : desc_.options;
    frame.options = switches || dice_.one_in(2) ? &options : nullptr;
    choose_sizes(frame);
    choose_camera(frame);
    const auto jitter = [this] { return std::clamp(dice_.within(-0.6F, 0.6F), -0.5F, 0.5F); };
    frame.jitter = {jitter(), jitter()};
    if (dice_.one_in(8)) {
        exposure_ = std::array{0.0F, 0.0F, 0.5F, 3.0F, 1e-6F, 1e6F}[dice_.between(0, 5)];
    }
    frame.exposure = exposure_;
    frame.pre_exposure = dice_.one_in(2) ? 0 : dice_.within(0.5F, 2);
    frame.sharpness = options.sharpen ? std::clamp(dice_.within(-0.3F, 1.3F), 0.0F, 1.0F) : 0;
    frame.reset = dice_.one_in(10);

    next.color = place(frame.render_size);
    next.depth = desc_.upscaler->temporal || dice_.one_in(2) ? place(frame.render_size) : Place{};
    if (options.motion != VNR_MOTION_CAMERA) {
        next.motion = place(desc_.conventions.motion_at_display_size ? frame.display_size : frame.render_size);
    }
    next.reactive = options.reactive_mask ? place(frame.render_size) : Place{};
    next.exposure = options.exposure_image ? Place{{dice_.between(1, 2), 1}, {}, {1, 1}} : Place{};
    next.output = place_output(frame.display_size);
    return next;
}

Refusal RandomHost::spoil(RandomFrame& spoilt, Dice& dice) const {
    vnr_frame& frame = spoilt.frame;
    // So that any trace of it would show.
    frame.jitter = {dice.within(-0.5F, 0.5F), dice.within(-0.5F, 0.5F)};
    frame.view[12] += 1;
    frame.reset = dice.one_in(2);

    const vnr_options& options = frame.options == nullptr ? desc_.options : *frame.options;
    const bool temporal = desc_.upscaler->temporal;
    const bool reads_matrices = temporal && options.motion != VNR_MOTION_IMAGE;
    const bool hdr = desc_.conventions.color == VNR_COLOR_HDR;
    const float not_finite = std::array{NAN, INFINITY, -INFINITY}[dice.between(0, 2)];
    const float absurd = dice.one_in(2) ? not_finite : -2;
    const uint32_t excess = dice.one_in(2) ? 1 : dice.between(1, UINT32_MAX - 2 * kLargestSide);
    const auto push_out = [excess](Place& place) {
        place.offset.y = place.image.height - place.rectangle.height + excess;
    };
    const auto swap_near_and_far = [&] {
        std::ranges::fill(frame.projection, 0.0F);
        set_projection(static_cast<vnr_depth>(desc_.conventions.depth ^ VNR_DEPTH_REVERSED), false, frame.projection);
    };

    const struct {
        Refusal refusal;
        bool possible;
        std::function<void()> make;
    } mistakes[] = {
        {{VNR_ERROR_RESERVED, "vnr_frame"}, true, [&] { std::end(frame.reserved)[-1] = excess; }},
        {{VNR_ERROR_SIZE, "render_size"}, true, [&] { frame.render_size.width = 0; }},
        {{VNR_ERROR_SIZE, "render_size"}, true, [&] { frame.render_size.height = desc_.display_size.height + excess; }},
        {{VNR_ERROR_SIZE, "display_size"}, true, [&] { frame.display_size.width = desc_.display_size.width + excess; }},
        {{VNR_ERROR_RATIO, "render_size"},
         frame.display_size.width >= 6,
         [&] { frame.render_size.width = frame.display_size.width / 3 - 1; }},
        {{VNR_ERROR_RATIO, "render_size"},
         frame.render_size.height > 1,
         [&] { frame.display_size.height = frame.render_size.height - 1; }},
        {{VNR_ERROR_RECTANGLE, "color"}, true, [&] { push_out(spoilt.color); }},
        {{VNR_ERROR_RECTANGLE, "one pixel"}, frame.render_size.width == 1, [&] { ++spoilt.color.image.width; }},
        {{VNR_ERROR_RECTANGLE, "motion"}, temporal && spoilt.motion.exists(), [&] { push_out(spoilt.motion); }},
        {{VNR_ERROR_RECTANGLE, "output"}, true, [&] { push_out(spoilt.output); }},
        {{VNR_ERROR_MISSING_IMAGE, "color"}, true, [&] { spoilt.color = {}; }},
        {{VNR_ERROR_MISSING_IMAGE, "depth"}, temporal, [&] { spoilt.depth = {}; }},
        {{VNR_ERROR_MISSING_IMAGE, "exposure"},
         temporal && hdr && options.exposure_image,
         [&] { spoilt.exposure = {}; }},
        {{VNR_ERROR_UNUSED_IMAGE, "reactive"}, !options.reactive_mask, [&] { spoilt.reactive = spoilt.color; }},
        {{VNR_ERROR_OPTIONS, "options"}, true, [&] { frame.options = &undeclared_options_; }},
        {{VNR_ERROR_OPTIONS, "options.sharpen"}, !options.sharpen, [&] { frame.sharpness = 0.5F; }},
        {{VNR_ERROR_VALUE, "sharpness"}, true, [&] { frame.sharpness = absurd; }},
        {{VNR_ERROR_JITTER, "jitter"}, true, [&] { frame.jitter.y = absurd; }},
        {{VNR_ERROR_EXPOSURE, "exposure"}, hdr && !options.exposure_image, [&] { frame.exposure = absurd; }},
        {{VNR_ERROR_EXPOSURE, "pre_exposure"}, hdr, [&] { frame.pre_exposure = absurd; }},
        {{VNR_ERROR_MATRIX, "view"}, reads_matrices, [&] { frame.view[dice.between(0, 15)] = not_finite; }},
        {{VNR_ERROR_MATRIX, "previous_projection"}, reads_matrices, [&] { frame.previous_projection[0] = 1; }},
        {{VNR_ERROR_DEPTH, "conventions.depth"}, reads_matrices, swap_near_and_far},
        {{VNR_ERROR_VALUE, "frame_number"}, frame_count_ > 2, [&] { frame.frame_number = 1; }},
    };
    for (;;) {
        const auto& mistake = mistakes[dice.between(0, std::size(mistakes) - 1)];
        if (mistake.possible) {
            mistake.make();
            return mistake.refusal;
        }
    }
}

}  // namespace vernier::tests
