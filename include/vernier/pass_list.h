/* Vernier with none of its backends, for an engine with a graphics layer of its own. A context says which images and
 * pipelines to create, and turns each frame into a list of draws or dispatches. docs/pass-list.md is the guide. The
 * rules of <vernier/vernier.h> hold here too. */
#ifndef VERNIER_PASS_LIST_H
#define VERNIER_PASS_LIST_H

#include "vernier/vernier.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Goes up when a list may ask something new of its host, such as another kind of pass. Version 2 has buffers. */
#define VNR_PASS_LIST_VERSION 2

/* Images are known by number. The host's come first. */
typedef enum vnr_image VNR_ENUM {
    VNR_IMAGE_COLOR = 0,
    VNR_IMAGE_DEPTH,
    VNR_IMAGE_MOTION,
    VNR_IMAGE_REACTIVE,
    VNR_IMAGE_EXPOSURE,
    VNR_IMAGE_OPAQUE_COLOR, /* for VNR_PRODUCT_REACTIVE_MASK alone */
    VNR_IMAGE_OUTPUT,
    VNR_IMAGE_PREVIOUS_COLOR, /* these three for interpolation alone */
    VNR_IMAGE_UI,
    VNR_IMAGE_PREVIOUS_UI,
    VNR_IMAGE_OWN /* the first of those that belong to the upscaler */
} vnr_image;

/* Those without an F are UNORM, and none is sRGB. */
typedef enum vnr_format VNR_ENUM {
    VNR_FORMAT_R8 = 1,
    VNR_FORMAT_RG8,
    VNR_FORMAT_RGBA8,
    VNR_FORMAT_RGB10_A2,
    VNR_FORMAT_R16F,
    VNR_FORMAT_RG16F,
    VNR_FORMAT_RGBA16F,
    VNR_FORMAT_R32F,
    VNR_FORMAT_RGBA32F
} vnr_format;

/* ---- Contexts ---- */

typedef enum vnr_language VNR_ENUM {
    VNR_LANGUAGE_SPIRV = 0, /* for Vulkan 1.1 */
    VNR_LANGUAGE_ESSL,      /* or desktop GLSL: see glsl_version */
    VNR_LANGUAGE_HLSL,      /* shader model 5.0 and later */
    VNR_LANGUAGE_MSL        /* 2.0 and later */
} vnr_language;

/* What the output image receives. The two helpers are described in <vernier/vulkan.h>. */
typedef enum vnr_product VNR_ENUM {
    VNR_PRODUCT_PICTURE = 0, /* upscaled, or generated if the descriptor asks for interpolation */
    VNR_PRODUCT_CAMERA_MOTION,
    VNR_PRODUCT_REACTIVE_MASK
} vnr_product;

typedef struct vnr_list_desc {
    uint32_t version;      /* the VNR_PASS_LIST_VERSION that the host was written for; 0 means 1 */
    vnr_language language; /* VNR_ERROR_UNSUPPORTED if the build left it out; a user's upscaler has only SPIR-V */
    vnr_product product;
    /* Only a dispatch depends on it, and in HLSL only on whether it is UNORM. 0 means RGBA16F for a picture, RG16F for
     * motion and R8 for a mask. */
    vnr_format output_format;
    /* 300, 310 or 320 for OpenGL ES; 330, or 400 to 460, for desktop. 0 means 300, or 310 if options.stage is compute.
     */
    uint32_t glsl_version;
    bool float16;           /* SPIR-V: VNR_PRECISION_FP16 is float16_t, not mediump */
    bool signed_clip_depth; /* projections give clip.z / clip.w from -1 to 1, as is usual in OpenGL */
    /* HLSL: the targets of a draw may differ in size, which Direct3D 11 forbids. Without this, VNR_PASSES_AUTO takes
     * two passes, and a frame that would need it is refused. */
    bool unequal_targets;
    vnr_callbacks callbacks;
    uint32_t reserved[8];
} vnr_list_desc;

/* Writes every shader that the context can need. A null `list_desc` means a zeroed one. desc->frames_in_flight and
 * timers are ignored. For other sizes, create another context: its pipelines keep their keys. */
VNR_API vnr_result vnr_list_context_create(const vnr_context_desc* desc, const vnr_list_desc* list_desc,
                                           vnr_context** context);

/* ---- What to create, once ---- */

/* A 2D image with one level or, with buffer_bytes, a buffer. It may start with anything in it, unless it has
 * `contents`. */
typedef struct vnr_list_image {
    const char* name;
    vnr_format format; /* 0 for the host's images and for buffers, as is the size */
    vnr_size size;
    bool persistent;             /* the next frame reads it; others may share memory with anything between frames */
    bool sampled, drawn, stored; /* each use that some pass makes of it; none for a host's image that is not needed */
    bool filtered;
    uint64_t buffer_bytes;
    const void* contents; /* null, or buffer_bytes to upload once: no pass writes that buffer */
    uint32_t reserved[4];
} vnr_list_image;

typedef struct vnr_code {
    const void* data; /* SPIR-V words, or text with a zero after it; null if there is no such shader */
    size_t size;      /* bytes, without that zero */
    const char* entry_point;
} vnr_code;

/* A texture and its sampler, which clamps to the edge and has no mip levels. */
typedef struct vnr_list_input {
    const char* name; /* in the text; ESSL has only this, and no slot */
    uint32_t slot;    /* the binding in set 0; registers tN and sN; texture(N) and sampler(N) */
    bool linear;      /* otherwise nearest */
    uint32_t reserved[2];
} vnr_list_input;

