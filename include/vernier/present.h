/* The presenter: takes a game's finished frames, generates frames between them, and shows all of them on a Vulkan
 * swapchain at the pacer's times. These functions are in the library vernier::present, which unlike the core has
 * threads, allocates, submits and waits. docs/presenter.md is the guide.
 *
 * The host creates the swapchain, and then neither acquires from it nor presents to it. A presenter takes one call at a
 * time; only vnr_presenter_yield and vnr_presenter_get_status may be called from any thread at any time. The device's
 * VkAllocationCallbacks are also called on the presenter's threads. A `time` is std::chrono::steady_clock's, in
 * nanoseconds. */
#ifndef VERNIER_PRESENT_H
#define VERNIER_PRESENT_H

#include "vernier/pacing.h"
#include "vernier/vulkan.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vnr_vk_queue {
    VkQueue queue;
    uint32_t family_index;
} vnr_vk_queue;

/* One frame, real or generated, that was handed to the swapchain. */
typedef struct vnr_presented {
    uint64_t frame_number; /* of its real frame, or the next real one: calls of vnr_presenter_present, from 1 */
    uint64_t time;         /* when it was presented or, with present timing, when it is to appear */
    float moment;          /* 1 for a real frame */
    uint32_t reserved[3];
} vnr_presented;

typedef struct vnr_presenter_desc {
    /* Required. Every Vulkan function comes from its get_instance_proc_addr. VK_KHR_swapchain must be enabled. */
    const vnr_vk_device_desc* device;
    /* Required: `interpolation`, `ui`, `conventions` and `options.motion` count. Sizes come with the swapchain, and its
     * format decides conventions.color. */
    const vnr_context_desc* context;
    /* As for vnr_pacer_create, but a refresh_rate of 0 means what present timing reports, and 60 without that. */
    vnr_pacer_desc pacing;
    /* Required: the queue on which the game finishes its frames, with compute. It is used only during calls. */
    vnr_vk_queue game_queue;
    /* A queue of any family that can copy and present, used from the presenter's thread. With one to itself, presents
     * never wait behind the game's work. Null means game_queue, and then the lock is required. */
    vnr_vk_queue present_queue;
    void* user;
    /* Both or neither: called round every use of either queue, on any thread. The host holds the same lock while it
     * uses a queue that it shares with the presenter, and never while it calls the presenter. */
    void (*lock_queue)(void* user, VkQueue queue);
    void (*unlock_queue)(void* user, VkQueue queue);
    /* Hears of every present, on the presenter's thread. It must be brief, and call nothing of the presenter's. */
    void (*presented)(void* user, const vnr_presented* presented);
    uint32_t reserved[8];
} vnr_presenter_desc;

typedef struct vnr_presenter vnr_presenter;

VNR_API vnr_result vnr_presenter_create(const vnr_presenter_desc* desc, vnr_presenter** presenter);
/* Flushes first. Before the swapchain is destroyed. Takes null. */
VNR_API void vnr_presenter_destroy(vnr_presenter* presenter);

/* What the host enabled for a swapchain. */
typedef enum vnr_present_timing VNR_ENUM {
    VNR_PRESENT_TIMING_NONE = 0, /* the presenter's thread waits for each time, and presents then */
    VNR_PRESENT_TIMING_GOOGLE,   /* VK_GOOGLE_display_timing */
    /* VK_EXT_present_timing with presentAtAbsoluteTime, on a surface that has it, and a swapchain created with
     * VK_SWAPCHAIN_CREATE_PRESENT_TIMING_BIT_EXT */
    VNR_PRESENT_TIMING_EXT
} vnr_present_timing;

typedef struct vnr_presenter_swapchain {
    /* With VK_IMAGE_USAGE_TRANSFER_DST_BIT, and no image acquired. FIFO is the mode to use, and timing needs it. */
    VkSwapchainKHR swapchain;
    /* RGBA or BGRA of 8 bits, UNORM or sRGB; either of 10 bits; or RGBA of 16 bits, UNORM or SFLOAT. */
    VkFormat format;
    vnr_size size;
    vnr_size max_render_size; /* of depth and motion; zero means `size` */
    vnr_present_timing timing;
    uint32_t timing_stages; /* with VNR_PRESENT_TIMING_EXT: the surface's presentStageQueries */
    uint32_t reserved[8];
} vnr_presenter_swapchain;

/* Before the first frame, and for each new swapchain. Flushes, lets go of the last one, and makes images for this. To
 * replace a swapchain: flush, create the new one, call this, destroy the old one. Null only lets go, as a failure may.
 */
