#version 450

layout(location = 0) in vec4 clip;
layout(location = 1) in vec4 previous_clip;
layout(location = 2) in vec2 surface;  // -1 to 1
layout(location = 3) flat in int is_card;

layout(location = 0) out vec4 color;
layout(location = 1) out vec2 motion;

const float kNoMotion = 16384.0;  // VNR_NO_MOTION
const float kRingsOnCard = 9.0;
const float kStripesOnWall = 70.0;

float wave(float turns) { return 0.5 + 0.5 * sin(radians(360.0) * turns); }

void main() {
    if (is_card == 0) {
        float weave = wave(kStripesOnWall * surface.x) * wave(kStripesOnWall * surface.y);
        color = vec4(mix(vec3(0.01, 0.03, 0.06), vec3(0.2, 0.5, 0.8), weave), 1.0);
        motion = vec2(kNoMotion);
        return;
    }
    color = vec4(mix(vec3(0.15, 0.01, 0.01), vec3(2.0, 1.2, 0.3), wave(kRingsOnCard * length(surface))), 1.0);
    // Previous minus current position, both without jitter, as VNR_MOTION_IN_NDC.
    motion = previous_clip.xy / previous_clip.w - clip.xy / clip.w;
}
