// What a work group of each pass covers, and how it lays out its shared memory. Shared by C++ and GLSL.

#define NEURAL_TILE_WORDS(columns, rows, channels) ((columns) * ((rows) * (channels) / kWordChannels + 1))
#define NEURAL_MAX(a, b) ((a) > (b) ? (a) : (b))

// Every layer runs on rows of this many cells or blocks: the most that a cooperative matrix takes.
const int kColumns = 16;
const int kWordBytes = 16;

// What a 3x3 window adds to a tile's width and height.
const int kHalo = 2;

// The samples round a tile's pixels are most at ratio 1.
#define NEURAL_PIXELS_WITH_HALO(rows) ((2 * kColumns + kHalo) * (2 * (rows) + kHalo))

// A thread for each column, with a margin on either side.
const int kBoostThreads = 128;
const int kBoostColumns = 112;
const int kBoostRows = 16;
const int kBoostBytes = (kBoostThreads + 1) * kBoostRows * 8;

// What a cell or a block takes in the buffers between the passes. Detail has a byte for each channel.
const int kStoredDetailWords = kDetailWidth / kChunkChannels;
const int kStoredPooledWords = kPooledWidth / kWordChannels;
const int kStoredContextWords = kContextWidth / kWordChannels;

const int kPrepareThreads = 128;
const int kPrepareRows = 8;  // a multiple of 4, which makes whole rows of blocks
const int kPrepareChannels =
    NEURAL_MAX(NEURAL_MAX(kSenseFeatures, kSensedWidth), NEURAL_MAX(kDetailWidth, kPooledWidth));
const int kPrepareWords = NEURAL_TILE_WORDS(kColumns, kPrepareRows, kPrepareChannels);
// A word for each sample; 8 bytes for each pixel, and 4 for each cell.
const int kPrepareBytes = (kPrepareWords + NEURAL_PIXELS_WITH_HALO(kPrepareRows)) * kWordBytes +
                          kColumns * kPrepareRows * (kCellPixels * 8 + 4);

const int kContextThreads = 128;
const int kWidenedRows = 16;
const int kContextColumns = kColumns - kHalo;
const int kContextRows = kWidenedRows - kHalo;
const int kPooledWords = NEURAL_TILE_WORDS(kColumns + kHalo, kWidenedRows + kHalo, kPooledWidth);
const int kContextWords = kPooledWords + NEURAL_TILE_WORDS(kColumns + kHalo, kWidenedRows, kWidenedWidth);
const int kContextBytes = kContextWords * kWordBytes;

const int kResolveThreads = 128;
const int kResolveRows = 8;
// The last layer runs twice: for the upper pixels of the cells, and for the lower.
const int kHalfOfDecisions = kDecisions / 2;
const int kHiddenChannels =
    NEURAL_MAX(NEURAL_MAX(kResolveFeatures, kHalfOfDecisions), NEURAL_MAX(kGatheredWidth, kThoughtWidth));
const int kHiddenWords = NEURAL_TILE_WORDS(kColumns, kResolveRows, kHiddenChannels);
const int kDetailWords = NEURAL_TILE_WORDS(kColumns + kHalo, kResolveRows + kHalo, kDetailWidth);
const int kResolveWords =
    kHiddenWords + NEURAL_MAX(kDetailWords + NEURAL_TILE_WORDS(kColumns, kResolveRows, kContextWidth),
                              NEURAL_TILE_WORDS(kColumns, kResolveRows, kHalfOfDecisions));
// 12 bytes for each sample, and 8 for each pixel.
const int kResolveBytes = kResolveWords * kWordBytes + NEURAL_PIXELS_WITH_HALO(kResolveRows) * (12 + 8);
