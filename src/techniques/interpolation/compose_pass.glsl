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
const float kPartingPixelsOfFlow = 0.5;  // which is never quite smooth
const float kPartingShare = 0.01;
// Differences of perceived colour.
const float kOneSidedError = 0.025;  // the most that is held against a path with only one end in view
const float kErrorFloor = 0.04;

const float kRestoring = 0.85;  // of the blur's variance; 0.5 would give Catmull-Rom halfway between two pixels
const float kDeepestDip = 0.8;  // of the darkest neighbour, or a highlight would get a black ring

const int kHeldCount = kHeldSide * kHeldSide;

shared uvec2 held[kHeldCount];  // Samples: three halves and two bytes, as floats would let fewer groups run at once
// Places in `held` that need more than one path. Threads share them out, as they are few and each takes long.
shared int hard_places[kHeldCount];
shared int hard_count;

float exposure;

struct Sample {
    vec3 color;
    vec2 blur;  // the variance of the fetches on each axis, in square pixels: up to kMostBlur
};

const float kMostBlur = 0.25;

void hold(int place, Sample value) {
    vec3 color = min(value.color, kLargestHalf);
    uint blur = packUnorm4x8(vec4(0.0, 0.0, value.blur * (1.0 / kMostBlur)));
    held[place] = uvec2(packHalf2x16(color.rg), packHalf2x16(vec2(color.b, 0.0)) | blur);
}

Sample held_at(int place) {
    uvec2 bits = held[place];
    return Sample(vec3(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y).x), unpackUnorm4x8(bits.y).zw * kMostBlur);
}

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
    vec3 previous = fetch_previous(then);
    vec3 current = fetch_current(now);
    return Ends(Sample(previous_scene(previous), blur_at(then)), Sample(current_scene(current), blur_at(now)),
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

// The paths round a position, blended, and whether they part there.
struct Paths {
    vec4 filtered;
    bool do_part;
};

Paths paths_at(bool of_flow, vec2 position) {
    vec4 filtered;
    vec2 nearest;
    if (of_flow) {
        filtered = sample_at(flow_paths_image, position);
        nearest = sample_at(unfiltered_flow_paths_image, position).xy;
    } else {
        filtered = sample_at(paths_image, position);
        nearest = sample_at(unfiltered_paths_image, position).xy;
    }
    float tolerance = (of_flow ? kPartingPixelsOfFlow : kPartingPixels) + kPartingShare * longest_axis(nearest);
    return Paths(filtered, longest_axis(filtered.xy - nearest) > tolerance);
}

bool has_only_flow() { return follows_flow() && constants.follows_vectors == 0; }

// Of the picture, beside the vectors'.
float flow_share_at(vec2 position) {
    return follows_flow() && !has_only_flow() ? sample_at(flow_paths_image, position).z : 0.0;
}

// This is right nearly everywhere.
Sample along_one_path(vec2 position, out bool is_right) {
    float flow_share = flow_share_at(position);
    Paths paths = paths_at(has_only_flow(), position);
    is_right = !paths.do_part && flow_share <= 0.0;
    return at_moment(follow(paths.filtered, has_only_flow(), position));
}

// `first` is what along_one_path gave.
Sample along_all_paths(vec2 position, Sample first) {
    float flow_share = has_only_flow() ? 1.0 : flow_share_at(position);
    if (flow_share < 1.0 && paths_at(false, position).do_part) {
        first = across_edge(paths_image, false, position);
    }
    if (flow_share <= 0.0) {
        return first;
    }
    Paths flow = paths_at(true, position);
    if (flow.do_part) {
        return blend(first, across_edge(flow_paths_image, true, position), flow_share);
    }
    return blend(first, at_moment(follow(flow.filtered, true, position)), flow_share);
}

// Of a place in `held`.
ivec2 pixel_of(int place) {
    ivec2 cell = ivec2(uint(place) % uint(kHeldSide), uint(place) / uint(kHeldSide));
    return ivec2(gl_WorkGroupID.xy) * kComposedSide + cell - 1;
}

vec2 position_of(int place) { return clamp(vec2(pixel_of(place)) + 0.5, vec2(0.5), constants.display - 0.5); }

void hold_easy_pixels() {
    [[dont_unroll]] for (int place = int(gl_LocalInvocationIndex); place < kHeldCount; place += kGroupThreads) {
        bool is_right;
        hold(place, along_one_path(position_of(place), is_right));
        if (!is_right) {
            hard_places[atomicAdd(hard_count, 1)] = place;
        }
    }
}

void hold_hard_pixels() {
    for (int index = int(gl_LocalInvocationIndex); index < hard_count; index += kGroupThreads) {
        int place = hard_places[index];
        hold(place, along_all_paths(position_of(place), held_at(place)));
    }
}

vec3 restored(int place) {
    Sample centre = held_at(place);
    vec3 color = centre.color;
    vec3 left = held_at(place - 1).color;
    vec3 right = held_at(place + 1).color;
    vec3 above = held_at(place - kHeldSide).color;
    vec3 below = held_at(place + kHeldSide).color;
    vec2 amount = centre.blur * kRestoring;
    vec3 darkest = min(min(min(left, right), min(above, below)), color);
    color += amount.x * (2.0 * color - left - right) + amount.y * (2.0 * color - above - below);
    return max(color, kDeepestDip * darkest);
}

vec3 finished(ivec2 pixel, int place, bool shows_real_frame) {
    vec3 color;
    if (shows_real_frame) {
        color = finds_ui() ? shown_frames(pixel).nearer : bare_frames(pixel).nearer;
    } else {
        color = restored(place);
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

    if (gl_LocalInvocationIndex == 0u) {
        hard_count = 0;
    }
    barrier();
    if (!shows_real_frame) {
        hold_easy_pixels();
    }
    barrier();
    hold_hard_pixels();
    barrier();
    ivec2 first = ivec2(gl_WorkGroupID.xy) * kComposedSide;
    ivec2 size = min(ivec2(kComposedSide), ivec2(constants.display) - first);
    [[dont_unroll]] for (ivec2 at = ivec2(gl_LocalInvocationID.xy); all(lessThan(at, size)); at.y += kGroupHeight) {
        vec3 color = finished(first + at, (at.y + 1) * kHeldSide + at.x + 1, shows_real_frame);
        VNR_STORE(output_target, first + at + constants.output_offset, vec4(color, 1.0));
    }
}
