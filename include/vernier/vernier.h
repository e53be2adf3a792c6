/* Vernier: real-time upscaling. This header names no graphics API; <vernier/vulkan.h> makes contexts and records
 * frames.
 *
 * Structs. Zero a struct, then set what you need: zero is every field's default. Later versions turn `reserved` words
 * into fields, so sizes and offsets never change. A reserved word that is not zero is refused.
 *
 * Coordinates. x counts columns and y counts rows, in the order in which an image stores them. Pixel (x, y) has its
 * centre at (x + 0.5, y + 0.5), and uv = position / size, both within the rectangle in use.
 *
 * Errors. A call that fails changes nothing and records nothing. No call throws, prints, aborts, submits or waits.
 *
 * Threads. Upscalers and devices never change, so any threads may share them. A context takes one call at a time;
 * different contexts may be used at once. Callbacks run on the calling thread. */
#ifndef VERNIER_VERNIER_H
#define VERNIER_VERNIER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "vernier/export.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Version and errors ---- */

#define VNR_VERSION_MAJOR 0
#define VNR_VERSION_MINOR 1
#define VNR_VERSION_PATCH 0
#define VNR_VERSION (VNR_VERSION_MAJOR * 10000 + VNR_VERSION_MINOR * 100 + VNR_VERSION_PATCH)

/* The VNR_VERSION that the library was built with. */
VNR_API uint32_t vnr_version(void);

/* The numbers are stable. */
typedef enum vnr_result VNR_ENUM {
    VNR_OK = 0,
    VNR_ERROR_NULL = 1,             /* a pointer or handle that is needed is null */
    VNR_ERROR_RESERVED = 2,         /* a struct was not zeroed, or is from a newer header */
    VNR_ERROR_VALUE = 3,            /* an unknown enumerator, or a number outside its range */
    VNR_ERROR_SIZE = 4,             /* zero, or more than the context or the device allows */
    VNR_ERROR_RATIO = 5,            /* display size / render size is outside 1 to 3 */
    VNR_ERROR_RECTANGLE = 6,        /* a rectangle does not fit its image */
    VNR_ERROR_JITTER = 7,           /* not within half a pixel */
    VNR_ERROR_EXPOSURE = 8,         /* negative or not finite */
    VNR_ERROR_MATRIX = 9,           /* missing, not finite or not invertible */
    VNR_ERROR_DEPTH = 10,           /* the projection contradicts conventions.depth */
    VNR_ERROR_OPTIONS = 11,         /* options that the context was not created with */
    VNR_ERROR_MISSING_IMAGE = 12,   /* the upscaler or the options need an image that was not given */
    VNR_ERROR_UNUSED_IMAGE = 13,    /* an image was given that the options do not declare */
    VNR_ERROR_FORMAT = 14,          /* an image's format cannot serve its purpose */
    VNR_ERROR_LAYOUT = 15,          /* an image's layout is missing or impossible */
    VNR_ERROR_TOO_MANY_FRAMES = 16, /* more unfinished frames than frames_in_flight */
    VNR_ERROR_NOT_READY = 17,       /* no timings are held for that frame */
    VNR_ERROR_UNSUPPORTED = 18,     /* the upscaler, device or queue cannot do this */
    VNR_ERROR_HOST_MEMORY = 19,     /* memory that the host supplied does not meet the requirements */
    VNR_ERROR_OUT_OF_MEMORY = 20,
    VNR_ERROR_GRAPHICS_API = 21, /* a call to the graphics API failed */
    VNR_ERROR_OUTPUT_HOOK = 22,  /* the hook lacks a module that the context needs, or does not fit its descriptor */
    VNR_ERROR_FILE = 23,         /* a dump could not be written */
    VNR_ERROR_WEIGHTS = 24,      /* a weights file is damaged, too new, or not for this upscaler */

    /* No call returns a warning. vnr_callbacks.log hears each at most once for a context: see docs/debugging.md. */
    VNR_WARNING_JITTER_UNUSED = 1000,   /* vnr_context_jitter is called for frames that are not upscaled */
    VNR_WARNING_JITTER_CONSTANT = 1001, /* the jitter has never changed */
    VNR_WARNING_JITTER_TINY = 1002,     /* it changes by so little that it cannot be in pixels */
    VNR_WARNING_ALWAYS_RESET = 1003,    /* every frame has `reset` */
    VNR_WARNING_UI_MISMATCH = 1004      /* with VNR_UI_FOUND, `ui` differs from `color` nearly everywhere */
} vnr_result;

