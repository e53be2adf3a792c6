// From a host's conventions to those of a plain sequence.
#include "sequence/dump.hpp"

#include <Imath/ImathMatrix.h>

#include <algorithm>
#include <cmath>

#include "core/clip_depth.hpp"

namespace vernier::tools {
namespace {

Matrix to_matrix(std::span<const float, 16> values) {
    Matrix matrix{};
    std::ranges::copy(values, matrix.begin());
    return matrix;
}

bool is_given(std::span<const float, 16> values) { return to_matrix(values) != Matrix{}; }

Matrix transposed(const Matrix& matrix) {
    Matrix result{};
    for (size_t index = 0; index < 16; ++index) result[index] = matrix[index % 4 * 4 + index / 4];
    return result;
}

// Imath multiplies row vectors, so it takes our storage as it is, with products in the reverse order.
Imath::M44d widened(std::span<const float, 16> values) {
    Imath::M44d wide;
    std::ranges::copy(values, wide.getValue());
    return wide;
}

Matrix narrowed(const Imath::M44d& wide) {
    Matrix matrix{};
    std::ranges::transform(std::span(wide.getValue(), 16), matrix.begin(),
                           [](double value) { return static_cast<float>(value); });
    return matrix;
}

// The frame's refusal tells of such a number.
float or_zero(float value) { return std::isfinite(value) ? value : 0; }

bool is_reversed(vnr_depth depth) { return depth == VNR_DEPTH_REVERSED || depth == VNR_DEPTH_REVERSED_INFINITE; }

// A transposed projection stays so, for the checker to find.
Matrix plain_projection(const Dump& dump, const vnr_frame& given) {
    constexpr float kNear = 0.1F;
    constexpr Matrix kSomeReversed = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, kNear, 0};
    constexpr Matrix kSomeStandard = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -kNear, 0};
    if (!is_given(given.projection)) return is_reversed(dump.conventions.depth) ? kSomeReversed : kSomeStandard;

    Matrix projection = to_matrix(given.projection);
    const bool was_transposed = is_projection_transposed(projection);
    if (was_transposed) projection = transposed(projection);
    make_depth_unsigned(dump, projection);
    if (dump.conventions.y_axis == VNR_Y_DOWN && !dump.is_bottom_up()) {
        for (size_t y = 1; y < projection.size(); y += 4) projection[y] = -projection[y];
    }
    return was_transposed ? transposed(projection) : projection;
}

DepthConvention plain_depth(vnr_depth depth, const Matrix& projection) {
    const auto distance_at = [&](float texel) {
        return std::abs((projection[14] - texel * projection[15]) / (texel * projection[11] - projection[10]));
    };
    const auto [near_plane, far_plane] = std::minmax({distance_at(0), distance_at(1)});
    const bool finite = depth == VNR_DEPTH_STANDARD || depth == VNR_DEPTH_REVERSED;
    return {is_reversed(depth), near_plane, finite ? std::optional(far_plane) : std::nullopt};
}

float exposure_of(const Dump& dump, const DumpFrame& frame) {
    if (dump.conventions.color == VNR_COLOR_TONE_MAPPED) return 1;
    const float exposure = frame.images[kDumpedExposure] ? frame.exposure_texel : frame.given.exposure;
    return exposure / (frame.given.pre_exposure == 0 ? 1 : frame.given.pre_exposure);
}

// The frame whose jitter the library takes for the previous one: the last that it accepted, or after a reset the frame
// itself. A refused frame is read as if nothing had been refused.
size_t frame_before(const Dump& dump, size_t frame) {
    const DumpFrame& current = dump.frames[frame];
    for (size_t index = frame; !current.given.reset && index-- > 0;) {
        if (dump.frames[index].refusal.empty() || !current.refusal.empty()) return index;
    }
    return frame;
}

// Motion at display size is sampled at the render pixels' centres.
MotionImage plain_motion(const Dump& dump, size_t frame, const MotionImage& texels) {
    constexpr float kLargest = VNR_NO_MOTION / 2;  // Wrong units must not look like the sentinel, or like infinity.
    const auto [scale, bias] = motion_decoding(dump, frame, dump.conventions);
    const bool has_sentinel = dump.options[dump.frames[frame].options].motion == VNR_MOTION_OBJECTS;
    const Half sentinel = dump.conventions.motion_sentinel;
    MotionImage motion(dump.rectangle_size(dump.frames[frame], kDumpedColor));
    const auto [width, height] = motion.size();
    for (uint32_t y = 0; y < height; ++y) {
        for (uint32_t x = 0; x < width; ++x) {
            const Half* texel = &texels.at((2 * x + 1) * texels.size().width / (2 * width),
                                           (2 * y + 1) * texels.size().height / (2 * height));
            for (size_t axis = 0; axis < 2; ++axis) {
                const float pixels = std::clamp(texel[axis] * scale[axis] + bias[axis], -kLargest, kLargest);
                Half& value = motion.at(x, y, axis);
                value = texel[axis].isFinite() ? Half(pixels) : texel[axis];
                if (has_sentinel && texel[0] >= sentinel) value = VNR_NO_MOTION;
            }
        }
    }
    return motion;
}

}  // namespace

