// What a work group of each pass covers, and how it lays out its shared memory. Shared by C++ and GLSL.
//
// Under Vulkan an NVIDIA multiprocessor has 48 KiB of shared memory for all its groups, so their size decides how many
// run at once. That matters more than anything else here.

#define NEURAL_TILE_WORDS(columns, rows, channels) ((columns) * ((rows) * (channels) / kWordChannels + 1))
#define NEURAL_MAX(a, b) ((a) > (b) ? (a) : (b))
// The most samples round a tile's pixels, which is at ratio 1.
#define NEURAL_SAMPLES(rows, halo) ((2 * kColumns + (halo)) * (2 * (rows) + (halo)))

// Every layer runs on rows of this many cells or blocks: the most that a cooperative matrix takes.
const int kColumns = 16;
const int kWordBytes = 16;

// What a 3x3 window adds to a tile's width and height.
const int kHalo = 2;

// In a word of activations. Buffers and tiles have room for halves in every form.
#ifdef NEURAL_INT8
const int kActivationsInWord = kChunkChannels;
#else
const int kActivationsInWord = kWordChannels;
#endif

// What a cell or a block takes in the buffers between the passes. Detail always has a byte for each channel.
const int kStoredDetailWords = kDetailWidth / kChunkChannels;
const int kStoredPooledWords = kPooledWidth / kActivationsInWord;
const int kStoredContextWords = kContextWidth / kActivationsInWord;

const int kArrangeThreads = 128;
const int kArrangeGroups = 32;
// Room for the fragments. Devices pad them, or give several threads the same elements: this allows for eight.
const int kFragmentWords = 8 * (kWeightWords + kColumns * kBiasWords);

// A thread for each column, with a margin on either side.
const int kBoostThreads = 128;
const int kBoostColumns = 112;
const int kBoostRows = 8;
const int kBoostBytes = (kBoostThreads - 1) * kBoostRows * 8;

const int kPrepareRows = 4;                               // a multiple of 4, which makes whole rows of blocks
const int kPrepareThreads = kPrepareRows * 2 * kColumns;  // here and in the resolve, one for each column of a cell
const int kPrepareChannels = NEURAL_MAX(NEURAL_MAX(kSenseFeatures, kSensedWidth), kDetailWidth + kPooledWidth);
// The features take the place of the samples, which have a word each.
const int kPrepareWords =
    NEURAL_MAX(NEURAL_TILE_WORDS(kColumns * kPrepareRows, 1, kPrepareChannels), NEURAL_SAMPLES(kPrepareRows, 1));
const int kPrepareBytes = kPrepareWords * kWordBytes + kPrepareThreads * 8;

const int kContextThreads = 64;
const int kContextRows = 8;
// The outputs take the place of the inputs.
const int kContextWords = NEURAL_MAX(NEURAL_TILE_WORDS(kColumns + kHalo, kContextRows + kHalo, kPooledWidth),
                                     NEURAL_TILE_WORDS(kColumns, kContextRows, kContextWidth));
const int kContextBytes = kContextWords * kWordBytes;

const int kResolveRows = 4;
const int kResolveThreads = kResolveRows * 2 * kColumns;
// The decisions are handed out in turn: for the upper pixels of the cells, and for the lower.
const int kHalfOfDecisions = kDecisions / 2;
const int kHiddenChannels = NEURAL_MAX(NEURAL_MAX(kDetailWidth + kContextWidth, kResolveFeatures),
                                       NEURAL_MAX(NEURAL_MAX(kGatheredWidth, kThoughtWidth), kHalfOfDecisions));
const int kResolveWords = NEURAL_TILE_WORDS(kColumns, kResolveRows, kHiddenChannels);
// 12 bytes for each sample.
const int kResolveBytes = kResolveWords * kWordBytes + NEURAL_SAMPLES(kResolveRows, kHalo) * 12;
