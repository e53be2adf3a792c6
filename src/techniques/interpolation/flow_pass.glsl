#version 450
#extension GL_GOOGLE_include_directive : require

// One level of optical flow, from this frame to the last. A team of threads takes a patch of the thumbnail, tries the
// motions that are likely there, searches round the best, and refines that by inverse search: Kroeger and others, "Fast
// Optical Flow using Dense Inverse Search", 2016. A thread for each patch would leave a GPU idle on coarse levels.

#include "common.glsl"

layout(local_size_x = kGroupWidth, local_size_y = kGroupHeight) in;

const int kPatchSide = 5;
const int kRimmedSide = kPatchSide + 2;  // with a rim for the slopes
const float kSampleSpacing = 1.2;      // texels

const int kTeams = kFlowGroupSide * kFlowGroupSide;
const int kTeamSize = kGroupThreads / kTeams;  // 8: a thread for each guess, or each motion in a ring of the search

const float kNeighbourDistance = 1.5;  // texels of this level's flow, to the coarser level's neighbours
const float kLeastRingRadius = 1.5;    // texels; each ring has half the radius of the last
const int kRefinements = 3;
const float kDamping = 0.002;  // keeps steps short where a patch has little contrast

// A motion pays this much error for each texel by which it strays from the coarser level's, up to the second.
const float kStrayingCost = 0.0015;
const float kFarthestStray = 4.0;

shared float held[kTeams * kRimmedSide * kRimmedSide];
shared vec3 findings[kGroupThreads];

int team;
int member;
vec2 centre;
vec2 span;      // of a texel of the thumbnail, in pixels
vec2 spacing;   // of the samples
vec2 expected;  // the coarser level's motion
bool is_coarsest;

int place_of(int x, int y) { return (team * kRimmedSide + y) * kRimmedSide + x; }

// Of a sample of the patch, moved by `motion`.
vec2 uv_of(int x, int y, vec2 motion) {
    return (centre + motion) * constants.uv_per_pixel +
           vec2(x - kRimmedSide / 2, y - kRimmedSide / 2) * (spacing * constants.uv_per_pixel);
}

void hold_patch() {
    for (int x = 0; x < kRimmedSide && member < kRimmedSide; ++x) {
        held[place_of(x, member)] = textureLod(thumbnail_image, uv_of(x, member, vec2(0.0)), 0.0).a;
    }
    barrier();
}

float residual_at(int x, int y, vec2 motion) {
    return textureLod(previous_thumbnail_image, uv_of(x, y, motion), 0.0).a - held[place_of(x, y)];
}

// `residuals` is the sum of their magnitudes.
float cost_of(vec2 motion, float residuals) {
    float error = residuals / float(kPatchSide * kPatchSide);
    error = is_on_screen(centre + motion) ? error : min(error, kOffScreenError);
    float straying = min(length((motion - expected) / span), kFarthestStray);
    // A match to within one 8-bit step pays less, and a perfect one nothing.
    return error + kStrayingCost * straying * min(error * 255.0, 1.0);
}

void tell_team(vec3 finding) {
    barrier();
    findings[gl_LocalInvocationIndex] = finding;
    barrier();
}

// Each member tries a motion. `best` is a motion and its cost, and the earlier wins a tie.
vec3 cheapest(vec3 best, vec2 motion) {
    float residuals = 0.0;
    for (int y = 1; y <= kPatchSide; ++y) {
        for (int x = 1; x <= kPatchSide; ++x) {
            residuals += abs(residual_at(x, y, motion));
        }
    }
    tell_team(vec3(motion, cost_of(motion, residuals)));
    for (int other = 0; other < kTeamSize; ++other) {
        vec3 found = findings[team * kTeamSize + other];
        best = found.z < best.z ? found : best;
    }
    return best;
}

vec3 sum_over_rows(vec3 of_row) {
    tell_team(of_row);
    vec3 sum = vec3(0.0);
    for (int row = 0; row < kPatchSide; ++row) {
        sum += findings[team * kTeamSize + row];
    }
    return sum;
}

