// The curve of sequence/tone_map.hpp. NaN becomes 0.
vec3 tone_map(vec3 scene_linear, float exposure) {
    const float kLargestHalf = 65504.0;
    vec3 exposed = clamp(scene_linear, 0.0, kLargestHalf) * exposure;
    return exposed / (1.0 + exposed);
}