/* The enumerator's name, such as "VNR_ERROR_SIZE". */
VNR_API const char* vnr_result_name(vnr_result result);

/* A sentence about this thread's latest error, naming the field at fault. Valid until the thread's next error. */
VNR_API const char* vnr_error_message(void);

/* For libraries built on Vernier: sets what vnr_error_message gives, and returns `result`. */
VNR_API vnr_result vnr_set_error(vnr_result result, const char* message);

/* What the host lends to a device and its contexts. Vernier allocates nothing while it records a frame. */
typedef struct vnr_callbacks {
    void* user;
    void* (*allocate)(void* user, size_t size, size_t alignment); /* both or neither; the default is the C++ heap */
    void (*deallocate)(void* user, void* memory);
    void (*log)(void* user, vnr_result result, const char* message); /* hears every error and warning */
} vnr_callbacks;

/* ---- Upscalers: stateless, shared, and valid for ever ---- */

#define VNR_MAX_SIZE 16384

typedef struct vnr_size {
    uint32_t width, height;
} vnr_size;

typedef struct vnr_offset {
    uint32_t x, y;
} vnr_offset;

typedef struct vnr_vec2 {
    float x, y;
} vnr_vec2;

typedef enum vnr_reactive VNR_ENUM {
    VNR_REACTIVE_NONE = 0, /* a mask is accepted and ignored */
    VNR_REACTIVE_COVERAGE  /* red, 0 to 1: the share of the pixel that depth and motion do not describe */
} vnr_reactive;

typedef struct vnr_upscaler {
    const char* id;   /* stable: "vernier.fast" */
    const char* name; /* for menus */
    bool temporal;    /* keeps history, and needs jitter and depth */
    bool has_quality_modes;
    bool upscales_alpha;
    bool can_sharpen;
    bool keeps_alpha;     /* takes VNR_ALPHA_UNTOUCHED */
    bool works_in_place;  /* has an off-screen form, in which the output may be the colour image */
    bool meters_exposure; /* otherwise a missing exposure counts as 1 */
    bool can_rotate;      /* writes a pre-rotated output */
    vnr_reactive reactive_mask;
    bool compute_only;  /* runs as VNR_STAGE_COMPUTE whatever options.stage says, so the output is a storage image */
    bool takes_weights; /* is a network, and heeds `weights` and `inference` in vnr_context_desc */
} vnr_upscaler;

VNR_API uint32_t vnr_upscaler_count(void);
/* Null past the end. */
VNR_API const vnr_upscaler* vnr_upscaler_at(uint32_t index);
/* By id, or by its last word ("fast"). Null if there is none. */
VNR_API const vnr_upscaler* vnr_upscaler_find(const char* id);

/* Wherever an upscaler is taken, null stands for the default: "vernier.quality". In a build without it, the first that
 * there is of fast, sgsr2, spatial, fsr1, nis and bilinear. */

/* Display size / render size, on each axis. */
typedef enum vnr_mode VNR_ENUM {
    VNR_MODE_QUALITY = 0,       /* 1.5 */
    VNR_MODE_NATIVE,            /* 1 */
    VNR_MODE_NEAR_NATIVE,       /* 1.1 */
    VNR_MODE_ULTRA_QUALITY,     /* 1.3 */
    VNR_MODE_BALANCED,          /* 1.7 */
    VNR_MODE_PERFORMANCE,       /* 2 */
    VNR_MODE_ULTRA_PERFORMANCE, /* 3 */
    VNR_MODE_CUSTOM             /* any size in a range, which may change with every frame */
} vnr_mode;

typedef struct vnr_resolution {
    vnr_size optimal;
    vnr_size min, max; /* both equal `optimal` when the mode fixes the size */
} vnr_resolution;

/* The render size for a display size and a mode. */
VNR_API vnr_result vnr_upscaler_resolution(const vnr_upscaler* upscaler, vnr_size display_size, vnr_mode mode,
                                           vnr_resolution* resolution);

