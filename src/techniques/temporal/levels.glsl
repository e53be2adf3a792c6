// A surface's "level" is the logarithm of its closeness: 1 at the near plane, down to 0. Eight bits remember it well
// enough to tell in the next frame that something else lies there.

// Halvings of closeness from level 1 to level 0.
const float kDepthOctaves = 20.0;
// The range of the disocclusion feature, in halvings of distance.
const float kUncoveringOctaves = 0.8;

// Under perspective, about near / distance. It is its own inverse.
#define closeness_of(depth) (kReversedDepth ? (depth) : 1.0 - (depth))

float level_of(float log2_closeness) { return saturate(1.0 + log2_closeness / kDepthOctaves); }

// Above a half where something closer has gone, below where it has come.
float uncovering_between(float last_level, float level) {
    return saturate((last_level - level) * (kDepthOctaves / kUncoveringOctaves) + 0.5);
}
