// What every pass over the scene shares.
#include "constants.glsl"

layout(set = 0, binding = 0) uniform FrameBlock { FrameConstants frame; };

// Radiance from a direction above the horizon, without sun or clouds.
vec3 clear_sky(float sine_of_elevation) {
    float low = 1.0 - clamp(sine_of_elevation, 0.0, 1.0);
    float low_cubed = low * low * low;
    return mix(frame.zenith, frame.horizon, low_cubed * low_cubed * low);
}
