// Bounds that every technique keeps values within. Shaders are built so that clamp() turns NaN into the lower bound.

const float kLargestHalf = 65504.0;

#define saturate(value) clamp(value, 0.0, 1.0)
