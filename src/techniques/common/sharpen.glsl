// Sharpening that steepens an edge but never overshoots it. It works on encoded colour, 0 to 1.

// At sharpness 1, how many times a pixel's difference from its neighbours' mean is added to it.
const float kFullSharpening = 3.0;

// The four pixels beside one.
struct Cross {
    vec3 left, right, above, below;
};

vec3 mean_of(Cross cross) { return 0.25 * (cross.left + cross.right + cross.above + cross.below); }

// `detail` is how far the pixel stands out. The result stays within the range of the pixel and its neighbours.
vec3 sharpen(vec3 color, vec3 detail, Cross cross, float sharpness) {
    vec3 least = min(min(min(cross.left, cross.right), min(cross.above, cross.below)), color);
    vec3 most = max(max(max(cross.left, cross.right), max(cross.above, cross.below)), color);
    return clamp(color + detail * (sharpness * kFullSharpening), least, most);
}