typedef struct vnr_list_target {
    const char* name;
    /* A draw's colour attachment; there may be gaps. A dispatch's binding, image unit, register uN or texture(N). */
    uint32_t slot;
    vnr_format format; /* 0 for the host's output */
    bool keeps_alpha;  /* a draw must mask its writes to alpha; a dispatch reads the image too */
    uint32_t reserved[2];
} vnr_list_target;

/* A dispatch's storage buffer, bound whole. */
typedef struct vnr_list_buffer {
    const char* name;
    uint32_t slot; /* the binding in set 0; register tN of a ByteAddressBuffer, or uN if written; buffer(N) */
    bool written;  /* otherwise only read */
    uint32_t reserved[2];
} vnr_list_buffer;

#define VNR_MAX_INPUTS 15
#define VNR_MAX_TARGETS 7 /* a draw has at most 4, and so has any pass in version 1 */
#define VNR_MAX_BUFFERS 7

/* A draw is three vertices with no vertex buffer, and no culling, blending, depth or stencil. Each shader takes the
 * list's constants at slot 0: in ESSL, as the block VertexConstants or ConstantBlock. */
typedef struct vnr_list_pipeline {
    const char* name; /* of its pass; several pipelines may have one name */
    uint64_t key;     /* equal in any context or run exactly if the rest is: for caching compiled shaders */
    vnr_stage stage;
    vnr_code shader; /* fragment or compute; it needs no defines and no specialization */
    vnr_code vertex_shader;
    vnr_size group_size; /* a dispatch's threads in a group, which Metal must be told */
    uint32_t input_count, target_count;
    vnr_list_input inputs[VNR_MAX_INPUTS]; /* a shader may not use all of them */
    vnr_list_target targets[VNR_MAX_TARGETS];
    vnr_list_buffer buffers[VNR_MAX_BUFFERS];
    uint32_t buffer_count;
    uint32_t reserved[7];
} vnr_list_pipeline;

/* The pointers last as long as the context. */
typedef struct vnr_list_resources {
    const vnr_list_image* images; /* by number: create those from VNR_IMAGE_OWN on */
    uint32_t image_count;
    const vnr_list_pipeline* pipelines;
    uint32_t pipeline_count;
    uint32_t constant_bytes; /* of each frame; a multiple of 16 */
    uint32_t reserved[8];
} vnr_list_resources;

VNR_API vnr_result vnr_list_context_resources(const vnr_context* context, vnr_list_resources* resources);

/* ---- Frames ---- */

/* One of the host's images. Its formats are those of <vernier/vulkan.h>. */
typedef struct vnr_list_place {
    vnr_size size;     /* of the whole image; zero if the frame has none */
    vnr_offset offset; /* of the rectangle in use */
} vnr_list_place;

typedef struct vnr_list_frame {
    vnr_list_place color, depth, motion, reactive, exposure, opaque_color, output;
    bool in_place; /* the output is the colour image */
    vnr_list_place previous_color, ui, previous_ui;
    uint32_t reserved[20];
} vnr_list_frame;

typedef struct vnr_pass {
    uint32_t pipeline; /* an index into vnr_list_resources.pipelines */
    /* The number of the image for each of that pipeline's inputs, targets and buffers. An input that the frame has no
     * image for gets a stand-in, which is not read. No image is both. */
    uint32_t inputs[VNR_MAX_INPUTS];
    uint32_t targets[VNR_MAX_TARGETS];
    uint32_t buffers[VNR_MAX_BUFFERS];
    vnr_offset viewport_offset; /* a draw's viewport and scissor, from the images' first row and column */
    vnr_size viewport_size;
    vnr_size group_count; /* a dispatch's */
    /* The output must keep what it held, beside the viewport or in alpha. No other target need ever be loaded. */
    bool loads_output;
    uint32_t reserved[8];
} vnr_pass;

typedef struct vnr_pass_list {
    uint32_t pass_count;
    vnr_pass passes[VNR_MAX_PASSES]; /* to run in order; each may read what an earlier one wrote */
    const void* constants;           /* constant_bytes for all the passes; valid until the context's next call */
    vnr_form form;
    uint32_t switches; /* the options as the shaders have them: a bit for each vnr_switch of <vernier/custom.h> */
    uint32_t reserved[8];
} vnr_pass_list;

/* Plans the next frame, and takes it that the host runs it. If one is dropped, set `reset` on the next. frame_number
 * and completed_frame are ignored. */
VNR_API vnr_result vnr_list_record(vnr_context* context, const vnr_frame* frame, const vnr_list_frame* list_frame,
                                   vnr_pass_list* list);

/* What would otherwise follow from a run of frames. */
typedef struct vnr_steady_frame {
    bool still_camera; /* the camera has not moved */
    bool no_exposure;  /* vnr_frame.exposure is 0 */
    float sharpness;
    uint32_t reserved[8];
} vnr_steady_frame;

/* For tools: the passes of a steady frame from max_render_size to display_size with desc->options, on images of just
 * those sizes. It leaves the history as it is. A null `frame` means a zeroed one. */
VNR_API vnr_result vnr_list_steady_frame(vnr_context* context, const vnr_steady_frame* frame, vnr_pass_list* list);

#ifdef __cplusplus
}
#endif

#endif
