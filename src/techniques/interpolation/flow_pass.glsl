#version 450
#extension GL_GOOGLE_include_directive : require

// One level of optical flow, from this frame to the last. A thread takes a patch of the thumbnail, tries the motions
// that are likely there, searches round the best, and refines that by inverse search: Kroeger and others, "Fast Optical
// Flow using Dense Inverse Search", 2016.

#include "common.glsl"

layout(local_size_x = kFlowGroupSide, local_size_y = kFlowGroupSide) in;

const int kPatchSide = 5;
const int kHeldSide = kPatchSide + 2;  // with a rim for the slopes
const float kSampleSpacing = 1.2;      // texels

const int kGuesses = 8;
const float kNeighbourDistance = 1.5;  // texels of this level's flow, to the coarser level's neighbours
const int kRingSize = 8;               // motions in each ring of the search, which has half the radius of the last
const float kLeastRingRadius = 1.5;    // texels
const int kRefinements = 3;
const float kDamping = 0.002;  // keeps steps short where a patch has little contrast

// A motion pays this much error for each texel by which it strays from the coarser level's, up to the second.
const float kStrayingCost = 0.0015;
const float kFarthestStray = 4.0;

float held[kHeldSide * kHeldSide];
vec2 centre;
vec2 spacing;  // of the samples, in pixels
bool is_coarsest;

vec2 sample_position(int x, int y) { return centre + vec2(x - kHeldSide / 2, y - kHeldSide / 2) * spacing; }

// Per sample spacing.
vec2 slope_at(int x, int y) {
    int at = y * kHeldSide + x;
    return 0.5 * vec2(held[at + 1] - held[at - 1], held[at + kHeldSide] - held[at - kHeldSide]);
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
    vec2 scale = -spacing / (tensor.x * tensor.y - tensor.z * tensor.z);
    return mat2(vec2(tensor.y, -tensor.z) * scale, vec2(-tensor.z, tensor.x) * scale);
}

struct Fit {
    float error;  // the mean difference
    vec2 pull;    // half the gradient of the squared differences
};

Fit fit_of(vec2 motion) {
    Fit fit = Fit(0.0, vec2(0.0));
    for (int y = 1; y <= kPatchSide; ++y) {
        for (int x = 1; x <= kPatchSide; ++x) {
            float then = sample_at(previous_thumbnail_image, sample_position(x, y) + motion).a;
            float residual = then - held[y * kHeldSide + x];
            fit.error += abs(residual);
            fit.pull += residual * slope_at(x, y);
        }
    }
    fit.error /= float(kPatchSide * kPatchSide);
    if (!is_on_screen(centre + motion)) {
        fit = Fit(min(fit.error, kOffScreenError), vec2(0.0));
    }
    return fit;
}

vec2 last_frames_flow(vec2 position) { return sample_at(previous_flow_image, position).xy; }

vec2 coarser_flow(vec2 position) {
    return is_coarsest ? last_frames_flow(position) : sample_at(coarser_flow_image, position).xy;
}

// No motion comes first, and so wins a tie.
vec2 guess(int number, vec2 best, vec2 block) {
    if (number == 0) {
        return vec2(0.0);
    }
    if (number == 1) {
        return coarser_flow(centre);
    }
    if (number == 2) {
        return last_frames_flow(centre);
    }
    if (number == 3) {
        return constants.follows_vectors != 0 ? sample_at(surfaces_image, centre).xy : last_frames_flow(centre + best);
    }
    return coarser_flow(centre + side_direction(number - 4) * block * kNeighbourDistance);
}

// Round a square of radius 1.
vec2 ring_direction(int number) {
    int cell = number < kRingSize / 2 ? number : number + 1;
    return vec2(cell % 3 - 1, cell / 3 - 1);
}

vec2 find_motion(vec2 block, int rings) {
    vec2 span = texel_span(textureSize(thumbnail_image, 0));
    spacing = kSampleSpacing * span;
    mat2 to_step = hold_patch();
    vec2 expected = coarser_flow(centre);

    vec2 best = vec2(0.0);
    float least_cost = kLargestHalf;
    vec2 next_step = vec2(0.0);
    vec2 hub = vec2(0.0);
    // One loop serves all three phases, so that the shader holds one copy of the fetches.
    int searches = rings * kRingSize;
    for (int turn = -kGuesses; turn < searches + kRefinements; ++turn) {
        vec2 motion = best + next_step;
        if (turn < 0) {
            motion = guess(turn + kGuesses, best, block);
        } else if (turn < searches) {
            hub = turn % kRingSize == 0 ? best : hub;
            float radius = kLeastRingRadius * exp2(float(rings - 1 - turn / kRingSize));
            motion = hub + ring_direction(turn % kRingSize) * radius * span;
        }
        Fit fit = fit_of(motion);
        float straying = min(length((motion - expected) / span), kFarthestStray);
        // A match to within one 8-bit step pays less, and a perfect one nothing.
        float cost = fit.error + kStrayingCost * straying * min(fit.error * 255.0, 1.0);
        if (cost < least_cost) {
            least_cost = cost;
            best = motion;
            next_step = clamp(to_step * fit.pull, -2.0 * spacing, 2.0 * spacing);
        } else if (turn >= searches) {
            next_step *= 0.5;
        }
    }
    return clamp(best, -constants.display, constants.display);
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(flow_target);
    if (any(greaterThanEqual(texel, size))) {
        return;
    }
    centre = (vec2(texel) + 0.5) * texel_span(size);
    is_coarsest = size == constants.coarsest_flow_size;
    bool is_finest = size == textureSize(previous_flow_image, 0);
    vec2 motion = vec2(0.0);
    if (constants.is_reset == 0) {
        motion = find_motion(texel_span(size), is_coarsest ? 3 : is_finest ? 0 : 1);
    }
    VNR_STORE(flow_target, texel, vec4(motion, 0.0, 0.0));
}
