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
    float change = terms.x + offset.x * terms.y + offset.y * (terms.z + offset.x * terms.w);

    // One step of Newton's method. Moving the fetch keeps red, blue and alpha in line with green, whatever the hues.
    vec2 step_per_green = uphill * (1.0 / (analysis.damping + squared(uphill.x) + squared(uphill.y)));
    vec2 corner_uv = cell * constants.position_to_color.xy + constants.within_to_color.zw;
    vec2 moved = saturate(within + change * step_per_green);
    vec4 color = textureLod(color_image, moved * constants.within_to_color.xy + corner_uv, 0.0);

    // What the step misses by, as in the middle of a thin diagonal line, is made up in the cell's own hue.
    float green = change + analysis.bilinear.x + offset.x * uphill.x + offset.y * analysis.bilinear.z;
    green = min(max(green, analysis.range.x), analysis.range.y) * analysis.to_green.x + analysis.to_green.y;
    return vec4(displayable(color.rgb + (green - color.g) * analysis.hue), shown_alpha(color.a));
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
