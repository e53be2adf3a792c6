/* Vernier on OpenGL ES 3.0 and later, and desktop OpenGL 3.3 and later. The rules at the top of vernier.h apply here
 * too. This header needs no GL header and the library links no GL library: names and enumerants are uint32_t.
 *
 * Every call that takes a device or a context, vnr_context_timings and vnr_context_destroy included, needs the GL
 * context in which that was created to be current.
 *
 * GL stores an image's bottom row first, so y counts upwards in offsets, jitter and motion, as in glViewport, and the
 * default conventions.y_axis is right. After glClipControl(GL_UPPER_LEFT, ...) it is VNR_Y_UP. */
#ifndef VERNIER_GLES_H
#define VERNIER_GLES_H

#include "vernier/vernier.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The device ---- */

/* What a device may have beyond OpenGL ES 3.0. */
typedef enum vnr_gl_feature VNR_ENUM {
    VNR_GL_FLOAT16_TARGETS = 1, /* without them, Vernier's own images fall back to integer formats */
    VNR_GL_FLOAT32_TARGETS = 2,
    VNR_GL_GATHER = 4,         /* without it, options.fetch is taken as VNR_FETCH_PLAIN */
    VNR_GL_COMPUTE = 8,        /* for VNR_STAGE_COMPUTE */
    VNR_GL_IMAGE_FORMATS = 16, /* compute can write more than ES 3.1's formats; otherwise own images are wider */
    VNR_GL_TIMERS = 32,        /* for vnr_context_desc.timers */
    VNR_GL_TIMESTAMPS = 64,    /* without them, a frame inside the host's own GL_TIME_ELAPSED query is not timed */
    VNR_GL_PROGRAM_BINARIES = 128
} vnr_gl_feature;

/* Linked programs, kept by the host between runs so that creating a context compiles nothing. A key is 16 hex digits,
 * and covers the shaders and the driver's version. An entry that is damaged, or that the driver refuses, is compiled
 * and stored again. */
typedef struct vnr_gl_program_cache {
    void* user;
    /* Both or neither. `load` gives null if it has no such key; its bytes must last until either is next called. */
    const void* (*load)(void* user, const char* key, size_t* size);
    void (*store)(void* user, const char* key, const void* bytes, size_t size);
} vnr_gl_program_cache;

typedef void (*vnr_gl_function)(void);

typedef struct vnr_gl_device_desc {
    /* Required. It must find core functions too, as eglGetProcAddress, glfwGetProcAddress and SDL's do. */
    vnr_gl_function (*get_proc_address)(const char* name);
    vnr_gl_program_cache program_cache;
    vnr_callbacks callbacks;
    uint32_t disabled_features; /* vnr_gl_feature bits to do without: for a driver's fault, or to try a lesser device */
    bool debug_labels;          /* with KHR_debug, name the passes, programs and images for debuggers */
    uint32_t reserved[8];
} vnr_gl_device_desc;

/* Creates no GL object. When vnr_upscaler_supported then says no, vnr_error_message has the reason. */
VNR_API vnr_result vnr_gl_device_create(const vnr_gl_device_desc* desc, vnr_device** device);

/* The vnr_gl_feature bits that the device has and may use. */
VNR_API uint32_t vnr_gl_device_features(const vnr_device* device);

/* Says that the GL context is lost or gone. From now on the device and its contexts make no GL call, so destroying them
 * cannot delete objects of the same names in a new GL context. Destroy them, and create them again. Takes null. */
VNR_API void vnr_gl_device_abandon(vnr_device* device);

/* ---- Contexts ---- */

/* The range of clip.z / clip.w in the host's projections. A depth texel is 0 to 1 with either. */
typedef enum vnr_gl_clip_depth VNR_ENUM {
    VNR_GL_NEGATIVE_ONE_TO_ONE = 0, /* GL's own */
    VNR_GL_ZERO_TO_ONE              /* after glClipControl(..., GL_ZERO_TO_ONE) */
} vnr_gl_clip_depth;

#define VNR_GL_FIRST_HOOK_UNIT 12 /* Vernier's own texture units lie below */
#define VNR_GL_MAX_HOOK_SAMPLERS 4
#define VNR_GL_MAX_HOOK_CONSTANT_BYTES 128

/* The host's own GLSL function at the end of the last draw: see "The output hook" in docs/opengl.md. The strings are
 * read while a context is created, and again whenever it is resized. */
typedef struct vnr_gl_output_hook {
    const char* source; /* defines vec4 vnr_output_hook(vec4 color, ivec2 pixel), with no #version; null means none */
    uint32_t constant_bytes; /* of its layout(std140) uniform block vnr_hook_constants */
    /* The names of its samplers. Number i reads what the host has bound to texture unit VNR_GL_FIRST_HOOK_UNIT + i. */
    const char* samplers[VNR_GL_MAX_HOOK_SAMPLERS];
} vnr_gl_output_hook;

