#version 450
#extension GL_GOOGLE_include_directive : require

// Picks the optical flow that fits each place best at the moment, and weighs it against the host's vectors. Writes a
// Path, but with the flow's share of the picture in place of `behind`.

#include "common.glsl"
#include "path.glsl"

layout(local_size_x = kGroupWidth, local_size_y = kGroupHeight) in;

const int kTaps = 9;
const float kTapSpacing = 0.65;  // texels of the target

// Errors are mean differences of perceived colour.
const float kNoError = 0.005;
const float kWorstError = 1.0;
const float kHopelessError = 0.25;  // with colour alone, the nearer frame is shown as it is
const float kLengthCost = 0.4;      // of a motion as long as the picture is wide: flat areas match anywhere
const float kFlowHandicap = 1.35;   // flow counts once the vectors' error is this many times its own
const float kShareSteepness = 2.0;
// Flow may not bring in a surface with less than this share of the nearness of the one that the vectors put there.
const float kLeastNearnessShare = 0.7;
const float kSameMotion = 0.75;  // pixels: a motion this near the best so far is not worth trying

vec2 centre;
vec2 spacing;  // of the taps, in pixels

vec2 tap_position(int tap) { return centre + vec2(tap % 3 - 1, tap / 3 - 1) * spacing; }

// Between a uv of the previous frame and one of the current.
float mismatch(vec4 ends) {
    return difference(textureLod(previous_thumbnail_image, ends.xy, 0.0).rgb,
                      textureLod(thumbnail_image, ends.zw, 0.0).rgb);
}

vec4 ends_of(Path path, vec2 position) {
    return vec4(previous_end(path, position), current_end(path, position)) * constants.uv_per_pixel.xyxy;
}

// Where only one frame shows the surface, vectors cannot be faulted.
float error_of_vectors() {
    float error = 0.0;
    for (int tap = 0; tap < kTaps; ++tap) {
        vec2 position = tap_position(tap);
        Path path = path_of(sample_at(paths_image, position));
        error += mismatch(ends_of(path, position)) * (1.0 - abs(side_at(path, position)));
    }
    return error / float(kTaps);
}

Path flow_path(vec2 motion) { return Path(motion, 1.0 - constants.moment, 0.0); }

float nearness_along(Path path) { return sample_at(surfaces_image, current_end(path, centre)).z; }

// `likeliest` is the motion from which its length is counted. It gives up once the error has reached `bound`.
float error_of_flow(vec2 motion, vec2 likeliest, float least_nearness, float bound) {
    Path path = flow_path(motion);
    bool is_off_screen = side_at(path, centre) != 0.0;
    if (constants.follows_vectors != 0 && (is_off_screen || nearness_along(path) < least_nearness)) {
        return kWorstError;
    }
    vec4 ends = ends_of(path, centre);
    float error = kLengthCost * longest_axis(motion - likeliest) * constants.uv_per_pixel.x;
    for (int y = -1; y <= 1 && error < bound; ++y) {
        for (int x = -1; x <= 1; ++x) {
            error += mismatch(ends + (vec2(x, y) * spacing * constants.uv_per_pixel).xyxy) / float(kTaps);
        }
    }
    return is_off_screen ? min(error, kOffScreenError) : error;
}

// Flow belongs to the current frame, so what passes here is likeliest to be found round `source`.
const int kCandidates = 7;
vec2 candidate(int number, vec2 source) {
    if (number == 0) {
        return sample_at(flow_image, source).xy;
    }
    if (number <= 4) {
        return texel_at(flow_image, source + side_direction(number - 1) * texel_span(textureSize(flow_image, 0))).xy;
    }
    return number == 5 ? texel_at(flow_image, centre).xy : vec2(0.0);
}

vec4 choose() {
    vec2 source = current_end(flow_path(sample_at(flow_image, centre).xy), centre);
    vec2 best = candidate(0, source);
    bool has_vectors = constants.follows_vectors != 0;
    float vector_error = has_vectors ? error_of_vectors() : kWorstError;
    if (vector_error <= kNoError) {
        return vec4(best, 0.0, 0.0);
    }
    Path by_vectors = path_of(sample_at(paths_image, centre));
    float least_nearness = kLeastNearnessShare * nearness_along(by_vectors);
    // What vectors miss is mostly slow on screen, as are the shadows of what the camera follows.
    vec2 likeliest = has_vectors ? vec2(0.0) : best;
    bool agrees = has_vectors && longest_axis(best - by_vectors.motion) < kSameMotion;
    float least_error = agrees ? vector_error : kWorstError;
    for (int number = 0; number < kCandidates; ++number) {
        vec2 motion = candidate(number, source);
        if (least_error < kWorstError && longest_axis(motion - best) < kSameMotion) {
            continue;
        }
        float error = error_of_flow(motion, likeliest, least_nearness, least_error);
        if (error < least_error) {
            least_error = error;
            best = motion;
        }
    }
    if (has_vectors) {
        float advantage = 1.0 - (kFlowHandicap * least_error + kNoError) / vector_error;
        return vec4(best, saturate(kShareSteepness * advantage), 0.0);
    }
    return least_error < kHopelessError ? vec4(best, 1.0, 0.0) : vec4(0.0, 0.0, 1.0, previous_is_nearer() ? -1.0 : 1.0);
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(flow_paths_target);
    if (all(lessThan(texel, size)) && shows_generated_frame()) {
        centre = (vec2(texel) + 0.5) * texel_span(size);
        spacing = kTapSpacing * texel_span(size);
        VNR_STORE(flow_paths_target, texel, choose());
    }
}
