/* `auto`: the best upscaler that fits a time budget on this device, in its fastest form. Rules for the GPU answer at
 * once, and trials within the host's own frames may then refine the answer. docs/auto.md is the guide. The rules at the
 * top of vernier.h apply here too. A vnr_auto takes one call at a time. Times are in milliseconds.
 *
 * The question is the descriptors that the host would create a context with, and a vnr_auto_desc. Their upscaler,
 * other_options, weights, timers and memory are ignored. Ask again when a size or an option changes. */
#ifndef VERNIER_AUTO_H
#define VERNIER_AUTO_H

#include "vernier/vernier.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Of vulkan.h, gles.h and pass_list.h. */
struct vnr_vk_context_desc;
struct vnr_vk_frame;
struct vnr_gl_context_desc;
struct vnr_gl_frame;
struct vnr_list_desc;

typedef struct vnr_auto_desc {
    float budget_milliseconds; /* for one upscale from max_render_size; 0 means 4, and it may be infinite */
    /* The GPU time that trials may add to a frame; 0 means 4. A trial that takes longer has a frame to itself. */
    float trial_milliseconds;
    vnr_size min_render_size; /* with dynamic resolution; zero means max_render_size */
    bool color_only;          /* the host cannot give jitter, or depth, or either matrices or motion */
    bool either_stage;        /* the output can be both drawn and stored to; otherwise options.stage is kept */
    bool in_place;            /* the output will be the colour image */
    bool keep_precision;      /* these three keep that field of the options as it is */
    bool keep_fetch;
    bool keep_passes;
    uint32_t reserved[8];
} vnr_auto_desc;

/* One form of one upscaler. */
typedef struct vnr_auto_candidate {
    const vnr_upscaler* upscaler; /* for vnr_context_desc */
    /* The host's, with the stage, precision, fetch and passes filled in. `sharpen` is cleared for an upscaler that
     * cannot, and frames must then have no sharpness. */
    vnr_options options;
    uint32_t rung; /* a lower one gives a better picture; candidates on one rung give the same */
    bool single_pass;
    float estimated_milliseconds; /* by the rules */
    float measured_milliseconds;  /* 0 if it has not been */
    uint32_t reserved[4];
} vnr_auto_candidate;

typedef enum vnr_auto_state VNR_ENUM {
    VNR_AUTO_UNPREPARED = 0, /* the pick is the rules', and trials wait for vnr_auto_prepare */
    VNR_AUTO_MEASURING,      /* the pick is the rules', and frames are taking trials */
    /* In these three the pick is final, and no trial is in flight. */
    VNR_AUTO_MEASURED,
    VNR_AUTO_LOADED,    /* measured in an earlier run */
    VNR_AUTO_RULES_ONLY /* there is nothing to measure with */
} vnr_auto_state;

typedef struct vnr_auto_pick {
    vnr_auto_candidate choice;
    vnr_auto_state state;
    bool is_final;
    bool fits;             /* otherwise nothing does, and this is the last resort */
    const char* gpu_class; /* of the rules, such as "adreno" */
    const char* reason;    /* a sentence for a log; like gpu_class, valid for ever */
    uint32_t reserved[4];
} vnr_auto_pick;

typedef struct vnr_auto vnr_auto;

/* These compile nothing and take no device memory. A null backend descriptor or `auto_desc` means a zeroed one. An
 * output hook's modules or strings must last until the pick is final. */
VNR_API vnr_result vnr_vk_auto_create(const vnr_device* device, const vnr_context_desc* desc,
                                      const struct vnr_vk_context_desc* vk_desc, const vnr_auto_desc* auto_desc,
                                      vnr_auto** chooser);
VNR_API vnr_result vnr_gl_auto_create(const vnr_device* device, const vnr_context_desc* desc,
                                      const struct vnr_gl_context_desc* gl_desc, const vnr_auto_desc* auto_desc,
                                      vnr_auto** chooser);

/* Before its device. On Vulkan in the state VNR_AUTO_MEASURING, only once the GPU has finished its frames. Takes null.
 */
VNR_API void vnr_auto_destroy(vnr_auto* chooser);

VNR_API vnr_result vnr_auto_get_pick(const vnr_auto* chooser, vnr_auto_pick* pick);

/* Every form that competes, by rung. False past the end. */
VNR_API bool vnr_auto_candidate_at(const vnr_auto* chooser, uint32_t index, vnr_auto_candidate* candidate);

/* The rules alone, for a host of the pass list. `gpu_name` is what its graphics API calls the GPU. */
VNR_API vnr_result vnr_list_auto_pick(const char* gpu_name, const vnr_context_desc* desc,
                                      const struct vnr_list_desc* list_desc, const vnr_auto_desc* auto_desc,
                                      vnr_auto_pick* pick);

/* ---- Measuring ---- */

/* Call it between frames. In the state VNR_AUTO_UNPREPARED, which comes a few times, it creates the contexts of the
 * next trials, and so compiles; if that fails, the rules' pick becomes final. Otherwise it only frees those that are
 * done with. On Vulkan any thread will do, while frames go without vnr_vk_auto_record. */
VNR_API vnr_result vnr_auto_prepare(vnr_auto* chooser);

/* Call it once a frame, just before vnr_vk_record or vnr_gl_record and with the same structs. They must have what a
 * temporal upscaler needs, unless color_only. While measuring it records up to four trial upscales, each with a history
 * of its own, into the output rectangle, which the host's upscale then overwrites. So a host that works in place gives
 * another output here. It leaves each image as its `before` says, and does not call draw_ui. */
VNR_API vnr_result vnr_vk_auto_record(vnr_auto* chooser, const vnr_frame* frame, const struct vnr_vk_frame* vk_frame);
VNR_API vnr_result vnr_gl_auto_record(vnr_auto* chooser, const vnr_frame* frame, const struct vnr_gl_frame* gl_frame);

/* ---- Keeping the result ---- */

#define VNR_AUTO_SAVED_BYTES 1024

/* Writes a few lines of text, then zeros. VNR_ERROR_NOT_READY unless the state is VNR_AUTO_MEASURED or _LOADED. */
VNR_API vnr_result vnr_auto_save(const vnr_auto* chooser, char text[VNR_AUTO_SAVED_BYTES]);

/* Before the first vnr_auto_prepare. The state becomes VNR_AUTO_LOADED, unless the text is empty or was saved for
 * another GPU, driver, library or question. That is no error: the rules' pick stays, and its `reason` says which.
 * Damaged text is VNR_ERROR_VALUE, and the chooser can go on without it. */
VNR_API vnr_result vnr_auto_load(vnr_auto* chooser, const char* text, size_t size);

#ifdef __cplusplus
}
#endif

#endif