VNR_API vnr_result vnr_presenter_set_swapchain(vnr_presenter* presenter, const vnr_presenter_swapchain* swapchain);

/* Changes the pacing between any two frames: a multiplier of 1 turns generation off. Waits for nothing, but the first
 * use of a multiplier makes its images, and the first above 1 builds the pipelines. */
VNR_API vnr_result vnr_presenter_configure(vnr_presenter* presenter, const vnr_pacer_desc* pacing);

/* A frame that is about to be shown, for the host to draw on. */
typedef struct vnr_presenter_canvas {
    VkCommandBuffer command_buffer; /* for game_queue; outside any render pass */
    /* In VK_IMAGE_LAYOUT_GENERAL, and to be left so; barriers before and after are the presenter's. It can be a colour
     * attachment, sampled, and copied to and from. Both handles last until the next vnr_presenter_set_swapchain. */
    VkImage image;
    VkImageView view; /* in the swapchain's format */
    float moment;     /* 1 for the real frame */
    uint32_t reserved[3];
} vnr_presenter_canvas;

/* All images are read by work that the call submits to game_queue, and are free for whatever is submitted there next.
 */
typedef struct vnr_presenter_frame {
    /* As for interpolation, of which the sizes but display_size, the jitter, the matrices and `reset` count. Null shows
     * this frame with none generated before it, as for a menu. */
    const vnr_frame* frame;
    /* Finished frames. These two are copied, so they need VK_IMAGE_USAGE_TRANSFER_SRC_BIT and no view, and their offset
     * must be zero. One of another format or size than the swapchain's is blitted, which needs graphics on game_queue.
     */
    vnr_vk_image color;
    vnr_vk_image ui;            /* as the context's vnr_ui says; none means that this frame has no UI */
    vnr_vk_image depth, motion; /* as for vnr_vk_record, but their layouts must end as they began */
    /* Binary semaphores. Work that was submitted to game_queue itself needs none. */
    const VkSemaphore* wait_semaphores;
    uint32_t wait_semaphore_count;
    VkSemaphore signal_semaphore; /* may be null; signalled once the images have been read */
    /* May be null. Called during vnr_presenter_present for each generated frame, and last for the real one, to draw the
     * UI or film grain. What it draws is never interpolated. It must not throw. */
    void (*draw)(void* user, const vnr_presenter_canvas* canvas);
    void* draw_user;
    uint32_t reserved[8];
} vnr_presenter_frame;

/* In place of vkAcquireNextImageKHR and vkQueuePresentKHR, once the frame's work has been submitted. It waits while two
 * earlier frames are still to be shown.
 *
 * `swapchain_result`, which may be null, gets the worst that Vulkan has said since the swapchain was set. On
 * anything but VK_SUCCESS, replace the swapchain, and a lost surface too. Until then frames are accepted, and after an
 * error dropped; the call still returns VNR_OK.
 *
 * If only `frame`, `depth` or `motion` is at fault, the error is returned and the real frame is shown all the same.
 * After any other mistake of the host's, nothing has been submitted. */
VNR_API vnr_result vnr_presenter_present(vnr_presenter* presenter, const vnr_presenter_frame* frame,
                                         VkResult* swapchain_result);

/* For a shared queue: call it before the next frame's first submission. While frames are generated, it waits until the
 * GPU has finished the last one and its presents have gone ahead in the queue. Otherwise it returns at once. */
VNR_API void vnr_presenter_yield(vnr_presenter* presenter);

/* Waits until every frame has been presented and the presenter's work has finished. It then touches no queue and no
 * swapchain until the next call, so call this before vkDeviceWaitIdle, and before naming the swapchain to Vulkan. */
VNR_API vnr_result vnr_presenter_flush(vnr_presenter* presenter);

typedef struct vnr_presenter_status {
    vnr_pacer_status pacer;
    /* From a real frame's finish to its present, generation and late presents included. Smoothed. */
    float added_latency_milliseconds;
    float generation_milliseconds; /* of the latest frame that had any; it fades while none has */
    float refresh_rate;            /* that it paces for */
    VkResult swapchain_result;     /* as from vnr_presenter_present */
    uint64_t real_presents, generated_presents;
    uint64_t dropped_frames; /* real ones: the swapchain was out of date, or gave no image for half a second */
    uint64_t memory_bytes;   /* of its images and contexts */
    uint32_t reserved[8];
} vnr_presenter_status;

VNR_API vnr_result vnr_presenter_get_status(const vnr_presenter* presenter, vnr_presenter_status* status);

#ifdef __cplusplus
}
#endif

#endif
