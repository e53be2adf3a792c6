// What the compositor hands its shader. C++ includes this file too. Positions are the window's pixels.

// A box that shows a picture's texels from `first_texel` on.
struct LensConstants {
    vec2 corner;
    vec2 end;
    vec2 first_texel;
    float texels_per_pixel;
    float wipe;  // The first column that shows the right side.
};

struct Composition {
    LensConstants picture;
    LensConstants left_inset;  // Empty without the magnifier.
    LensConstants right_inset;
    vec2 exposures;  // By side; 0 for a picture that is tone-mapped already.
};
