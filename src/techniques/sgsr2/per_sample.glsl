// main() of a pass with a function `void shade(ivec2 texel)` for the render-size images, border included.

void main() {
#ifdef VNR_FRAGMENT
    shade(ivec2(gl_FragCoord.xy));
#else
    if (all(lessThan(ivec2(gl_GlobalInvocationID.xy), geometry.guide_size))) {
        shade(ivec2(gl_GlobalInvocationID.xy));
    }
#endif
}
