// Shared with the tools, whose replay of a dump must convert a projection to the very same bits.
#pragma once

#include <span>

namespace vernier {

// Turns a column-major projection whose clip.z / clip.w runs from -1 to 1 into one where it is the depth texel.
inline void unsign_clip_depth(std::span<float, 16> projection) {
    for (size_t z = 2; z < projection.size(); z += 4) {
        projection[z] = 0.5F * (projection[z] + projection[z + 1]);
    }
}

}  // namespace vernier
