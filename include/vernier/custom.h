/* Upscalers of your own: SPIR-V, a table of images and passes, and a function that plans a frame. Once registered, one
 * is found, listed, run and timed like any other. The rules of <vernier/vernier.h> hold here too.
 *
 * Shaders. Each entry point is "main", and everything is in descriptor set 0:
 *
 *     binding 0             the uniform block that the planner fills; optional, and all that a vertex shader may have
 *     binding 1 to 15       a sampler2D for each sampled image
 *     location N            a draw's target N
 *     binding 16 + N        a dispatch's target N: an image2D with its image's format, and rgba16f for the output,
 *                           which is changed to the format of the host's image */
#ifndef VERNIER_CUSTOM_H
#define VERNIER_CUSTOM_H

#include "vernier/pass_list.h" /* for vnr_image and vnr_format */
#include "vernier/vernier.h"

#ifdef __cplusplus
extern "C" {
#endif

#define VNR_MAX_CUSTOM_UPSCALERS 64
#define VNR_MAX_CUSTOM_IMAGES 12
#define VNR_MAX_CUSTOM_TARGETS 4
#define VNR_MAX_CUSTOM_CONSTANT_BYTES 4096
#define VNR_MAX_CUSTOM_NAME 63 /* bytes, of an id or a name */

/* The constant_ids of the bool specialization constants that tell a shader of the options. Vernier sets all ids below
 * VNR_MAX_SPECIALIZATIONS. */
typedef enum vnr_switch VNR_ENUM {
    VNR_SWITCH_TONE_MAPPED = 0,
    VNR_SWITCH_REVERSED_DEPTH = 1,
    VNR_SWITCH_CAMERA_MOTION = 2, /* together with the next: only where the motion image holds the sentinel */
    VNR_SWITCH_MOTION_IMAGE = 3,
    VNR_SWITCH_REACTIVE_MASK = 4,
    VNR_SWITCH_EXPOSURE_IMAGE = 5,
    VNR_SWITCH_UPSCALE_ALPHA = 6, /* otherwise write alpha 1 */
    VNR_SWITCH_KEEP_ALPHA = 7,    /* a dispatch must write back the output's alpha; a draw is masked */
    VNR_SWITCH_SHARPEN = 11,
    /* With info.can_rotate: the output and the display-size images hold the picture turned clockwise by the sum of
     * these. Regions and viewports are as stored; the default vertex shader's uv and the work groups are upright. */
    VNR_SWITCH_QUARTER_TURN = 13,
    VNR_SWITCH_HALF_TURN = 14
} vnr_switch;

typedef enum vnr_sizing VNR_ENUM { VNR_SIZING_RENDER = 0, VNR_SIZING_DISPLAY, VNR_SIZING_FIXED } vnr_sizing;

/* An image that each context holds for the upscaler. */
typedef struct vnr_custom_image {
    const char* name;
    vnr_format format; /* required */
    vnr_sizing sizing;
    vnr_size fixed_size; /* for VNR_SIZING_FIXED */
    bool history;        /* a frame may read what the last one wrote; otherwise it holds nothing between frames */
    uint32_t reserved[4];
} vnr_custom_image;

typedef enum vnr_access VNR_ENUM {
    VNR_ACCESS_NEAREST = 0, /* samplers clamp to the edge of the image, not of its rectangle */
    VNR_ACCESS_LINEAR,
    VNR_ACCESS_TARGET
} vnr_access;

typedef struct vnr_binding {
    uint32_t slot; /* a sampled image's binding, or a target's number; those count from 0 without gaps */
    /* A vnr_image; VNR_IMAGE_OWN + n is images[n]. Motion, reactive and exposure are there only if their switch is on;
     * otherwise their binding holds some other image. */
    uint32_t image;
    vnr_access access;
    bool previous; /* samples what the last frame wrote to a history image, which after a reset is anything */
    uint32_t reserved[2];
} vnr_binding;

/* A frame runs the passes of its stage, in order. The last of them, and no other, writes the output. Each pass has a
 * target, and samples the colour, the depth or an image of the upscaler's. A draw's targets are of one size. */
typedef struct vnr_custom_pass {
    const char* name;
    vnr_stage stage;
    vnr_spirv shader; /* fragment or compute; a dispatch's local size is read from it */
    /* Draws three vertices that cover the viewport. Empty means one that gives the uv in it, a vec2 at location 0. */
    vnr_spirv vertex_shader;
    const vnr_binding* bindings;
    uint32_t binding_count;
    uint32_t reserved[8];
} vnr_custom_pass;

/* The rectangle in use within an image, in texels. What lies outside it is undefined, and must not be written. */
typedef struct vnr_region {
    vnr_offset offset;
    vnr_size size;
    vnr_size image_size;
} vnr_region;

/* A frame, checked, and with the host's conventions taken out. After a reset each previous_ field equals this frame's.
 * Later versions add fields at the end. */
typedef struct vnr_custom_frame {
    vnr_stage stage;
    bool reset;
    uint64_t frames_since_reset;
    const vnr_region* regions;          /* indexed as vnr_binding.image */
    const vnr_region* previous_regions; /* the same; they differ only for history images */
    vnr_vec2 jitter, previous_jitter;   /* as in vnr_frame */
    /* Colour texel * exposure_scale is about 1 at display white. With an exposure image, multiply by its texel too. */
    float exposure_scale, previous_exposure_scale;
    float sharpness;
    /* Motion texel.xy * motion_scale + motion_bias = previous - current position, in display pixels, without jitter. */
    vnr_vec2 motion_scale, motion_bias;
    float motion_sentinel;
    /* For an upscaler that samples depth. With p = (u, v, depth texel, 1), the same surface was at the uv
     * (dot(row 0, p), dot(row 1, p)) / dot(row 2, p) in the last frame. */
    float reprojection[3][4];
} vnr_custom_frame;

/* Fills `constants`, which is constant_bytes of zeros aligned to 16. work[n] belongs to passes[n], and arrives set to
 * cover its first target: a draw's viewport size in pixels, which may be made smaller, or a dispatch's work groups, up
 * to 65535 on each axis. Runs while a frame is recorded or listed, on any number of threads at once, and must not
 * throw or call Vernier. The pointers are valid only during the call. */
typedef void (*vnr_planner)(void* user, const vnr_custom_frame* frame, void* constants, vnr_size* work);

typedef struct vnr_custom_upscaler {
    /* The id is "maker.name", of a-z, 0-9, '-', '_' and dots. works_in_place, meters_exposure and takes_weights must be
     * false. */
    vnr_upscaler info;
    const vnr_custom_image* images;
    uint32_t image_count;
    const vnr_custom_pass* passes; /* of one stage, or of both */
    uint32_t pass_count;           /* up to VNR_MAX_PASSES */
    uint32_t constant_bytes;
    vnr_planner plan; /* may be null if constant_bytes is 0 */
    void* user;
    float mip_bias; /* if temporal: added to -log2(ratio) */
    uint32_t reserved[8];
} vnr_custom_upscaler;

/* Checks the description, and copies it with its strings, tables and SPIR-V to the C++ heap. Only `plan` and `user`
 * must stay valid, for as long as the upscaler is used. It stays registered until the process ends, after the built-in
 * ones. Any thread may register at any time. `upscaler` may be null.
 *
 * Each module's header and interface are checked against its pass. Its code is not: run spirv-val on it. */
VNR_API vnr_result vnr_upscaler_register(const vnr_custom_upscaler* desc, const vnr_upscaler** upscaler);

#ifdef __cplusplus
}
#endif

#endif
