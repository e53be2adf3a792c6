/* Telling which of the last frame's draws each draw is, for a port or an emulator whose game keeps no such record. This
 * is in the library vernier::constants. It keeps no state and allocates nothing. docs/ports.md is the guide. */
#ifndef VERNIER_DRAWS_H
#define VERNIER_DRAWS_H

#include "vernier/vernier.h"

#ifdef __cplusplus
extern "C" {
#endif

#define VNR_NO_DRAW UINT32_MAX

/* A draw, or one instance of one. */
typedef struct vnr_draw {
    uint64_t key;      /* what it draws: a hash of its shader, its mesh and whatever else stays from frame to frame */
    float position[3]; /* where, in the world; it tells those of one key apart */
    uint32_t index;    /* yours: where you keep its constants, say */
    uint32_t previous; /* set to the `index` of the same draw in the last frame, or VNR_NO_DRAW */
    uint32_t reserved;
} vnr_draw;

/* Two draws with one key are the same if each is the other's nearest, and they are at most `longest_step` apart. Copies
 * in one place all get a match. A position that is not finite gets none. The order of the lists does not matter, and
 * both are sorted in place. Returns the number of `draws` that have a match. */
VNR_API size_t vnr_match_draws(vnr_draw* draws, size_t count, vnr_draw* last_draws, size_t last_count,
                               float longest_step);

#ifdef __cplusplus
}
#endif

#endif
