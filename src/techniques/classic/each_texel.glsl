// main() of a pass that has `ivec4 target_rectangle()`, an offset and a size, and `fill(ivec2 index, ivec2 texel)`.
// `index` counts from the rectangle's corner and `texel` from the image's. Whole numbers, where an interpolated
// position would round, keep the choice of samples the same in both stages and at any offset.
// A pass at display size defines CLASSIC_ROTATES; its `index` and size are then those of the upright picture.

#ifdef CLASSIC_ROTATES
#define index_of(place) upright_pixel(place, target_rectangle().zw)
#define place_of(index) rotated_pixel(index, target_rectangle().zw)
#else
#define index_of(place) (place)
#define place_of(index) (index)
#endif

#ifdef VNR_FRAGMENT

void main() { fill(index_of(ivec2(gl_FragCoord.xy) - target_rectangle().xy), ivec2(gl_FragCoord.xy)); }

#else

layout(local_size_x = kGroupWidth, local_size_y = kGroupHeight) in;

void main() {
    ivec4 rectangle = target_rectangle();
    ivec2 tile = ivec2(kGroupWidth, kGroupHeight * kRowsPerThread);
    ivec2 index = ivec2(gl_WorkGroupID.xy) * tile + ivec2(gl_LocalInvocationID.xy);
    int end = min(index.y + tile.y, rectangle.w);
    if (index.x < rectangle.z) {
        for (; index.y < end; index.y += kGroupHeight) {
            fill(index, place_of(index) + rectangle.xy);
        }
    }
}

#endif