typedef struct vnr_jitter {
    vnr_vec2 offset; /* for vnr_frame.jitter; zero if the upscaler is not temporal */
    uint32_t period; /* frames until the pattern repeats */
    bool may_scale;  /* whether the host may shrink the offset, as a "jitter spread" setting does */
} vnr_jitter;

/* `ratio` is display width / render width. `frame_index` counts up by one, from anywhere. */
VNR_API vnr_jitter vnr_upscaler_jitter(const vnr_upscaler* upscaler, uint64_t frame_index, float ratio);

/* What to add to the level of detail of the scene's textures, so that they are as sharp as at display size. */
VNR_API float vnr_upscaler_mip_bias(const vnr_upscaler* upscaler, float ratio);

/* What a frame writes to the output in place of the picture, to find mistakes with. The history is as it would have
 * been. docs/debugging.md has the colour scales. Magenta and white stripes mark an input that is NaN or infinite. */
typedef enum vnr_debug_view VNR_ENUM {
    VNR_DEBUG_VIEW_NONE = 0,
    VNR_DEBUG_VIEW_MOTION,      /* after the conventions, the camera's included: direction as hue */
    VNR_DEBUG_VIEW_REPROJECTED, /* the last frame's picture, moved by that motion */
    VNR_DEBUG_VIEW_ERROR,       /* how far that is from this frame's colour */
    VNR_DEBUG_VIEW_DEPTH,       /* red near, blue far */
    VNR_DEBUG_VIEW_REJECTION,   /* how much history the upscaler gives up */
    VNR_DEBUG_VIEW_REACTIVE     /* the mask */
} vnr_debug_view;

/* "none", "motion" and so on. Null past the last. */
VNR_API const char* vnr_debug_view_name(vnr_debug_view view);
/* Only built-in temporal upscalers have views, and only in a library built with them. All have VNR_DEBUG_VIEW_NONE. */
VNR_API bool vnr_upscaler_has_debug_view(const vnr_upscaler* upscaler, vnr_debug_view view);

/* ---- Conventions: how the host's engine stores things ---- */

/* The output is encoded as the input is. */
typedef enum vnr_color VNR_ENUM {
    VNR_COLOR_HDR = 0,    /* linear, 0 or more; texel * exposure / pre_exposure is about 1 at display white */
    VNR_COLOR_TONE_MAPPED /* 0 to 1; exposure is ignored */
} vnr_color;

/* A texel is clip.z / clip.w, which is: */
typedef enum vnr_depth VNR_ENUM {
    VNR_DEPTH_STANDARD = 0,      /* 0 at the near plane, 1 at the far plane */
    VNR_DEPTH_REVERSED,          /* 1 at the near plane, 0 at the far plane */
    VNR_DEPTH_STANDARD_INFINITE, /* 1 - near / distance */
    VNR_DEPTH_REVERSED_INFINITE  /* near / distance */
} vnr_depth;

typedef enum vnr_y_axis VNR_ENUM {
    VNR_Y_DOWN = 0, /* uv.y = 0.5 + 0.5 * clip.y / clip.w: plain Vulkan, and OpenGL's bottom-up images */
    VNR_Y_UP        /* uv.y = 0.5 - 0.5 * clip.y / clip.w: Direct3D, Metal, Vulkan with a negative viewport height */
} vnr_y_axis;

/* A position is: */
typedef enum vnr_motion_units VNR_ENUM {
    VNR_MOTION_IN_PIXELS = 0, /* uv * the size of this frame's motion rectangle */
    VNR_MOTION_IN_UV,         /* uv */
    VNR_MOTION_IN_NDC         /* clip.xy / clip.w */
} vnr_motion_units;

/* Clear the motion image to this before drawing moving objects into it, for VNR_MOTION_OBJECTS. */
#define VNR_NO_MOTION 16384.0f

typedef struct vnr_conventions {
    vnr_color color;
    vnr_depth depth;
    vnr_y_axis y_axis;
    vnr_motion_units motion_units;
    /* texel.xy * motion_scale = previous position - current position. (0, 0) means (1, 1). */
    vnr_vec2 motion_scale;
    /* With VNR_MOTION_OBJECTS, texel.x >= motion_sentinel means "no object here". 0 means VNR_NO_MOTION.
     * The motion format must hold it exactly: use 1 with SNORM. */
    float motion_sentinel;
    /* Each of the two positions is shifted by its own frame's jitter: uv + jitter / render_size. */
    bool motion_jittered;
    /* The motion rectangle has the display size, not the render size. */
    bool motion_at_display_size;
    /* The motion image holds the camera's motion alone. `fast` and `quality` then trust history less, as they do with
     * VNR_MOTION_CAMERA. */
    bool motion_lacks_objects;
    uint32_t reserved[4];
} vnr_conventions;

