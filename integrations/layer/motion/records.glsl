// What the passes read and leave for one another. An object is one instance of a captured draw. Objects and draws are
// this frame's first and then the last one's, and those of a kind lie together.

// As in passes.hpp.
const uint kMostObjects = 16384;
const uint kMostTiles = 1 << 19;
const uint kNone = ~0u;

layout(binding = 0) uniform Frame {
    mat4 to_last_clip;  // for a point that stands still in the world
    ivec4 scene;        // x, y, width and height in the game's targets
    float snap;         // the rasteriser's grid for vertices, in pixels
    float depth_step;   // of a depth format with fixed point
    uint draw_count;
    uint object_count;
    uint current_object_count;
    uint triangle_count;  // of this frame
    bool shows_matches;
};

struct Projection {
    vec2 center, half_size;  // of the viewport, in pixels
    float least_depth, depth_range;
    float share_of_w;  // in z, to make that run from 0 to w
    float unused;
};

struct Draw {
    Projection projection;
    uint first_triangle;  // in the store
    uint triangle_count;  // of an instance, at most
    uint instance_count;
    uint counter;  // the triangle in whose place its call's count of bytes is, or kNone
    uint expected;  // the triangles that this count must come to, or 0 if that is not known
    uint first_object;
    uint first_number;              // this frame's triangles are numbered without gaps
    uint first_rival, rival_count;  // the other frame's objects of its kind
};

const uint kSamples = 4;

struct Object {
    vec4 samples[kSamples];  // some of its vertices
    vec4 carried[kSamples];  // the same, as the last frame's camera saw those places
    Projection projection;
    uint first_triangle, triangle_count, first_number, first_rival, rival_count;
    uint nearest;  // of its rivals, or kNone
    float cost;    // of that pair
};

layout(binding = 1, std430) readonly buffer Draws { Draw draws[]; };
layout(binding = 2, std430) readonly buffer Store { uvec4 stored_vertices[]; };
layout(binding = 3, std430) buffer Work {
    uint tile_count;
    Object objects[2 * kMostObjects];
    uvec2 tiles[kMostTiles];  // a large triangle's number, and x | y << 16 of a part of its bounds
    uint owners[];            // each triangle's object
};

// These begin at the scene's corner. A claim is a rank above a triangle's number, and the least wins.
layout(binding = 4, r32ui) uniform uimage2D claim_image;
layout(binding = 5, rg16f) uniform writeonly image2D motion_image;
layout(binding = 6, rgba16f) uniform writeonly image2D view_image;

layout(binding = 7) uniform sampler2D depth_image;
layout(binding = 8) uniform sampler2D color_image;

// In clip space, with z from 0 to w.
vec4 vertex_of(uint object, uint triangle, uint corner) {
    vec4 clip = uintBitsToFloat(stored_vertices[3 * (objects[object].first_triangle + triangle) + corner]);
    float share_of_w = objects[object].projection.share_of_w;
    clip.z = (1.0 - share_of_w) * clip.z + share_of_w * clip.w;
    return clip;
}
