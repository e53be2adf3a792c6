#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

// Makes the picture. A group follows the paths of its pixels into the two real frames, by one bilinear fetch from each.
// From its neighbours in shared memory, each pixel then gets back what those fetches blurred. That amounts to a cubic
// filter, without its further fetches.

#include "common.glsl"
#include "path.glsl"
#include "scene.glsl"
#include "ui.glsl"

layout(local_size_x = kGroupWidth, local_size_y = kGroupHeight) in;

// The cheap form gets a module of its own, which needs fewer registers.
#ifdef VNR_LEAN
#define follows_flow() false
#define finds_ui() false
#else
#define follows_flow() (constants.follows_flow != 0)
#define finds_ui() (constants.finds_ui != 0)
#endif

// Neighbouring paths part if their blend differs from the nearest by this much: pixels, and a share of its length.
const float kPartingPixels = 0.15;
const float kPartingShare = 0.01;
// Differences of perceived colour.
const float kOneSidedError = 0.025;  // the most that is held against a path with only one end in view
const float kErrorFloor = 0.04;

const float kRestoring = 0.85;  // of the blur's variance; 0.5 would give Catmull-Rom halfway between two pixels
const float kDeepestDip = 0.8;  // of the darkest neighbour, or a highlight would get a black ring

const int kHeldWidth = kComposedWidth + 2;  // with a rim
const int kHeldCount = kHeldWidth * (kComposedHeight + 2);

shared vec4 held[kHeldCount];  // colour, and the blur of both axes in one number

float exposure;

struct Sample {
    vec3 color;
    vec2 blur;  // the variance of the fetches on each axis, in square pixels: up to 1/4
};

const float kBlurSteps = 1024.0;
vec4 to_texel(Sample value) { return vec4(value.color, floor(value.blur.x * kBlurSteps) + value.blur.y); }
vec2 blur_of(vec4 texel) { return vec2(floor(texel.w) / kBlurSteps, fract(texel.w)); }

Sample blend(Sample a, Sample b, float share) {
    return Sample(mix(a.color, b.color, share), mix(a.blur, b.blur, share));
}

vec2 blur_at(vec2 position) {
    vec2 past_centre = fract(position - 0.5);
    return past_centre - past_centre * past_centre;
}

// What the two frames show at the ends of a path.
struct Ends {
    Sample previous, current;
    float side;
};

// `texel` is of kPaths or kFlowPaths.
Ends follow(vec4 texel, bool of_flow, vec2 position) {
    Path path = Path(texel.xy, of_flow ? 1.0 - constants.moment : texel.z, texel.w);
    vec2 then = previous_end(path, position);
    vec2 now = current_end(path, position);
    return Ends(Sample(previous_scene(then), blur_at(then)), Sample(current_scene(now), blur_at(now)),
                side_at(path, position));
}

Sample at_moment(Ends ends) {
    float share = mix(constants.moment, ends.side > 0.0 ? 1.0 : 0.0, abs(ends.side));
    if (!kToneMapped) {
        // As if after tone mapping, or a highlight that only one frame has would show at full strength.
        float for_current = share * (1.0 + exposure * greatest(ends.previous.color));
        float for_previous = (1.0 - share) * (1.0 + exposure * greatest(ends.current.color));
        share = saturate(for_current / (for_current + for_previous));
    }
    return blend(ends.previous, ends.current, share);
}

// Where paths part, the picture's edge lies somewhere between their texels. Each counts by how near it is, and by how
// well its two ends agree.
Sample across_edge(sampler2D paths, bool of_flow, vec2 position) {
    vec2 span = texel_span(textureSize(paths, 0));
    vec2 past_centre = fract(position / span - 0.5);
    Sample sum = Sample(vec3(0.0), vec2(0.0));
    float total = 1e-9;
    [[dont_unroll]] for (int corner = 0; corner < 4; ++corner) {
        vec2 which = vec2(corner & 1, corner >> 1);
        Ends ends = follow(texel_at(paths, position + (which - past_centre) * span), of_flow, position);
        float error = difference(perceived(ends.previous.color, exposure), perceived(ends.current.color, exposure));
        error = mix(error, min(error, kOneSidedError), abs(ends.side)) + kErrorFloor;
        vec2 closeness = 1.0 - abs(past_centre - which);
        float weight = closeness.x * closeness.y / (error * error);
        total += weight;
        sum = blend(sum, at_moment(ends), weight / total);
    }
    return sum;
}

