#version 450
#extension GL_GOOGLE_include_directive : require

// One level of optical flow, from this frame to the last. A thread takes a patch of the thumbnail, tries the motions
// that are likely there, and refines the best by inverse search: Kroeger and others, "Fast Optical Flow using Dense
// Inverse Search", 2016.

#include "common.glsl"

layout(local_size_x = kFlowGroupSide, local_size_y = kFlowGroupSide) in;

const int kPatchSide = 5;
const int kHeldSide = kPatchSide + 2;  // with a rim for the slopes
const float kPatchSamples = float(kPatchSide * kPatchSide);
#define kSampleSpacing T(0)
#define kSmoothness T(1)
#define kOffScreenError T(2)
#define kDamping T(3)
const int kGuesses = 8;
#define kRefinements int(T(4))

float held[kHeldSide * kHeldSide];
vec2 centre;
vec2 spacing;  // of the samples, in pixels

vec2 sample_position(int x, int y) { return centre + vec2(x - kHeldSide / 2, y - kHeldSide / 2) * spacing; }

// Per sample spacing.
vec2 slope_at(int x, int y) {
    int at = y * kHeldSide + x;
    return 0.5 * vec2(held[at + 1] - held[at - 1], held[at + kHeldSide] - held[at - kHeldSide]);
}

struct Fit {
    float error;
    vec2 pull;  // half the gradient of the squared error
};

Fit fit_of(vec2 motion) {
    Fit fit = Fit(0.0, vec2(0.0));
    for (int y = 1; y <= kPatchSide; ++y) {
        for (int x = 1; x <= kPatchSide; ++x) {
            float residual = sample_at(previous_thumbnail_image, sample_position(x, y) + motion).a - held[y * kHeldSide + x];
            fit.error += abs(residual);
            fit.pull += residual * slope_at(x, y);
        }
    }
    fit.error /= kPatchSamples;
    if (!is_on_screen(centre + motion)) {
        fit = Fit(min(fit.error, kOffScreenError), vec2(0.0));
    }
    return fit;
}

// Reads the patch. Returns the matrix that turns a Fit's pull into a Gauss-Newton step, in pixels.
mat2 hold_patch() {
    for (int y = 0; y < kHeldSide; ++y) {
        for (int x = 0; x < kHeldSide; ++x) {
            held[y * kHeldSide + x] = sample_at(thumbnail_image, sample_position(x, y)).a;
        }
    }
    vec3 tensor = vec3(kDamping, kDamping, 0.0);
    for (int y = 1; y <= kPatchSide; ++y) {
        for (int x = 1; x <= kPatchSide; ++x) {
            vec2 slope = slope_at(x, y);
            tensor += slope.xyx * slope.xyy;
        }
    }
    vec2 scale = -T(5) * spacing / (tensor.x * tensor.y - tensor.z * tensor.z);
    return mat2(vec2(tensor.y, -tensor.z) * scale, vec2(-tensor.z, tensor.x) * scale);
}

// One of eight round a square of radius 1.
vec2 direction(int number) {
    int cell = number < 4 ? number : number + 1;
    return vec2(cell % 3 - 1, cell / 3 - 1);
}

vec2 coarser_flow(bool is_coarsest, vec2 position) {
    return is_coarsest ? sample_at(previous_flow_image, position).xy : sample_at(coarser_flow_image, position).xy;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(flow_target);
    if (any(greaterThanEqual(texel, size))) {
        return;
    }
    if (constants.is_reset != 0) {
        VNR_STORE(flow_target, texel, vec4(0.0));
        return;
    }
    vec2 block = texel_span(size);
    vec2 span = texel_span(textureSize(thumbnail_image, 0));
    centre = (vec2(texel) + 0.5) * block;
    spacing = kSampleSpacing * span;
    mat2 to_step = hold_patch();

    bool is_coarsest = all(equal(size, constants.coarsest_flow_size));
    bool is_finest = all(equal(size, textureSize(previous_flow_image, 0)));
    int searches = 8 * (is_coarsest ? 3 : is_finest ? 0 : int(T(6)));
    vec2 expected = coarser_flow(is_coarsest, centre);

    vec2 best = vec2(0.0);
    float least_cost = kLargestHalf;
    vec2 next_step = vec2(0.0);
    vec2 hub = vec2(0.0);
    for (int turn = 0; turn < kGuesses + searches + kRefinements; ++turn) {
        vec2 motion = vec2(0.0);
        int search = turn - kGuesses;
        if (search >= searches) {
            motion = best + next_step;
        } else if (search >= 0) {
            hub = search % 8 == 0 ? best : hub;
            motion = hub + direction(search % 8) * span * T(7) * exp2(float((searches - 1 - search) / 8));
        } else if (turn == 1) {
            motion = expected;
        } else if (turn == 2) {
            motion = sample_at(previous_flow_image, centre).xy;
        } else if (turn == 3) {
            motion = constants.follows_vectors != 0 ? sample_at(surfaces_image, centre).xy : sample_at(previous_flow_image, centre + best).xy;
        } else if (turn >= 4) {
            vec2 side = vec2(turn == 4 ? -1 : turn == 5 ? 1 : 0, turn == 6 ? -1 : turn == 7 ? 1 : 0);
            motion = coarser_flow(is_coarsest, centre + side * block * T(8));
        }
        Fit fit = fit_of(motion);
        float cost = fit.error * (1.0 + T(9) * min(length((motion - expected) / span), 2.0)) + kSmoothness * min(length((motion - expected) / span), 4.0) * min(fit.error * 256.0, 1.0);
        if (cost < least_cost) {
            least_cost = cost;
            best = motion;
            next_step = clamp(to_step * fit.pull, -2.0 * spacing, 2.0 * spacing);
        } else if (search >= searches) {
            next_step *= 0.5;
        }
    }
    VNR_STORE(flow_target, texel, vec4(clamp(best, -constants.display, constants.display), 0.0, 0.0));
}
