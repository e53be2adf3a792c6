// Once per render pixel: finds its motion, and decides how the display pixels nearest to it treat their history.
//
// As in resolve.glsl, the order of fetches and of the network's loops decides the count on an Adreno.

#include "techniques/common/camera_motion.glsl"

// Display pixels per frame at which each speed feature is full.
const float kCreepingSpeed = 0.25;
const float kRushingSpeed = 24.0;

// What a pixel remembers from frame to frame, each 0 to 1.
const vec2 kFreshState = vec2(1.0, 0.5);  // unrest, which is the network's own; drift, with 0.5 for none

struct Guide {
    vec4 texel;  // for resolve.glsl: motion in display pixels; trust + keep; drift + reach
    vec2 state;
};

// Aliasing moves all three channels together far more than it moves them apart, so hue tells a ghost from detail.
float hue_distance(vec3 difference) { return max(abs(difference.r - difference.g), abs(difference.b - difference.g)); }

// In display pixels, previous minus current. The nearest surface of the block lends its motion, so that an edge moves
// with the object in front.
vec2 dilated_motion(vec2 block, vec2 place) {
    vec4 depths = textureGather(depth_image, transform(block, constants.span_to_depth));
    vec4 nearness = kReversedDepth ? depths : -depths;
    vec2 right_and_below = max(nearness.yx, nearness.zy);
    vec2 left_and_above = max(nearness.xz, nearness.ww);
    vec2 object = vec2(0.0);
    if (kMotionImage) {
        vec2 corner = mix(-constants.half_sample, constants.half_sample, greaterThan(right_and_below, left_and_above));
        object = textureLod(motion_image, transform(saturate(block + corner), constants.span_to_motion), 0.0).xy;
    }
    float nearest = max(right_and_below.x, left_and_above.x);
    vec2 camera = camera_motion(place, kReversedDepth ? nearest : -nearest, constants.row_x, constants.row_y,
                                constants.row_w);
    bool from_camera = kCameraMotion && (!kMotionImage || object.x >= constants.motion_sentinel);
    return from_camera ? camera * constants.pixels_per_place : transform(object, constants.motion_decoding);
}

vec2 fetch_state(vec2 place) {
    return textureLod(state_image, transform(saturate(place), constants.place_to_state), 0.0).xy;
}

// A change of light hides under each sample's aliasing, but shows in the average over frames and neighbours.
float next_drift(float brighter_by, float near, float far) {
    float limit = constants.weights.drift_limit;
    float from_near = constants.weights.drift_from_near;
    float from_far = constants.weights.drift_from_far;
    float vote = saturate(brighter_by * constants.weights.drift_sensitivity + 0.5);
    return saturate(0.5 * (1.0 - limit - from_near - from_far) + far * from_far + near * from_near + vote * limit);
}

// Rejection, gain, reach and unrest, each 0 to 1.
vec4 run_network(float features[kFeatureCount]) {
    float sums[kHiddenUnits];
    [[unroll]] for (int unit = 0; unit < kHiddenUnits; ++unit) {
        sums[unit] = constants.weights.units[unit].inputs[kFeatureCount / 4][kFeatureCount % 4];
    }
    [[unroll]] for (int i = 0; i < kFeatureCount; ++i) {
        [[unroll]] for (int unit = 0; unit < kHiddenUnits; ++unit) {
            sums[unit] += features[i] * constants.weights.units[unit].inputs[i / 4][i % 4];
        }
    }
    vec4 outputs = constants.weights.output_biases;
    [[unroll]] for (int unit = 0; unit < kHiddenUnits; ++unit) {
        outputs += saturate(sums[unit]) * constants.weights.units[unit].outputs;
    }
    return saturate(outputs);
}

Guide guide_sample(vec2 unclamped_span, Exposure exposure) {
    vec2 span = saturate(unclamped_span);
    vec2 block = saturate(span + constants.block_offset);
    vec2 place = transform(span, constants.span_to_place);
    vec3 color = fetch_color(sample_image, span, exposure);
    vec3 block_color = fetch_color(color_image, block, exposure);
    vec2 motion = dilated_motion(block, place);
    vec2 previous_place = place + motion * constants.places_per_pixel;

    float far_drift = fetch_state(previous_place + constants.far_offset).y;
    vec3 history = fetch_history(previous_place);
    history *= history_gain(history, exposure, exposure.brightening);
    vec2 state = fetch_state(previous_place);

    float brighter_by = color.g - history.g;
    vec3 block_contrast = block_color - color;
    float drift = next_drift(brighter_by + block_contrast.g * constants.weights.drift_block_share, state.y, far_drift);
    float speed = abs(motion.x) + abs(motion.y);
    float reactive =
        kReactiveMask ? textureLod(reactive_image, transform(span, constants.span_to_reactive), 0.0).x : 0.0;
    vec4 verdict = run_network(float[](abs(brighter_by), brighter_by, abs(block_contrast.g),
                                       hue_distance(block_color - history), hue_distance(block_contrast),
                                       saturate(speed / kCreepingSpeed), saturate(speed / kRushingSpeed), state.x,
                                       abs(drift - 0.5), reactive));

    vec3 squared = verdict.xyz * verdict.xyz;  // finer steps near zero, where a converged pixel lives
    // Keep is rounded here, as some GPUs truncate halves, and a still picture feels one step of it.
    float keep = roundEven((kKeepSteps - 1.0) - (kKeepSteps - 1.0) * squared.y) / kKeepSteps;
    float trust_and_keep = roundEven(kTrustSteps - kTrustSteps * squared.x) + keep;
    float drift_and_reach = roundEven((drift - 0.5) * (2.0 * kDriftSteps)) + kMostReach * squared.z;

    vec2 pulled_motion = motion + (motion - roundEven(motion)) * constants.weights.history_pull;

    // False for NaN motion too.
    bool on_screen = all(lessThanEqual(abs(previous_place - 0.5), 0.5 + constants.on_screen_margin));
    return Guide(vec4(pulled_motion, on_screen ? trust_and_keep : 0.0, drift_and_reach),
                 on_screen ? vec2(verdict.w, drift) : kFreshState);
}
