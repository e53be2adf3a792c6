// What every pass of interpolation starts with.

#include "techniques/common/shared.h"
#include "interface.h"
#include "techniques/common/ranges.glsl"

// What a match is taken to be worth at worst, where one of its ends lies off the screen and cannot be compared.
const float kOffScreenError = 0.06;

float sum_of(vec3 value) { return value.r + value.g + value.b; }
float greatest(vec3 value) { return max(value.r, max(value.g, value.b)); }
float longest_axis(vec2 value) { return max(abs(value.x), abs(value.y)); }

// Left, right, up and down.
vec2 side_direction(int number) { return (number < 2 ? vec2(1.0, 0.0) : vec2(0.0, 1.0)) * float(number % 2 * 2 - 1); }

bool previous_is_nearer() { return constants.moment < 0.5; }

// As far as the host knows. Otherwise the output is a real frame, and needs no paths.
bool shows_generated_frame() { return constants.is_reset == 0 && constants.moment < 1.0; }

bool is_on_screen(vec2 position) {
    return all(lessThanEqual(abs(position - 0.5 * constants.display), 0.5 * constants.display));
}

// The size of a texel of one of our images, in pixels.
vec2 texel_span(ivec2 image_size) { return constants.display / vec2(image_size); }

// These two read one of our images: through its sampler, and the one texel that a position lies in.
vec4 sample_at(sampler2D image, vec2 position) { return textureLod(image, position * constants.uv_per_pixel, 0.0); }

vec4 texel_at(sampler2D image, vec2 position) {
    vec2 size = vec2(textureSize(image, 0));
    return texelFetch(image, ivec2(clamp(position * constants.uv_per_pixel * size, vec2(0.0), size - 1.0)), 0);
}

// These read one of the host's, within its rectangle.
vec4 sample_host(sampler2D image, Place place, vec2 position) {
    vec2 uv = position * place.transform.xy + place.transform.zw;
    return textureLod(image, clamp(uv, place.bounds.xy, place.bounds.zw), 0.0);
}

vec3 finite(vec3 color) { return clamp(color, 0.0, kLargestHalf); }  // built so that NaN gives the lower bound

vec3 sample_color(sampler2D image, Place place, vec2 position) {
    return finite(sample_host(image, place, position).rgb);
}

// Colour from 0 to 1, in which equal differences look about equally large.
vec3 perceived(vec3 color, float exposure) {
    vec3 exposed = min(color * exposure, kLargestHalf);
    return kToneMapped ? saturate(color) : sqrt(exposed / (1.0 + exposed));
}

float difference(vec3 a, vec3 b) { return sum_of(abs(a - b)) * (1.0 / 3.0); }