/* Shifts what a projection draws by `jitter`: uv += jitter / render_size. The matrix is laid out as in vnr_frame. */
VNR_API vnr_result vnr_jitter_projection(float projection[16], vnr_vec2 jitter, vnr_size render_size,
                                         vnr_y_axis y_axis);

typedef struct vnr_viewport {
    float x, y, width, height;
} vnr_viewport;

/* The same shift without touching a matrix: (x, y) += jitter, whatever the sign of the height. Leave the scissor as it
 * is. On Vulkan this needs viewportSubPixelBits of 4 or more. */
VNR_API vnr_viewport vnr_jitter_viewport(vnr_viewport viewport, vnr_vec2 jitter);

/* ---- Contexts: one view's history ---- */

typedef enum vnr_stage VNR_ENUM {
    VNR_STAGE_FRAGMENT = 0, /* best on phones; can write the swapchain image */
    VNR_STAGE_COMPUTE       /* best on desktops; needs no graphics queue */
} vnr_stage;

typedef enum vnr_motion VNR_ENUM {
    VNR_MOTION_CAMERA = 0, /* no motion image: from depth and the matrices */
    VNR_MOTION_IMAGE,      /* the motion image covers every pixel; no matrices are needed */
    VNR_MOTION_OBJECTS     /* the image holds the whole motion of moving objects, and the sentinel elsewhere */
} vnr_motion;

typedef enum vnr_alpha VNR_ENUM {
    VNR_ALPHA_OPAQUE = 0, /* the output's alpha is 1 */
    VNR_ALPHA_UPSCALED,   /* needs an upscaler with upscales_alpha */
    VNR_ALPHA_UNTOUCHED   /* the output keeps the alpha that it had; needs an upscaler with keeps_alpha */
} vnr_alpha;

typedef enum vnr_precision VNR_ENUM {
    VNR_PRECISION_FP32 = 0,
    VNR_PRECISION_FP16 /* float16_t if the device has it switched on, otherwise mediump */
} vnr_precision;

typedef enum vnr_fetch VNR_ENUM {
    VNR_FETCH_GATHER = 0,
    VNR_FETCH_PLAIN /* for GPUs on which gathers are slow */
} vnr_fetch;

typedef enum vnr_passes VNR_ENUM {
    VNR_PASSES_AUTO = 0, /* one near ratio 1, otherwise two, decided for each frame */
    VNR_PASSES_ONE,
    VNR_PASSES_TWO
} vnr_passes;

typedef enum vnr_still_camera VNR_ENUM {
    VNR_STILL_CAMERA_DETECTED = 0, /* with VNR_MOTION_CAMERA, a frame whose camera has not moved runs a cheaper form */
    VNR_STILL_CAMERA_NEVER
} vnr_still_camera;

typedef enum vnr_output_pass VNR_ENUM {
    VNR_OUTPUT_FINAL_BLIT = 0, /* the last pass writes the output and the history together */
    VNR_OUTPUT_OFF_SCREEN      /* the history first; a pass of its own then writes the output */
} vnr_output_pass;

/* The choices that select shaders. Those from `precision` to `output` change the cost and not the picture, so an
 * upscaler that lacks such a form accepts the option and runs the form that it has. */
typedef struct vnr_options {
    vnr_stage stage;
    vnr_motion motion;
    vnr_alpha alpha;
    vnr_precision precision;
    vnr_fetch fetch;
    vnr_passes passes;
    vnr_still_camera still_camera;
    vnr_output_pass output;
    bool reactive_mask;  /* frames bring a reactive mask */
    bool exposure_image; /* frames bring the exposure in a 1x1 image, in place of vnr_frame.exposure */
    bool sharpen;        /* frames may set vnr_frame.sharpness; needs an upscaler with can_sharpen */
    uint32_t reserved[8];
} vnr_options;

#define VNR_MAX_OTHER_OPTIONS 7

