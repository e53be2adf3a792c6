/* Pacing for frame generation: a scheduler that is told when each real frame is finished, and says which frames to
 * generate and when to present each. It reads no clock, never waits, and needs no graphics API and no context. It
 * allocates once, when it is created, and takes one call at a time. docs/pacing.md is the guide.
 *
 * A `time` is in nanoseconds, on any one clock of the host's that never goes back. */
#ifndef VERNIER_PACING_H
#define VERNIER_PACING_H

#include "vernier/vernier.h"

#ifdef __cplusplus
extern "C" {
#endif

#define VNR_MAX_PACER_MULTIPLIER 4

typedef struct vnr_pacer_desc {
    float refresh_rate;    /* required: in hertz, as exactly as it is known; of a variable display, the highest */
    bool variable_refresh; /* the display shows a frame when it is presented */
    /* The most presents for each real frame; fewer where the display has no room. 1 turns generation off; 0 means 2. */
    uint32_t multiplier;
    /* Generation stops below this rate of real frames, and starts once the game would run 10% above it with
     * generation's cost added. 0 means 24. */
    float min_frames_per_second;
    uint32_t reserved[8];
} vnr_pacer_desc;

typedef struct vnr_pacer vnr_pacer;

/* `callbacks` may be null. */
VNR_API vnr_result vnr_pacer_create(const vnr_pacer_desc* desc, const vnr_callbacks* callbacks, vnr_pacer** pacer);
/* Takes null. */
VNR_API void vnr_pacer_destroy(vnr_pacer* pacer);

/* Changes any option, between any two frames. Schedules already given stand, and later ones follow them. */
VNR_API vnr_result vnr_pacer_configure(vnr_pacer* pacer, const vnr_pacer_desc* desc);

typedef struct vnr_pacer_frame {
    uint64_t finish_time; /* when the GPU finished this real frame */
    /* On a fixed display, the time of any recent refresh. 0 means no news; with none ever, it paces for plain FIFO. */
    uint64_t refresh_time;
    /* How long after finish_time the first generated frame can be shown. Err on the long side. More than a real
     * frame's time counts as that. Each further one is taken to be ready in its turn. */
    float generation_milliseconds;
    /* How long the game was held up, since the last real frame, by a full swapchain or present queue. Without it a game
     * that generation itself holds back looks slow enough to need it. A frame limiter's sleep does not count. */
    float blocked_milliseconds;
    uint32_t reserved[6];
} vnr_pacer_frame;

typedef struct vnr_present {
    /* Not before this: the target for a present-timing extension or, with plain FIFO, when to present. It may have
     * passed by the time that the image is ready. */
    uint64_t present_time;
    uint64_t display_time; /* when it should appear; present_time, unless the times of the refreshes are known */
    float moment;          /* for vnr_frame.moment: above 0 and below 1. The real frame has 1. */
    uint32_t reserved[3];
} vnr_present;

/* What to present, in order: `count` - 1 generated frames, which may be none, and then the real one. */
typedef struct vnr_schedule {
    vnr_present presents[VNR_MAX_PACER_MULTIPLIER];
    uint32_t count;
    float added_latency_milliseconds; /* how much later the real frame appears than if it were presented at once */
    uint32_t reserved[4];
} vnr_schedule;

/* Once for every real frame, in order, with generation on or off. After an error nothing has changed. */
VNR_API vnr_result vnr_pacer_schedule(vnr_pacer* pacer, const vnr_pacer_frame* frame, vnr_schedule* schedule);

typedef enum vnr_pacer_state VNR_ENUM {
    VNR_PACER_WAITING = 0, /* for the rate of real frames to suit for half a second */
    VNR_PACER_GENERATING,
    VNR_PACER_OFF,      /* the multiplier asked for is 1 */
    VNR_PACER_TOO_SLOW, /* see min_frames_per_second */
    VNR_PACER_NO_ROOM   /* the display cannot show twice the real frames */
} vnr_pacer_state;

typedef struct vnr_pacer_status {
    vnr_pacer_state state;
    uint32_t multiplier;              /* in use: 1 unless it is generating */
    float real_frames_per_second;     /* smoothed; 0 before the second frame */
    float added_latency_milliseconds; /* smoothed */
    /* While generating on a fixed display: limit the game to this rate, and every gap is the same number of refreshes.
     * Otherwise 0. */
    float even_frames_per_second;
    uint32_t reserved[5];
} vnr_pacer_status;

VNR_API vnr_result vnr_pacer_get_status(const vnr_pacer* pacer, vnr_pacer_status* status);

#ifdef __cplusplus
}
#endif

#endif