Size Dump::rectangle_size(const DumpFrame& frame, DumpedImage image) const {
    if (image == kDumpedExposure) return {1, 1};
    const bool as_display = image == kDumpedOutput || (image == kDumpedMotion && conventions.motion_at_display_size);
    const vnr_size size = as_display ? frame.given.display_size : frame.given.render_size;
    return {size.width, size.height};
}

bool Dump::has_matrices() const {
    return std::ranges::all_of(
        frames, [](const DumpFrame& frame) { return is_given(frame.given.view) && is_given(frame.given.projection); });
}

vnr_context_desc describe_context(const Dump& dump, const vnr_upscaler& upscaler,
                                  std::span<const vnr_options> options) {
    return {.upscaler = &upscaler,
            .display_size = dump.max_display_size,
            .max_render_size = dump.max_render_size,
            .conventions = dump.conventions,
            .options = options.front(),
            .other_options = options.data() + 1,
            .other_option_count = static_cast<uint32_t>(options.size() - 1),
            .inference = dump.inference};
}

void make_depth_unsigned(const Dump& dump, std::span<float, 16> projection) {
    if (dump.signed_clip_depth) unsign_clip_depth(projection);
}

void translate_dump(Sequence& sequence) {
    const Dump& dump = *sequence.dump;
    sequence.tone_mapped = dump.conventions.color == VNR_COLOR_TONE_MAPPED;
    Imath::M44d last_view;
    Imath::M44d to_world;  // From the first frame's world to the one whose origin the host has since moved.
    for (size_t index = 0; index < dump.frames.size(); ++index) {
        const DumpFrame& frame = dump.frames[index];
        const vnr_frame& given = frame.given;
        if (index > 0 && is_given(given.previous_view)) to_world = last_view * widened(given.previous_view).inverse();
        last_view = to_world * widened(is_given(given.view) ? to_matrix(given.view) : kIdentity);

        const float exposure = exposure_of(dump, frame);
        const bool has_exposure = std::isnormal(exposure) && exposure > 0;
        sequence.frames[index].parameters = {
            .render_size = dump.rectangle_size(dump.frames[index], kDumpedColor),
            .jitter = {or_zero(given.jitter.x), or_zero(dump.is_bottom_up() ? -given.jitter.y : given.jitter.y)},
            .reset = given.reset || index == 0,
            .exposure = has_exposure ? exposure : 1,
            .has_exposure = has_exposure,
            .view = narrowed(last_view),
            .projection = plain_projection(dump, given)};
        sequence.motion_only_on_objects |= dump.options[frame.options].motion == VNR_MOTION_OBJECTS;
    }
    sequence.depth = plain_depth(dump.conventions.depth, sequence.frames.front().parameters.projection);
}

void translate_images(const Sequence& sequence, size_t frame, FrameImages& images) {
    if (images.depth.empty()) images.depth = DepthImage(images.color.size(), sequence.depth.reversed ? 0.0F : 1.0F);
    if (!images.motion.empty()) images.motion = plain_motion(*sequence.dump, frame, images.motion);
}

MotionDecoding motion_decoding(const Dump& dump, size_t frame, const vnr_conventions& conventions) {
    const auto extent = [](Size size) {
        return Imath::V2f(static_cast<float>(size.width), static_cast<float>(size.height));
    };
    const auto jitter_in_uv = [&](size_t index) {
        const vnr_vec2 jitter = dump.frames[index].given.jitter;
        return Imath::V2f(or_zero(jitter.x), or_zero(jitter.y)) /
               extent(dump.rectangle_size(dump.frames[index], kDumpedColor));
    };
    Imath::V2f uv_per_unit(1);
    if (conventions.motion_units == VNR_MOTION_IN_PIXELS) {
        uv_per_unit /= extent(dump.rectangle_size(dump.frames[frame], kDumpedMotion));
    } else if (conventions.motion_units == VNR_MOTION_IN_NDC) {
        uv_per_unit = {0.5F, conventions.y_axis == VNR_Y_DOWN ? 0.5F : -0.5F};
    }
    const Imath::V2f pixels_per_uv =
        extent(dump.rectangle_size(dump.frames[frame], kDumpedColor)) * Imath::V2f(1, dump.is_bottom_up() ? -1 : 1);
    const Imath::V2f scale =
        Imath::V2f(conventions.motion_scale.x, conventions.motion_scale.y) * uv_per_unit * pixels_per_uv;
    const Imath::V2f bias = conventions.motion_jittered
                                ? (jitter_in_uv(frame) - jitter_in_uv(frame_before(dump, frame))) * pixels_per_uv
                                : Imath::V2f(0);
    return {{scale.x, scale.y}, {bias.x, bias.y}};
}

}  // namespace vernier::tools
