#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

// Finds what green a pixel should have, and fetches its colour from the place in the cell that has that green.

#include "techniques/common/shared.h"
#include "interface.h"

#include "source.glsl"

#include "cell.glsl"

vec4 resolve_pixel(Cell analysis, vec2 cell, vec2 within) {
    vec2 offset = within - 0.5;
    vec2 uphill = analysis.bilinear.yz + offset.yx * analysis.bilinear.w;
    vec4 terms = analysis.correction;
    float change = terms.x + offset.y * terms.z + offset.x * (terms.y + offset.y * terms.w);

    // One step of Newton's method. Moving the fetch keeps red, blue and alpha in line with green, whatever the hues.
    float damping = squared(kLeastSlope) * squared(analysis.level);
    float reach = change / (damping + squared(uphill.x) + squared(uphill.y));
    vec2 uv = uv_of(cell) + saturate(within + reach * uphill) * constants.position_to_color.xy;
    vec4 color = textureLod(color_image, uv, 0.0);

    // What the step misses by, as in the middle of a thin diagonal line, is made up in the cell's own hue.
    float green = change + analysis.bilinear.x + offset.x * uphill.x + offset.y * analysis.bilinear.z;
    green = min(max(green, analysis.range.x), analysis.range.y);
    float shortfall = (green - color.g) / analysis.level;
    return vec4(displayable(color.rgb + shortfall * analysis.mean), shown_alpha(color.a));
}

#ifdef VNR_FRAGMENT

vec4 shade(vec2 position) {
    position = within_picture(position);
    vec2 cell = floor(position);
    return resolve_pixel(analyse_cell(cell), cell, position - cell);
}

#include "techniques/common/per_pixel.glsl"

#else

#include "tile.glsl"

#endif
