/* Finding a camera and sizes in a game's constants, for a port or an emulator that sees its buffers and not its source.
 * These functions are in the library vernier::constants, which links nothing. They keep no state, allocate nothing,
 * and take blocks of any alignment. docs/profiles.md is the guide. Offsets and sizes are in bytes. */
#ifndef VERNIER_CONSTANTS_H
#define VERNIER_CONSTANTS_H

#include <math.h>

#include "vernier/vernier.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How floats lie in memory, for a matrix that takes column vectors: clip = projection * view * world. A matrix made
 * for row vectors and stored by rows, as Direct3D's are, is VNR_MATRIX_4X4_COLUMNS. */
typedef enum vnr_matrix_layout VNR_ENUM {
    VNR_MATRIX_4X4_COLUMNS = 0, /* the translation is in floats 12, 13 and 14 */
    VNR_MATRIX_4X4_ROWS,        /* in floats 3, 7 and 11 */
    VNR_MATRIX_3X4_ROWS,        /* the same, in 12 floats: the last row is (0, 0, 0, 1) */
    VNR_MATRIX_3X4_COLUMNS      /* four columns of three floats: in floats 9, 10 and 11 */
} vnr_matrix_layout;

/* Reads a matrix into the layout of vnr_frame. False if it overruns the block or holds a number that is not finite. */
VNR_API bool vnr_read_matrix(const void* block, size_t size, size_t offset, vnr_matrix_layout layout, float matrix[16]);

typedef enum vnr_matrix_kind VNR_ENUM {
    VNR_MATRIX_OTHER = 0,
    VNR_MATRIX_VIEW,           /* a rotation and a translation; an object's matrix may be one too */
    VNR_MATRIX_PROJECTION,     /* a perspective, perhaps off centre */
    VNR_MATRIX_VIEW_PROJECTION /* their product, perhaps with an object's rotation and even scale */
} vnr_matrix_kind;

/* By structure alone. `matrix` has the layout of vnr_frame. */
VNR_API vnr_matrix_kind vnr_classify_matrix(const float matrix[16]);

typedef struct vnr_found_matrix {
    size_t offset;
    vnr_matrix_layout layout;
    vnr_matrix_kind kind;
    bool changed;   /* it differs in the earlier block */
    bool confirmed; /* the block also holds the rest of projection * view = view-projection */
    int32_t score;  /* the higher, the likelier that it is the camera's; comparable between blocks */
} vnr_found_matrix;

typedef struct vnr_matrix_search {
    const void* block;
    size_t size;
    /* Null, or the same block of an earlier frame, from another place in the scene. What has changed ranks higher. If
     * it is of the frame just before, copies of that frame's matrices rank lower. */
    const void* earlier;
    float aspect; /* the picture's width / height, or 0; it tells the camera from lights and from inverses */
    uint32_t reserved[4];
} vnr_matrix_search;

/* Looks at every multiple of 16 bytes. Writes the best matrices to `found`, best first, and returns their number. */
VNR_API size_t vnr_find_matrices(const vnr_matrix_search* search, vnr_found_matrix* found, size_t capacity);

#define VNR_ANY_VALUE ((double)NAN)
#define VNR_NOT_FOUND SIZE_MAX

/* The first multiple of 4, from `start` on, at which 32-bit words hold the signature's values, or VNR_NOT_FOUND. A word
 * holds a value if it is that integer, or a float within one part in 100,000 of it. VNR_ANY_VALUE matches any word. */
VNR_API size_t vnr_find_signature(const void* block, size_t size, size_t start, const double* signature, size_t count);

/* What two 32-bit words, or one, say of the scene. */
typedef enum vnr_size_kind VNR_ENUM {
    VNR_SIZE_PIXELS = 0, /* its width and height, or 1/2, 1/4 or 1/8 of them, with up to 8 more; integers or floats */
    VNR_SIZE_RECIPROCAL, /* 1 / each of those */
    VNR_SIZE_UV,         /* the share of its texture that it fills, above 0 and up to 1 */
    VNR_SIZE_LENGTH      /* one float above 0, in its pixels: the size of a point, or the radius of a blur */
} vnr_size_kind;

/* Makes the words at `offset` fit a scene that is drawn at `scale` times the size `scene`, above 0 and up to 1 on each
 * axis. Give it your own copy of the block. False, with nothing changed, if they are not of that kind or overrun it. */
VNR_API bool vnr_scale_size(void* block, size_t size, size_t offset, vnr_size_kind kind, vnr_size scene,
                            vnr_vec2 scale);

#ifdef __cplusplus
}
#endif

#endif
