#include "techniques/common/transform.hpp"
#include "techniques/temporal/family.hpp"

namespace vernier::temporal {
namespace {

// History holds no NaN, and an edge pixel must find itself exactly: this only covers the rounding of coordinates.
constexpr float kHistoryInset = 0.5F + 1.0F / 1024.0F;

// Display pixels beyond the outer centres. Edge samples of a still picture lie up to half a pixel there.
constexpr float kOnScreenMargin = 1.5F;

// Render pixels. At 2x a jitter of a quarter puts pixels midway between two samples; rounding must not choose.
constexpr float kTieBreak = 0.0023F;

// From a span to its rectangle's uv. `inset` is how many texels inside the edge the span begins.
Transform span_to_uv(vnr_size size, float inset) {
    const vec2 start = splat(inset) / to_vec2(size);
    // A rectangle one texel wide has nothing to span, but the transform must have an inverse.
    const auto length = [](float from) { return std::max(1.0F - 2.0F * from, 1.0F / 1024.0F); };
    return {{length(start.x), length(start.y)}, start};
}

// For fetches. Across a single pixel they stay at its centre, as what lies beside it may hold anything.
Transform place_to_fetched_uv(Transform place, vnr_size size) {
    if (size.width == 1) {
        place.scale.x = 0.0F;
        place.offset.x = 0.5F;
    }
    if (size.height == 1) {
        place.scale.y = 0.0F;
        place.offset.y = 0.5F;
    }
    return place;
}

// From the picture's uv to where the last frame left its state: per pixel after a single pass, else per sample.
Transform uv_to_state(const Frame& frame, const Image& state) {
    const Region region = frame.previous_region(state);
    if (frame.previous_variant.single_pass) {
        return Transform::of(region);
    }
    return Transform::of({{kBorder, kBorder}, frame.previous_render_size, region.image_size});
}

}  // namespace

Geometry plan_geometry(const Frame& frame, const Image& state) {
    const vec2 render_size = to_vec2(frame.render_size);
    const vec2 display_size = to_vec2(frame.display_size);
    const Transform span = span_to_uv(frame.render_size, kFetchInset);
    const Transform place = span_to_uv(frame.display_size, kHistoryInset);
    const Transform fetched = place_to_fetched_uv(place, frame.display_size);
    const Transform pixel_to_uv = Transform::to_uv(display_size, splat(0.5F));
    const auto span_to = [&](const Image& image) { return span.then(Transform::of(frame.region(image))).packed(); };
    const vec2 half_sample = splat(0.5F) / (render_size * span.scale);
    const vec2 pixels_per_place = display_size * place.scale;

    // The block lies on the side where the jitter left more of the pixel without a sample.
    const vec2 side{frame.jitter.x > 0.0F ? 1.0F : -1.0F, frame.jitter.y > 0.0F ? 1.0F : -1.0F};
    const Reprojection rows = reprojection_within(frame.reprojection, place);
    const float knee = knee_of(frame.exposure_scale);
    const float previous_knee = knee_of(frame.previous_exposure_scale);

    return {
        .texel_to_span = Transform::to_uv(render_size, splat(0.5F - kBorder)).then(span.inverse()).packed(),
        .span_to_place =
            span.then({splat(1.0F), splat(0.0F) - frame.jitter / render_size}).then(place.inverse()).packed(),
        .span_to_color = span_to(kHostColor),
        .span_to_depth = span_to(kHostDepth),
        .span_to_motion = span_to(kHostMotion),
        .span_to_reactive = span_to(kHostReactive),
        .place_to_history = fetched.then(Transform::of(frame.region(kHistory))).packed(),
        .place_to_state = fetched.then(uv_to_state(frame, state)).packed(),
        .pixel_to_sample = pixel_to_uv.then({render_size, frame.jitter + splat(kTieBreak - 0.5F)}).packed(),
        .pixel_to_place = pixel_to_uv.then(place.inverse()).packed(),
        .sample_to_guide = Transform::to_uv(to_vec2(frame.region(kGuide).image_size), splat(0.5F + kBorder)).packed(),
        .sample_to_span = Transform::to_uv(render_size, splat(0.5F)).then(span.inverse()).packed(),
        .motion_decoding = join(frame.motion_scale, frame.motion_bias),
        .row_x = rows.row_x,
        .row_y = rows.row_y,
        .row_w = rows.row_w,
        .block_offset = side * half_sample,
        .half_sample = half_sample,
        .pixels_per_place = pixels_per_place,
        .places_per_pixel = splat(1.0F) / pixels_per_place,
        .pixels_per_sample = display_size / render_size,
        .on_screen_margin = frame.reset ? splat(-1.0F) : splat(kOnScreenMargin) / pixels_per_place,
        .display_size = to_ivec2(frame.display_size),
        .guide_size = to_ivec2(frame.region(kGuide).size),
        .output_offset = to_ivec2(frame.region(kHostOutput).offset),
        .history_offset = to_ivec2(frame.history_offset),
        .motion_sentinel = frame.motion_sentinel,
        .exposure_scale = frame.exposure_scale,
        .knee = knee,
        .knee_ratio = (knee / frame.pre_exposure) / (previous_knee / frame.previous_pre_exposure),
        .pre_exposure = frame.pre_exposure,
        .sharpness = frame.sharpness,
        .reset = frame.reset ? 1 : 0,
        .after_single_pass = frame.previous_variant.single_pass ? 1 : 0,
    };
}

}  // namespace vernier::temporal
