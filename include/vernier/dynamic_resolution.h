/* Dynamic resolution: a controller that takes frame times, some frames late, and gives the next render size. It needs
 * no graphics API and no context. It allocates once, when it is created, and takes one call at a time.
 *
 * A scale is render size / display size, on each axis. Times are in milliseconds. */
#ifndef VERNIER_DYNAMIC_RESOLUTION_H
#define VERNIER_DYNAMIC_RESOLUTION_H

#include "vernier/vernier.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Gives the fields of vnr_controller_desc that are zero their values. */
typedef enum vnr_controller_preset VNR_ENUM {
    VNR_CONTROLLER_MIDDLE = 0, /* 60 frames a second, scale 0.5 to 0.85 */
    VNR_CONTROLLER_LOW,        /* 30 frames a second, scale 0.34 to 0.7, and a wider margin */
    VNR_CONTROLLER_HIGH        /* 60 frames a second, scale 0.5 to 1, and a narrower margin */
} vnr_controller_preset;

#define VNR_MAX_CONTROLLER_STEPS 64

typedef struct vnr_controller_desc {
    vnr_size display_size; /* required */
    vnr_controller_preset preset;
    float frames_per_second;    /* the budget is 1000 / this */
    float min_scale, max_scale; /* up to 1 */
    /* From vnr_upscaler_resolution with VNR_MODE_CUSTOM. No size lies outside it, whatever the scales say, and the
     * first is the nearest to `optimal`. Zero means a third of display_size to all of it, starting at the largest. */
    vnr_resolution range;
    /* The share of the budget that is left free, up to 0.5. The controller adds to it for the noise that it sees. */
    float margin;
    /* A climb must leave this share of the time free as well, up to 0.5. Noise adds to it too. */
    float hysteresis;
    float cooldown_seconds; /* no climb for this long after a drop, up to 60 */
    uint32_t alignment;     /* both sides are multiples of this, or the display's own; 0 means 2 */
    /* For engines that reallocate: use only this many sizes, 2 or more, evenly spaced in scale. 0 means any size. */
    uint32_t steps;
    /* The times given as gpu_milliseconds include the wait for the display, as the time between two presents does, so
     * they never show room to spare. The controller then has to find its size by trying. */
    bool times_include_vsync;
    uint32_t reserved[8];
} vnr_controller_desc;

typedef struct vnr_controller vnr_controller;

/* `callbacks` may be null. */
VNR_API vnr_result vnr_controller_create(const vnr_controller_desc* desc, const vnr_callbacks* callbacks,
                                         vnr_controller** controller);
/* Takes null. */
VNR_API void vnr_controller_destroy(vnr_controller* controller);

/* Changes any option, or the display size, and keeps what was learnt of the cost. */
VNR_API vnr_result vnr_controller_configure(vnr_controller* controller, const vnr_controller_desc* desc);

/* The size to draw a frame at. Frame numbers start from 1 and rise; asking again for the latest gives the same size. */
VNR_API vnr_result vnr_controller_render_size(vnr_controller* controller, uint64_t frame_number, vnr_size* render_size);

#define VNR_MAX_CONTROLLER_DELAY 31

/* What a frame took, up to VNR_MAX_CONTROLLER_DELAY frames later: the GPU's time for all of it, and the work of the
 * busiest CPU thread without its waits. 0 means unknown; the two may come in separate calls. Timers do fail, so a time
 * that cannot be used is no error: it is ignored and counted. That is one which is negative, not finite, over 10
 * seconds, repeated, older than one already given, or of a frame that was given no size. */
VNR_API vnr_result vnr_controller_report(vnr_controller* controller, uint64_t frame_number, float gpu_milliseconds,
                                         float cpu_milliseconds);

/* 1, the default, is cool; 0 is about to be throttled. Below 0.3 the GPU's budget shrinks, by a quarter at 0. Values
 * outside are clamped, and NaN is ignored: on Android pass 1 - AThermal_getThermalHeadroom(). It has no effect
 * with times_include_vsync. */
VNR_API vnr_result vnr_controller_thermal_headroom(vnr_controller* controller, float headroom);

/* What keeps the size where it is. */
typedef enum vnr_limit VNR_ENUM {
    VNR_LIMIT_UNKNOWN = 0, /* there is no recent GPU time */
    VNR_LIMIT_GPU,
    VNR_LIMIT_CPU,      /* the CPU misses the target, so the GPU may take as long as it does */
    VNR_LIMIT_THERMAL,  /* the GPU, with a budget that heat has shrunk */
    VNR_LIMIT_MAX_SIZE, /* there is time to spare */
    VNR_LIMIT_MIN_SIZE  /* even the smallest size is too slow: lower other settings */
} vnr_limit;

typedef struct vnr_controller_status {
    vnr_size render_size;        /* the latest */
    vnr_size min_size, max_size; /* max_size is for vnr_context_desc.max_render_size */
    vnr_limit limit;
    float budget_milliseconds; /* 1000 / frames_per_second */
    float aim_milliseconds;    /* the GPU time that it steers for */
    /* GPU time = fixed_milliseconds + milliseconds_per_megapixel * render pixels / 1e6, near the latest size. Both
     * are 0 before the first time, and with times_include_vsync. */
    float fixed_milliseconds;
    float milliseconds_per_megapixel;
    uint32_t ignored_times;
    uint32_t reserved[4];
} vnr_controller_status;

VNR_API vnr_result vnr_controller_get_status(const vnr_controller* controller, vnr_controller_status* status);

#ifdef __cplusplus
}
#endif

#endif
