// Where a frame's samples fall, and how finely its textures are read.
#include "core/jitter.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/handles.hpp"
#include "core/registry.hpp"
#include "core/resolution.hpp"
#include "core/timeline.hpp"

namespace vernier {
namespace {

// One period of the pattern puts about this many samples into each display pixel.
constexpr float kSamplesPerDisplayPixel = 8.0F;

// A coordinate of the Halton sequence: the digits of `index`, mirrored about the point.
float radical_inverse(uint32_t index, uint32_t base) {
    double value = 0.0;
    double weight = 1.0;
    for (; index != 0; index /= base) {
        weight /= base;
        value += weight * (index % base);
    }
    return static_cast<float>(value);
}

float usable_ratio(float ratio) { return ratio > 1.0F ? std::min(ratio, static_cast<float>(kMaxRatio)) : 1.0F; }

vnr_jitter jitter_of(const Technique* technique, uint64_t frame_index, float ratio) {
    if (technique == nullptr || !technique->info.temporal) {
        return {.period = 1};
    }
    ratio = usable_ratio(ratio);
    const auto period = static_cast<uint32_t>(std::lround(kSamplesPerDisplayPixel * ratio * ratio));
    // A shrunken pattern would leave some display pixels of an upscaled picture without samples.
    return {.offset = halton_jitter(static_cast<uint32_t>(frame_index % period)),
            .period = period,
            .may_scale = ratio == 1.0F};
}

vnr_result set_jitter(vnr_context& context, uint64_t frame_index, vnr_frame* frame) {
    VNR_TRY(require(frame, "frame"));
    const Setup& setup = context.core_setup();
    Frame sized;
    VNR_TRY(set_sizes(setup, *frame, sized));
    const float ratio = to_vec2(sized.display_size).x / to_vec2(sized.render_size).x;
    frame->jitter = jitter_of(&setup.technique(), frame_index, ratio).offset;
    context.warnings.note_jitter_fetch(setup.technique(), frame_index, frame->view);
    return VNR_OK;
}

}  // namespace

vnr_vec2 halton_jitter(uint32_t phase) {
    const uint32_t index = phase + 1;  // point 0 is the pixel's corner
    return {radical_inverse(index, 2) - 0.5F, radical_inverse(index, 3) - 0.5F};
}

vnr_result check_jitter(vnr_vec2 jitter) {
    constexpr float kLimit = 0.501F;  // leaves room for the rounding of a host that converts from clip space
    if (std::abs(jitter.x) <= kLimit && std::abs(jitter.y) <= kLimit) {
        return VNR_OK;
    }
    return fail(VNR_ERROR_JITTER, "jitter is (%g, %g); it must be in render pixels, from -0.5 to 0.5.", jitter.x,
                jitter.y);
}

}  // namespace vernier

vnr_jitter vnr_upscaler_jitter(const vnr_upscaler* upscaler, uint64_t frame_index, float ratio) {
    return vernier::jitter_of(vernier::technique_of(upscaler), frame_index, ratio);
}

vnr_result vnr_context_jitter(vnr_context* context, uint64_t frame_index, vnr_frame* frame) {
    VNR_TRY(vernier::require(context, "context"));
    return vernier::report(context->callbacks, vernier::set_jitter(*context, frame_index, frame));
}

float vnr_upscaler_mip_bias(const vnr_upscaler* upscaler, float ratio) {
    const vernier::Technique* technique = vernier::technique_of(upscaler);
    // Only samples gathered over time can resolve detail finer than a render pixel; otherwise it would shimmer.
    if (technique == nullptr || !technique->info.temporal) {
        return 0.0F;
    }
    return technique->mip_bias - std::log2(vernier::usable_ratio(ratio));
}

vnr_result vnr_jitter_projection(float projection[16], vnr_vec2 jitter, vnr_size render_size, vnr_y_axis y_axis) {
    using namespace vernier;
    VNR_TRY(require(projection, "projection"));
    VNR_TRY(check_jitter(jitter));
    VNR_TRY(check_size(render_size, "render_size"));
    VNR_TRY(check_enum(y_axis, VNR_Y_UP, "y_axis"));

    // clip.xy += shift * clip.w, which serves perspective and orthographic projections alike.
    const float shift_x = 2.0F * jitter.x / static_cast<float>(render_size.width);
    const float shift_y = jitter.y / static_cast<float>(render_size.height) / uv_per_ndc_y(y_axis);
    for (size_t column = 0; column < 16; column += 4) {
        projection[column] += shift_x * projection[column + 3];
        projection[column + 1] += shift_y * projection[column + 3];
    }
    return VNR_OK;
}

vnr_viewport vnr_jitter_viewport(vnr_viewport viewport, vnr_vec2 jitter) {
    return {viewport.x + jitter.x, viewport.y + jitter.y, viewport.width, viewport.height};
}
