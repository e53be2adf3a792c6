// Activations and weights as halves, and the arithmetic of the fp16 and fp32 forms.

const uvec4 kBlankWord = uvec4(0);

// A cell's `number`th eight features, which lie from -range to range.
void put_features(int first, int number, uvec4 halves, float range) { shared_words[first + number] = halves; }

void put_features(int first, int number, vec4 lower, vec4 upper, float range) {
    put_features(first, number, uvec4(pack_four(lower), pack_four(upper)), range);
}

// Detail lies between the passes in a byte for each channel. These take a cell's `number`th eight.
uvec2 eight_bytes(int first, int number) {
    uvec4 halves = shared_words[first + number];
    return uvec2(packUnorm4x8(vec4(unpack_four(halves.xy))), packUnorm4x8(vec4(unpack_four(halves.zw))));
}

void put_eight_bytes(int first, int number, uvec2 bytes) {
    shared_words[first + number] = uvec4(pack_four(unpackUnorm4x8(bytes.x)), pack_four(unpackUnorm4x8(bytes.y)));
}

half2 activated(half2 sums, int activation) { return activation == kLinear ? sums : clamp(sums, to_half2(0.0), to_half2(1.0)); }

#ifndef NEURAL_MATRICES

// A part is one input, and a Sum holds two outputs.
#define Sum half2

// Of group number `group` among all the layers'.
Sum first_sum(int group, int number) { return unpack_pair(weight_words[kWeightWords + group][number]); }

Sum add_products(Sum sum, uvec4 inputs, int part, uint weights) {
    return fma(unpack_pair(inputs[part / 2])[part % 2].xx, unpack_pair(weights), sum);
}

// It becomes the cell's `number`th.
void store_group(int first, int number, int group, Sum sums[kGroupSums], int activation) {
    uvec4 word;
    [[unroll]] for (int i = 0; i < kGroupSums; ++i) {
        word[i] = pack_pair(activated(sums[i], activation));
    }
    shared_words[first + number] = word;
}

#endif