/* Any but the first makes a context that does not upscale, but generates frames: from `previous_color` and `color`, two
 * finished frames at display size, it writes the picture at vnr_frame.moment. docs/frame-generation.md is the guide.
 * Its passes are dispatches. It ignores `upscaler`, and all options but `motion` and `exposure_image`. */
typedef enum vnr_interpolation VNR_ENUM {
    VNR_INTERPOLATION_NONE = 0,
    VNR_INTERPOLATION_FULL,    /* follows depth and motion, and optical flow where they miss something */
    VNR_INTERPOLATION_VECTORS, /* depth and motion alone: the cheap form */
    VNR_INTERPOLATION_COLOR    /* optical flow alone: takes no depth, motion or matrices */
} vnr_interpolation;

/* How generated frames get their UI. With the last two, `color` and `previous_color` are without it. */
typedef enum vnr_ui VNR_ENUM {
    VNR_UI_NONE = 0, /* the host draws it afterwards, or lets it be interpolated with the rest */
    VNR_UI_IMAGE,    /* `ui` is the UI alone, with premultiplied alpha, and is composed over the output */
    VNR_UI_FOUND     /* `ui` and `previous_ui` are the two frames with their UI, which is found by comparing */
} vnr_ui;

/* How a network is computed. The pictures differ by rounding alone. An upscaler that takes_weights goes by this and not
 * by options.precision; any other ignores it. A form that is named and cannot be had is refused, with the reason. */
typedef enum vnr_inference VNR_ENUM {
    VNR_INFERENCE_AUTO = 0, /* the first of these that the device allows */
    VNR_INFERENCE_MATRICES, /* cooperative matrices, on Vulkan */
    VNR_INFERENCE_INT8,     /* dot products of bytes, on Vulkan; AUTO takes them only if they are accelerated */
    VNR_INFERENCE_FP16,     /* plain shaders, with float16_t */
    VNR_INFERENCE_FP32
} vnr_inference;

typedef struct vnr_context_desc {
    const vnr_upscaler* upscaler;
    vnr_size display_size;    /* required: the largest that a frame will have */
    vnr_size max_render_size; /* zero means display_size */
    /* The largest offset of the output rectangle in its image, as in split screen. A draw writes the output and the
     * history on one pixel grid, so the history grows by this much. Compute ignores it. */
    vnr_offset max_output_offset;
    vnr_conventions conventions;
    vnr_options options; /* for frames that name none */
    /* Further options that frames may name. All their pipelines are built up front: recording never compiles. */
    const vnr_options* other_options;
    uint32_t other_option_count;
    uint32_t frames_in_flight; /* the most frames recorded and not yet complete, up to 256; 0 means 4 */
    bool timers;               /* for vnr_context_timings */
    bool debug_views; /* for vnr_frame.debug_view: takes more pipelines and an image, if the upscaler has views */
    /* With interpolation, frames_in_flight is at most 32, and each frame may have up to 8 moments. */
    vnr_interpolation interpolation;
    vnr_ui ui; /* needs interpolation */
    /* The bytes of a weights file, for an upscaler that takes_weights; null means its own. They are checked and copied
     * while the context is created. No other call reads them, so a resize keeps the weights. */
    const void* weights;
    size_t weights_size;
    vnr_inference inference;
    uint32_t reserved[7];
} vnr_context_desc;

