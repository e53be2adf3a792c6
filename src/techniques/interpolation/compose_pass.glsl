#version 450
#extension GL_GOOGLE_include_directive : require

// Makes the picture. A group follows the paths of its pixels into the two real frames, by one bilinear fetch from each.
// From its neighbours in shared memory, each pixel then gets back what those fetches blurred: that is as sharp as a
// cubic filter, at a fifth of the fetches.

#include "common.glsl"
#include "path.glsl"
#include "scene.glsl"
#include "ui.glsl"

layout(local_size_x = kGroupWidth, local_size_y = kGroupHeight) in;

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

Sample blend(Sample a, Sample b, float share) { return Sample(mix(a.color, b.color, share), mix(a.blur, b.blur, share)); }

vec2 blur_at(vec2 position) {
    vec2 past_centre = fract(position - 0.5);
    return past_centre - past_centre * past_centre;
}

// What the two frames show at the ends of a path.
struct Ends {
    Sample previous, current;
    float side;
};

Ends follow(Path path, vec2 position) {
    vec2 then = previous_end(path, position);
    vec2 now = current_end(path, position);
    return Ends(Sample(previous_scene(then), blur_at(then)), Sample(current_scene(now), blur_at(now)), side_at(path, position));
}

Sample at_moment(Ends ends) {
    float share = mix(constants.moment, ends.side > 0.0 ? 1.0 : 0.0, abs(ends.side));
    if (!kToneMapped) {
        // As if after tone mapping, or a highlight in one frame would show at full strength.
        float for_current = share * (1.0 + T(38) * exposure * greatest(ends.previous.color));
        float for_previous = (1.0 - share) * (1.0 + T(38) * exposure * greatest(ends.current.color));
        share = saturate(for_current / (for_current + for_previous));
    }
    return blend(ends.previous, ends.current, share);
}

Path read_path(bool of_flow, vec4 texel) {
    return Path(texel.xy, of_flow ? 1.0 - constants.moment : texel.z, texel.w);
}

// Where paths part, the picture's edge lies somewhere between their texels. Each counts by how near it is, and by how
// well its two ends agree.
Sample across_edge(sampler2D paths, bool of_flow, vec2 position) {
    vec2 span = texel_span(textureSize(paths, 0));
    vec2 past_centre = fract(position / span - 0.5);
    Sample sum = Sample(vec3(0.0), vec2(0.0));
    float total = 0.0;
    for (int corner = 0; corner < 4; ++corner) {
        vec2 which = vec2(corner & 1, corner >> 1);
        Ends ends = follow(read_path(of_flow, texel_at(paths, position + (which - 0.5) * span * T(26))), position);
        float error = difference(perceived(ends.previous.color, exposure), perceived(ends.current.color, exposure));
        ends.side *= saturate(error * T(27));
        error = mix(error, min(error, T(28)), abs(ends.side)) + T(29);
        vec2 closeness = 1.0 - abs(past_centre - which);
        float weight = closeness.x * closeness.y / pow(error, 2.0 + T(36));
        total += weight;
        sum = blend(sum, at_moment(ends), weight / max(total, 1e-9));
    }
    return sum;
}

Sample along(sampler2D paths, bool of_flow, vec4 between, vec2 position) {
    vec4 nearest = texel_at(paths, position);
    if (longest_axis(between.xy - nearest.xy) > T(30) + 0.01 * longest_axis(nearest.xy)) {
        return across_edge(paths, of_flow, position);
    }
    return at_moment(follow(read_path(of_flow, between), position));
}

Sample generate(vec2 position) {
    vec4 flow = constants.follows_flow != 0 ? sample_at(flow_paths_image, position) : vec4(0.0);
    float flow_share = constants.follows_vectors != 0 ? flow.z : 1.0;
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
    vec2 amount = blur_of(held[at]) * T(31);
    vec3 change = amount.x * (2.0 * color - held[at - 1].rgb - held[at + 1].rgb) +
                  amount.y * (2.0 * color - held[at - kHeldWidth].rgb - held[at + kHeldWidth].rgb);
    // Beside a highlight, the change would be larger than the colour.
    return color + max(change, -T(35) * color);
}

void main() {
    vec4 verdict = texelFetch(verdict_image, ivec2(0), 0);
    bool shows_real_frame = verdict.x != 0.0 || constants.moment == 1.0;
    exposure = verdict.y;
    reads_frames_with_ui = verdict.z != 0.0;

    ivec2 first = ivec2(gl_WorkGroupID.xy) * ivec2(kComposedWidth, kComposedHeight);
    for (int at = int(gl_LocalInvocationIndex); at < kHeldCount && !shows_real_frame; at += kGroupThreads) {
        vec2 position = vec2(first + ivec2(at % kHeldWidth, at / kHeldWidth)) - 0.5;
        held[at] = to_texel(generate(clamp(position, vec2(0.5), constants.display - 0.5)));
    }
    barrier();
    for (int number = int(gl_LocalInvocationIndex); number < kComposedWidth * kComposedHeight; number += kGroupThreads) {
        ivec2 in_tile = ivec2(number % kComposedWidth, number / kComposedWidth);
        ivec2 pixel = first + in_tile;
        if (any(greaterThanEqual(vec2(pixel), constants.display))) {
            continue;
        }
        vec3 color;
        if (shows_real_frame) {
            color = constants.finds_ui != 0 ? shown_frames(pixel).nearer : bare_frames(pixel).nearer;
        } else {
            color = restored((in_tile.y + 1) * kHeldWidth + in_tile.x + 1);
            if (constants.finds_ui != 0 && !reads_frames_with_ui) {
                color = with_found_ui(color, pixel);
            }
        }
        if (constants.composes_ui != 0) {
            color = with_ui_image(color, pixel);
        }
        VNR_STORE(output_target, pixel + constants.output_offset, vec4(clamp(color, 0.0, kToneMapped ? 1.0 : kLargestHalf), 1.0));
    }
}
