// Packs the rows of a rectangle of `source` into chunks of four words. It only samples, which any of a host's inputs
// allows, and writes only integers, which any device can.
//
// The includer declares `source`, `ivec2 origin`, and `ivec3 shape`: the rectangle's width, the values in a pixel, and
// 1 if they become halves.

float value_at(int index, int row) {
    int column = min(index / shape.y, shape.x - 1);
    return texelFetch(source, origin + ivec2(column, row), 0)[index % shape.y];
}

// packHalf2x16 may flush small halves to zero, and is not in desktop GLSL 3.30. Nothing that comes here is too large.
uint to_half(float value) {
    const uint kInfinity = 0x7F800000u;
    const uint kSmallestNormalHalf = 0x38800000u;  // as a float's bits
    const uint kExponentShift = 0x38000000u;       // from a float's bias to a half's
    const float kStepsPerUnit = 16777216.0;        // of the halves below the normal ones
    const uint kDroppedBits = 13u;
    uint bits = floatBitsToUint(value);
    uint sign_bit = bits >> 16 & 0x8000u;
    uint magnitude = bits & 0x7FFFFFFFu;
    if (magnitude >= kInfinity) return sign_bit | (magnitude == kInfinity ? 0x7C00u : 0x7E00u);
    if (magnitude < kSmallestNormalHalf) return sign_bit | uint(abs(value) * kStepsPerUnit + 0.5);
    return sign_bit | (magnitude - kExponentShift + (1u << (kDroppedBits - 1u))) >> kDroppedBits;
}

uint word_at(int index, int row) {
    if (shape.z == 0) return floatBitsToUint(value_at(index, row));
    return to_half(value_at(2 * index, row)) | to_half(value_at(2 * index + 1, row)) << 16;
}

uvec4 chunk_at(ivec2 chunk) {
    int first = 4 * chunk.x;
    return uvec4(word_at(first, chunk.y), word_at(first + 1, chunk.y), word_at(first + 2, chunk.y),
                 word_at(first + 3, chunk.y));
}