// `filtered` is what the sampler gives for `paths` at the position.
Sample along(sampler2D paths, bool of_flow, vec4 filtered, vec2 position) {
    vec2 nearest = texel_at(paths, position).xy;
    if (longest_axis(filtered.xy - nearest) > kPartingPixels + kPartingShare * longest_axis(nearest)) {
        return across_edge(paths, of_flow, position);
    }
    return at_moment(follow(filtered, of_flow, position));
}

Sample generate(vec2 position) {
    vec4 flow = follows_flow() ? sample_at(flow_paths_image, position) : vec4(0.0);
    float flow_share = follows_flow() && constants.follows_vectors == 0 ? 1.0 : flow.z;
    Sample result = Sample(vec3(0.0), vec2(0.0));
    if (flow_share < 1.0) {
        result = along(paths_image, false, sample_at(paths_image, position), position);
    }
    if (flow_share > 0.0) {
        result = blend(result, along(flow_paths_image, true, flow, position), flow_share);
    }
    return result;
}

vec3 restored(int at) {
    vec3 color = held[at].rgb;
    vec3 left = held[at - 1].rgb;
    vec3 right = held[at + 1].rgb;
    vec3 above = held[at - kHeldWidth].rgb;
    vec3 below = held[at + kHeldWidth].rgb;
    vec2 amount = blur_of(held[at]) * kRestoring;
    vec3 darkest = min(min(min(left, right), min(above, below)), color);
    color += amount.x * (2.0 * color - left - right) + amount.y * (2.0 * color - above - below);
    return max(color, kDeepestDip * darkest);
}

// `at` is the pixel's place in `held`.
vec3 finished(ivec2 pixel, int at, bool shows_real_frame) {
    vec3 color;
    if (shows_real_frame) {
        color = finds_ui() ? shown_frames(pixel).nearer : bare_frames(pixel).nearer;
    } else {
        color = restored(at);
        if (finds_ui() && !reads_frames_with_ui) {
            color = with_found_ui(color, pixel);
        }
    }
    if (constants.composes_ui != 0) {
        color = with_ui_image(color, pixel);
    }
    return clamp(color, 0.0, kToneMapped ? 1.0 : kLargestHalf);
}

void main() {
    vec4 verdict = texelFetch(verdict_image, ivec2(0), 0);
    bool shows_real_frame = verdict.x != 0.0 || !shows_generated_frame();
    exposure = verdict.y;
    reads_frames_with_ui = finds_ui() && verdict.z != 0.0;

    ivec2 first = ivec2(gl_WorkGroupID.xy) * ivec2(kComposedWidth, kComposedHeight);
    for (uint at = gl_LocalInvocationIndex; at < uint(kHeldCount) && !shows_real_frame; at += uint(kGroupThreads)) {
        vec2 position = vec2(first + ivec2(at % uint(kHeldWidth), at / uint(kHeldWidth))) - 0.5;
        held[at] = to_texel(generate(clamp(position, vec2(0.5), constants.display - 0.5)));
    }
    barrier();
    int column = int(gl_LocalInvocationIndex) % kComposedWidth;
    const int kRowStep = kGroupThreads / kComposedWidth;
    for (int row = int(gl_LocalInvocationIndex) / kComposedWidth; row < kComposedHeight; row += kRowStep) {
        ivec2 pixel = first + ivec2(column, row);
        if (all(lessThan(vec2(pixel), constants.display))) {
            vec3 color = finished(pixel, (row + 1) * kHeldWidth + column + 1, shows_real_frame);
            VNR_STORE(output_target, pixel + constants.output_offset, vec4(color, 1.0));
        }
    }
}