typedef struct vnr_gl_context_desc {
    /* The output's sized internal format; 0 means GL_RGBA16F. Fragment takes the picture formats that the device can
     * draw to. Compute takes GL_RGBA16F, GL_RGBA32F and GL_RGBA8, and with VNR_GL_IMAGE_FORMATS also GL_RGB10_A2,
     * GL_R11F_G11F_B10F and GL_RGBA16. */
    uint32_t output_format;
    /* Frames end on vnr_gl_frame.framebuffer, such as the default one, and not on a texture. Fragment only. That takes
     * no second target, so options.output is taken as VNR_OUTPUT_OFF_SCREEN: the last pass copies and sharpens.
     * output_format then matters only on desktop GL, where GL_SRGB8_ALPHA8 enables GL_FRAMEBUFFER_SRGB. */
    bool output_to_framebuffer;
    /* Frames leave GL's state changed, as listed in docs/opengl.md. They then ask GL nothing, which on a threaded
     * driver saves a wait, and so cannot check that the textures exist and the framebuffer is complete. */
    bool skip_state_restore;
    vnr_gl_clip_depth clip_depth;
    vnr_gl_output_hook output_hook; /* fragment only */
    uint32_t reserved[8];
} vnr_gl_context_desc;

/* In these calls a null `gl_desc` means a zeroed one. They leave GL's state as it was, but clear its error flags. */

/* Links every program and creates every image that the context will use. */
VNR_API vnr_result vnr_gl_context_create(const vnr_device* device, const vnr_context_desc* desc,
                                         const vnr_gl_context_desc* gl_desc, vnr_context** context);

/* A context that does not upscale: from `depth` and the matrices it writes the camera's motion to `output`, a GL_RG16F
 * texture, in desc->conventions. Draw moving objects over it, and it serves as VNR_MOTION_IMAGE or for motion blur.
 * desc->upscaler, gl_desc->output_format and all options but the stage are ignored. */
VNR_API vnr_result vnr_gl_camera_motion_create(const vnr_device* device, const vnr_context_desc* desc,
                                               const vnr_gl_context_desc* gl_desc, vnr_context** context);

/* A context that does not upscale: from `color` and `opaque_color` it writes a reactive mask to `output`, at render
 * size. Without `opaque_color` the mask is zero. gl_desc->output_format may be GL_R8 (the default), GL_R16F or GL_R32F.
 * Frames need only their sizes and, for HDR, the exposure, where 0 means 1. desc->upscaler and all options but the
 * stage and exposure_image are ignored. */
VNR_API vnr_result vnr_gl_reactive_mask_create(const vnr_device* device, const vnr_context_desc* desc,
                                               const vnr_gl_context_desc* gl_desc, vnr_context** context);

/* Takes new sizes and max_output_offset; all else in the descriptors must be as it was. Drops the history. Keeps the
 * programs, and adds those of forms that only the new sizes reach. GL keeps what frames in flight still need, so the
 * host need not wait for them, here or before vnr_context_destroy. */
VNR_API vnr_result vnr_gl_context_resize(vnr_context* context, const vnr_context_desc* desc,
                                         const vnr_gl_context_desc* gl_desc);

/* ---- Frames ---- */

/* Level 0 of one of the host's GL_TEXTURE_2D textures. Its filters, wrap modes and compare mode do not matter. */
typedef struct vnr_gl_image {
    uint32_t texture;  /* 0 means none */
    uint32_t format;   /* the sized internal format, such as GL_RGBA16F */
    vnr_size size;     /* of the whole level */
    vnr_offset offset; /* of the rectangle in use; what lies outside it has no effect and is never written */
} vnr_gl_image;

/* Rectangles have the render size, unless noted. An upscaler ignores inputs that it has no use for. The host puts a
 * glMemoryBarrier after its own image stores to any of them. */
typedef struct vnr_gl_frame {
    vnr_gl_image color;        /* a format that the device can filter */
    vnr_gl_image depth;        /* any depth or depth-stencil format, GL_R32F or GL_R16 */
    vnr_gl_image motion;       /* a signed format, if options.motion is not VNR_MOTION_CAMERA */
    vnr_gl_image reactive;     /* if options.reactive_mask */
    vnr_gl_image exposure;     /* if options.exposure_image: 1x1, in red, at offset 0 */
    vnr_gl_image opaque_color; /* for a reactive mask context: `color` before transparent drawing */
    /* Display size. With an upscaler that works_in_place it may be the colour texture, if the options say
     * VNR_OUTPUT_OFF_SCREEN or the render size is the context's display size. Compute needs a texture made
     * with glTexStorage2D. With output_to_framebuffer, give only the framebuffer's size and the offset. */
    vnr_gl_image output;
    /* With output_to_framebuffer: 0 for the default one, or one of the host's that holds none of the inputs and
     * whose only draw buffer is GL_COLOR_ATTACHMENT0. Depth and stencil are left alone. */
    uint32_t framebuffer;
    /* After compute, the glMemoryBarrier bits for the host's next use of the output. 0 means all: always right. */
    uint32_t output_barriers;
    const void* hook_constants; /* output_hook.constant_bytes of them, copied during the call */
    /* With interpolation. These and `color` have the display size, and none of them may be the output. */
    vnr_gl_image previous_color;  /* what `color` was for the frame before; needed unless this frame is a reset */
    vnr_gl_image ui, previous_ui; /* as the context's vnr_ui says; previous_ui goes with previous_color */
    uint32_t reserved[14];
} vnr_gl_frame;

/* Issues one frame's GL commands, whatever state the host has left, outside transform feedback and conditional
 * rendering. It compiles nothing, creates no object and never calls glGetError. vnr_frame.completed_frame is ignored:
 * vnr_context_timings asks GL which frames have finished, and reads and so clears GL_GPU_DISJOINT_EXT. */
VNR_API vnr_result vnr_gl_record(vnr_context* context, const vnr_frame* frame, const vnr_gl_frame* gl_frame);

#ifdef __cplusplus
}
#endif

#endif
