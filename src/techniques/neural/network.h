// The network's description, from which the layers' shaders and the packing of their weights both follow. Shared by C++
// and GLSL. train/neural/network.py is the same network, and a weights file of any other is refused.
//
// A "word" is 16 bytes: eight halves. A "chunk" is 16 channels, the most that a cooperative matrix takes at once.

#ifdef __cplusplus
#define NEURAL_CONSTANT inline constexpr
#else
#define NEURAL_CONSTANT const
#endif

// DESCRIPTION_CRC of network.py, which also changes when a feature or a decision changes its meaning.
#define NEURAL_DESCRIPTION_CRC 0x212fe892U

const int kWordChannels = 8;
const int kChunkChannels = 16;
const int kChunkWords = kChunkChannels / kWordChannels;

// A cell is 2x2 display pixels, and a block is 2x2 cells.
const int kCellPixels = 4;
const int kBlockCells = 4;

// Widths, each a multiple of kChunkChannels up to 64. Features and decisions are as many as the shaders make and use.
const int kCellFeatures = 16;
const int kSenseFeatures = kCellPixels * kWordChannels + kCellFeatures;
const int kSensedWidth = 32;
const int kDetailWidth = 16;
const int kPooledWidth = 16;
const int kContextWidth = 16;
const int kResolveFeatures = kCellPixels * kWordChannels;
const int kGatheredWidth = 32;
const int kThoughtWidth = 32;
const int kDecisions = kCellPixels * kChunkChannels;

// Features lie this far either side of 0. Activations lie from 0 to kMostActivation, which packing scales to 1.
NEURAL_CONSTANT float kSenseRange = 1.0F;
NEURAL_CONSTANT float kResolveRange = 2.0F;
NEURAL_CONSTANT float kMostActivation = 4.0F;

// Packed as halves, all the biases follow all the weights. weights.cpp has each form's order within a layer.
struct Layer {
    int inputs, outputs;
    int first_weight, first_bias;  // words into each
};

#define NEURAL_WEIGHTS_END(layer) ((layer).first_weight + (layer).inputs * (layer).outputs / kWordChannels)
#define NEURAL_BIASES_END(layer) ((layer).first_bias + (layer).outputs / kWordChannels)
#define NEURAL_LAYER(name, after, inputs, outputs) \
    NEURAL_CONSTANT Layer name = {inputs, outputs, NEURAL_WEIGHTS_END(after), NEURAL_BIASES_END(after)};

NEURAL_CONSTANT Layer kSense = {kSenseFeatures, kSensedWidth, 0, 0};
NEURAL_LAYER(kSqueeze, kSense, kSensedWidth, kDetailWidth)
NEURAL_LAYER(kPool, kSqueeze, 4 * kDetailWidth, kPooledWidth)
NEURAL_LAYER(kSurvey, kPool, 9 * kPooledWidth, kContextWidth)
NEURAL_LAYER(kGather, kSurvey, kDetailWidth + kContextWidth + kResolveFeatures, kGatheredWidth)
NEURAL_LAYER(kThink, kGather, kGatheredWidth, kThoughtWidth)
NEURAL_LAYER(kDecide, kThink, kThoughtWidth, kDecisions)

NEURAL_CONSTANT int kWeightWords = NEURAL_WEIGHTS_END(kDecide);
NEURAL_CONSTANT int kBiasWords = NEURAL_BIASES_END(kDecide);

// Packed as bytes, the weights take half that room. Then each four outputs have a word of scales and one of biases.
NEURAL_CONSTANT int kFirstScale = kWeightWords / 2;

// Without matrices, a word of weights takes a "part" of a word of inputs to a "group" of outputs.
const int kGroupSums = 4;
const int kHalvesInGroup = 2 * kGroupSums;
const int kBytesInPart = 4;