typedef struct vnr_frame {
    vnr_size render_size;  /* may change with every frame, and history is kept; zero means max_render_size */
    vnr_size display_size; /* a change drops the history; zero means the context's */
    /* Render pixels, -0.5 to 0.5: pixel (x, y) holds the scene at (x + 0.5 - jitter.x, y + 0.5 - jitter.y). */
    vnr_vec2 jitter;
    /* Scene radiance * exposure is about 1 at display white. 0 means that the host has none: Vernier meters the
     * picture. Going from one to the other drops the history. */
    float exposure;
    float pre_exposure; /* colour texel = scene radiance * pre_exposure; 0 means 1 */
    float sharpness;    /* 0 to 1, with options.sharpen; 0 costs nothing. It never enters the history. */
    /* clip = projection * view * world, without jitter. Column-major: element [4 * column + row]. */
    float view[16];
    float projection[16];
    /* All zero means the last frame's. Set previous_view when the world's origin moved, as it does on every frame in
     * camera-relative rendering: it takes this frame's world coordinates to the last frame's view space. */
    float previous_view[16];
    float previous_projection[16];
    bool reset; /* a camera cut: earlier frames say nothing about this one */
    /* Null, or equal to the context's `options` or one of its `other_options`. Switching keeps the history, unless
     * exposure_image changes or alpha becomes VNR_ALPHA_UPSCALED. */
    const vnr_options* options;
    /* The host's number for this frame, from 1, and the newest frame that the GPU has finished (0: none). With
     * frame_number 0 the context numbers its frames itself, and relies on the host's promise that all but the latest
     * frames_in_flight, this one included, are finished. */
    uint64_t frame_number;
    uint64_t completed_frame;
    vnr_debug_view debug_view; /* needs a context with debug_views; may change with every frame */
    /* With interpolation: how far the output lies from the previous frame to this one, above 0 and up to 1. 0 means
     * 0.5. After a reset the output is the nearer of the two, or this frame if the last cannot be shown. */
    float moment;
    /* With interpolation: a further moment between the two frames of the last call, whose analysis it reuses. Of this
     * struct only `moment` and the frame numbers are then read, and depth and motion are not needed. */
    bool same_frames;
    uint32_t reserved[13];
} vnr_frame;

typedef struct vnr_device vnr_device; /* Vernier on one of the host's graphics devices */
typedef struct vnr_context vnr_context;

/* Whether it runs in that stage: a look-up in what was learnt when the device was created. */
VNR_API bool vnr_upscaler_supported(const vnr_upscaler* upscaler, const vnr_device* device, vnr_stage stage);

/* Sets frame->jitter as vnr_upscaler_jitter gives it for the frame's sizes, for a frame that this context is to
 * upscale. Set those sizes and `view` first. Unlike that function, this one notices jitter that outlasts the upscaling.
 */
VNR_API vnr_result vnr_context_jitter(vnr_context* context, uint64_t frame_index, vnr_frame* frame);

/* Only once the GPU has finished every frame that the context recorded, or they will never be submitted. Takes null. */
VNR_API void vnr_context_destroy(vnr_context* context);
/* Only after its contexts. Takes null. */
VNR_API void vnr_device_destroy(vnr_device* device);

/* ---- What a context costs ---- */

/* What a context chose for a frame. */
typedef struct vnr_form {
    bool still_camera;
    bool single_pass;
    bool off_screen;
    bool sharpened;
    bool metered_exposure;
    vnr_inference inference; /* VNR_INFERENCE_AUTO only if the upscaler takes no weights */
    uint32_t reserved[3];
} vnr_form;

/* Of the frame recorded last. VNR_ERROR_NOT_READY if there is none since creation or a resize. */
VNR_API vnr_result vnr_context_form(const vnr_context* context, vnr_form* form);

#define VNR_MAX_PASSES 16

typedef struct vnr_pass_time {
    const char* name;
    float milliseconds;
} vnr_pass_time;

typedef struct vnr_timings {
    uint64_t frame_number;
    float total_milliseconds;
    uint32_t pass_count;
    vnr_pass_time passes[VNR_MAX_PASSES];
    uint32_t reserved[4];
} vnr_timings;

/* GPU times of a frame that the GPU has finished, among the last frames_in_flight + 1 recorded. `frame_number` 0 means
 * the newest that the context knows to be finished; until there is one the result is VNR_ERROR_NOT_READY, which is not
 * logged. UI drawn in the last pass counts as part of it. */
VNR_API vnr_result vnr_context_timings(const vnr_context* context, uint64_t frame_number, vnr_timings* timings);

/* GPU memory, whoever supplied it. */
typedef struct vnr_memory {
    uint64_t persistent_bytes; /* history, and a network's weights */
    uint64_t scratch_bytes;    /* holds nothing between frames */
    uint64_t constant_bytes;   /* host-visible */
    uint64_t total_bytes;
    uint32_t reserved[4];
} vnr_memory;

VNR_API vnr_result vnr_context_memory(const vnr_context* context, vnr_memory* memory);

#define VNR_MAX_SPECIALIZATIONS 16

typedef struct vnr_spirv {
    const uint32_t* words;
    size_t word_count;
} vnr_spirv;

#ifdef __cplusplus
}
#endif

#endif