// By Gauss-Newton steps, for which a member takes a row of the patch.
vec2 refined(vec2 best) {
    int y = min(member, kPatchSide - 1) + 1;
    vec2 slopes[kPatchSide];  // per sample spacing
    vec3 tensor = vec3(0.0);
    for (int x = 1; x <= kPatchSide; ++x) {
        vec2 slope = 0.5 * vec2(held[place_of(x + 1, y)] - held[place_of(x - 1, y)],
                                held[place_of(x, y + 1)] - held[place_of(x, y - 1)]);
        slopes[x - 1] = slope;
        tensor += slope.xyx * slope.xyy;
    }
    tensor = sum_over_rows(tensor) + vec3(kDamping, kDamping, 0.0);
    vec2 scale = -spacing / (tensor.x * tensor.y - tensor.z * tensor.z);
    mat2 to_step = mat2(vec2(tensor.y, -tensor.z) * scale, vec2(-tensor.z, tensor.x) * scale);

    float least_cost = kLargestHalf;
    vec2 next_step = vec2(0.0);
    for (int turn = 0; turn <= kRefinements; ++turn) {
        vec2 motion = best + next_step;
        vec3 fit = vec3(0.0);  // half the gradient of the squared residuals, and the sum of their magnitudes
        for (int x = 1; x <= kPatchSide; ++x) {
            float residual = residual_at(x, y, motion);
            fit += vec3(residual * slopes[x - 1], abs(residual));
        }
        fit = sum_over_rows(fit);
        float cost = cost_of(motion, fit.z);
        if (cost < least_cost) {
            least_cost = cost;
            best = motion;
            next_step = clamp(to_step * fit.xy, -2.0 * spacing, 2.0 * spacing) * float(is_on_screen(centre + motion));
        } else {
            next_step *= 0.5;
        }
    }
    return best;
}

vec2 last_frames_flow(vec2 position) { return sample_at(previous_flow_image, position).xy; }

vec2 coarser_flow(vec2 position) {
    return is_coarsest ? last_frames_flow(position) : sample_at(coarser_flow_image, position).xy;
}

// No motion comes first, and so wins a tie.
vec2 guess(int number, vec2 block) {
    if (number == 0) {
        return vec2(0.0);
    }
    if (number == 1) {
        return expected;
    }
    if (number == 2) {
        return last_frames_flow(centre);
    }
    if (number == 3) {
        return constants.follows_vectors != 0 ? sample_at(surfaces_image, centre).xy
                                              : last_frames_flow(centre + expected);
    }
    return coarser_flow(centre + side_direction(number - 4) * block * kNeighbourDistance);
}

// Round a square of radius 1.
vec2 ring_direction(int number) {
    int cell = number < kTeamSize / 2 ? number : number + 1;
    return vec2(cell % 3 - 1, cell / 3 - 1);
}

vec2 find_motion(vec2 block, int rings) {
    span = texel_span(textureSize(thumbnail_image, 0));
    spacing = kSampleSpacing * span;
    expected = coarser_flow(centre);
    vec2 motion = guess(member, block);
    hold_patch();
    vec3 best = vec3(0.0, 0.0, kLargestHalf);
    for (int ring = rings; ring >= 0; --ring) {
        best = cheapest(best, motion);
        motion = best.xy + ring_direction(member) * kLeastRingRadius * exp2(float(ring - 1)) * span;
    }
    return clamp(refined(best.xy), -constants.display, constants.display);
}

void main() {
    team = int(gl_LocalInvocationIndex) / kTeamSize;
    member = int(gl_LocalInvocationIndex) % kTeamSize;
    ivec2 texel = ivec2(gl_WorkGroupID.xy) * kFlowGroupSide + ivec2(team % kFlowGroupSide, team / kFlowGroupSide);
    ivec2 size = imageSize(flow_target);
    centre = (vec2(texel) + 0.5) * texel_span(size);
    is_coarsest = size == constants.coarsest_flow_size;
    bool is_finest = size == textureSize(previous_flow_image, 0);
    vec2 motion = vec2(0.0);
    if (constants.is_reset == 0) {
        motion = find_motion(texel_span(size), is_coarsest ? 3 : is_finest ? 0 : 1);
    }
    if (member == 0 && all(lessThan(texel, size))) {
        VNR_STORE(flow_target, texel, vec4(motion, 0.0, 0.0));
    }
}
