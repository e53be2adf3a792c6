#version 450
#extension GL_GOOGLE_include_directive : require

// Picks the optical flow that fits each place best at the moment, and weighs it against the host's vectors. Writes a
// Path, but with the flow's share of the picture in place of `behind`.

#include "common.glsl"
#include "path.glsl"

layout(local_size_x = kGroupWidth, local_size_y = kGroupHeight) in;

#define kOffScreenError T(2)
float nearness;
vec2 centre;
vec2 spacing;  // of the taps

float mismatch(Path path, vec2 position) {
    return difference(sample_at(previous_thumbnail_image, previous_end(path, position)).rgb,
                      sample_at(thumbnail_image, current_end(path, position)).rgb);
}

vec2 tap_position(int tap) { return centre + vec2(tap % 3 - 1, tap / 3 - 1) * spacing; }

// Where only one frame shows the surface, vectors cannot be faulted.
float error_of_vectors() {
    float error = 0.0;
    for (int tap = 0; tap < 9; ++tap) {
        vec2 position = tap_position(tap);
        Path path = path_of(sample_at(paths_image, position));
        error += mismatch(path, position) * (1.0 - abs(side_at(path, position)));
    }
    return error / 9.0;
}

Path flow_path(vec2 motion) { return Path(motion, 1.0 - constants.moment, 0.0); }

float error_of_flow(vec2 motion) {
    float error = 0.0;
    for (int tap = 0; tap < 9; ++tap) {
        error += mismatch(flow_path(motion), tap_position(tap));
    }
    error /= 9.0;
    vec2 source = current_end(flow_path(motion), centre);
    error += T(33) * saturate(longest_axis(texel_at(flow_image, source).xy - motion) / (T(37) + 0.25 * longest_axis(motion)));
    error += T(39) * longest_axis(motion) * constants.uv_per_pixel.x;
    if (constants.follows_vectors != 0 && sample_at(surfaces_image, source).z < T(34) * nearness) {
        return 1.0;
    }
    return side_at(flow_path(motion), centre) == 0.0 ? error : constants.follows_vectors != 0 ? 1.0 : min(error, kOffScreenError);
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(flow_paths_target);
    if (any(greaterThanEqual(texel, size)) || constants.is_reset != 0) {
        return;
    }
    centre = (vec2(texel) + 0.5) * texel_span(size);
    spacing = T(20) * texel_span(size);

    vec2 here = sample_at(flow_image, centre).xy;
    vec2 source = current_end(flow_path(here), centre);
    vec2 best = sample_at(flow_image, source).xy;
    float vector_error = constants.follows_vectors != 0 ? error_of_vectors() : 1.0;
    if (vector_error <= T(21)) {
        VNR_STORE(flow_paths_target, texel, vec4(best, 0.0, 0.0));
        return;
    }
    nearness = sample_at(surfaces_image, current_end(path_of(sample_at(paths_image, centre)), centre)).z;
    float least_error = error_of_flow(best);
    float least_cost = least_error * T(22);
    vec2 block = texel_span(textureSize(flow_image, 0));
    for (int turn = 0; turn < 6; ++turn) {
        vec2 side = vec2(turn == 0 ? -1 : turn == 1 ? 1 : 0, turn == 2 ? -1 : turn == 3 ? 1 : 0);
        vec2 motion = turn == 5 ? vec2(0.0) : texel_at(flow_image, turn == 4 ? centre : source + side * block * T(23)).xy;
        float error = error_of_flow(motion);
        if (error < least_cost) {
            least_cost = error;
            least_error = error;
            best = motion;
        }
    }
    float share = constants.follows_vectors != 0 ? saturate((1.0 - (T(24) * least_error + T(21)) / vector_error) * T(25)) : 1.0;
    VNR_STORE(flow_paths_target, texel, vec4(best, share, 0.0));
}
