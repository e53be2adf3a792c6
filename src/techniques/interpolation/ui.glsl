// Puts the UI on a generated frame. It is read texel by texel, so that nothing filters it.

vec4 host_texel(sampler2D image, Place place, ivec2 pixel) { return texelFetch(image, pixel + place.offset.xy, 0); }

// A pixel of both real frames, with or without UI.
struct Pair {
    vec3 nearer, farther;
};

Pair pair_of(sampler2D current, Place current_place, sampler2D previous, Place previous_place, ivec2 pixel) {
    vec3 now = finite(host_texel(current, current_place, pixel).rgb);
    vec3 then = now;
    if (constants.moment < 1.0) {
        then = finite(finite(host_texel(previous, previous_place, pixel).rgb) * constants.previous_gain);
    }
    return Pair(previous_is_nearer() ? then : now, previous_is_nearer() ? now : then);
}

Pair bare_frames(ivec2 pixel) {
    return pair_of(color_image, constants.color, previous_color_image, constants.previous_color, pixel);
}

Pair shown_frames(ivec2 pixel) {
    return pair_of(ui_image, constants.ui, previous_ui_image, constants.previous_ui, pixel);
}

vec3 with_ui_image(vec3 scene, ivec2 pixel) {
    vec4 ui = host_texel(ui_image, constants.ui, pixel);
    return finite(ui.rgb) + scene * (1.0 - saturate(ui.a));
}

// Whether two copies of a pixel differ by no more than dithering or another format would make them.
bool look_alike(vec3 a, vec3 b) { return greatest(abs(a - b)) <= (kToneMapped ? 1.5 / 255.0 : greatest(a) / 64.0); }

// How much of the scene shows through the nearer frame's UI. Under UI that stays as it is, the shown frames differ by
// that share of what the bare ones do. Where the UI itself changes, it is taken as opaque.
float transparency(Pair bare, Pair shown) {
    const float kMostMisfit = 0.1;  // of the shown frames' squared change
    vec3 behind = bare.farther - bare.nearer;
    vec3 seen = shown.farther - shown.nearer;
    if (seen == vec3(0.0)) {
        return behind == vec3(0.0) && bare.nearer == shown.nearer ? 1.0 : 0.0;
    }
    if (look_alike(bare.nearer, shown.nearer)) {
        return 1.0;
    }
    float share = saturate(dot(seen, behind) / max(dot(behind, behind), 1e-20));
    vec3 misfit = seen - share * behind;
    return look_alike(bare.farther, shown.farther) || dot(misfit, misfit) > kMostMisfit * dot(seen, seen) ? 0.0 : share;
}

vec3 with_found_ui(vec3 scene, ivec2 pixel) {
    Pair bare = bare_frames(pixel);
    Pair shown = shown_frames(pixel);
    return shown.nearer + transparency(bare, shown) * (scene - bare.nearer);
}
