// Activations and weights as bytes, and the arithmetic of the int8 form. Every byte is signed, as more GPUs have that
// product than a mixed one: activations from 0 to 1 run from -128 to 127. The functions are those of numbers_halves.glsl.

// OpSDot and its two capabilities, spelt out because older versions of glslang lack GL_EXT_integer_dot_product.
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4450)
int dot_of_bytes(uint first, uint second, spirv_literal int format);
const int kFourBytes = 0;

const uint kFourZeros = 0x80808080u;
const uvec4 kBlankWord = uvec4(kFourZeros);

void put_four_bytes(int first, int number, uint bytes) { shared_words[first + (number >> 2)][number & 3] = bytes; }

void put_features(int first, int number, vec4 lower, vec4 upper, float range) {
    put_four_bytes(first, 2 * number, packSnorm4x8(lower / range));
    put_four_bytes(first, 2 * number + 1, packSnorm4x8(upper / range));
}

void put_features(int first, int number, uvec4 halves, float range) {
    put_features(first, number, vec4(unpack_four(halves.xy)), vec4(unpack_four(halves.zw)), range);
}

uvec2 eight_bytes(int first, int number) {
    uvec4 word = shared_words[first + (number >> 1)];
    return (number & 1) == 0 ? word.xy : word.zw;
}

void put_eight_bytes(int first, int number, uvec2 bytes) {
    put_four_bytes(first, 2 * number, bytes.x);
    put_four_bytes(first, 2 * number + 1, bytes.y);
}

// A part is four inputs, and a Sum holds one output.
#define Sum int

Sum first_sum(int group, int number) { return 0; }

Sum add_products(Sum sum, uvec4 inputs, int part, uint weights) { return sum + dot_of_bytes(inputs[part], weights, kFourBytes); }

// Linear outputs are stored as halves.
void store_group(int first, int number, int group, Sum sums[kGroupSums], int activation) {
    vec4 scales = uintBitsToFloat(weight_words[kFirstScale + 2 * group]);
    vec4 biases = uintBitsToFloat(weight_words[kFirstScale + 2 * group + 1]);
    vec4 outputs = fma(vec4(sums[0], sums[1], sums[2], sums[3]), scales, biases);
    if (activation == kLinear) {
        put_four_bytes(first, 2 * number, packHalf2x16(outputs.xy));
        put_four_bytes(first, 2 * number + 1, packHalf2x16(outputs.zw));
    } else {
        put_four_bytes(first, number, packUnorm4x8(outputs) ^ kFourZeros);
    }
}
