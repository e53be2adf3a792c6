/* Vernier on Vulkan 1.1, with no optional feature or extension. The rules at the top of vernier.h apply here too. */
#ifndef VERNIER_VULKAN_H
#define VERNIER_VULKAN_H

#include <vulkan/vulkan_core.h>

#include "vernier/vernier.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The device ---- */

/* The handles and vk_allocator must outlive the vnr_device. */
typedef struct vnr_vk_device_desc {
    PFN_vkGetInstanceProcAddr get_instance_proc_addr; /* these four are required */
    VkInstance instance;                              /* created with an apiVersion of 1.1 or later */
    VkPhysicalDevice physical_device;
    VkDevice device;
    /* What the host enabled; null means nothing. With shaderStorageImageWriteWithoutFormat, compute can write outputs
     * that have no GLSL format, such as B8G8R8A8_UNORM; VNR_ALPHA_UNTOUCHED then needs
     * shaderStorageImageReadWithoutFormat too. */
    const VkPhysicalDeviceFeatures* enabled_features;
    VkPipelineCache pipeline_cache;            /* used by any thread that creates a context */
    const VkAllocationCallbacks* vk_allocator; /* passed on to Vulkan */
    vnr_callbacks callbacks;
    bool debug_utils;    /* VK_EXT_debug_utils is enabled: label the passes and name the images */
    bool shader_float16; /* shaderFloat16 is enabled, for VNR_PRECISION_FP16; no 16-bit storage feature is needed */
    /* cooperativeMatrix (VK_KHR_cooperative_matrix), vulkanMemoryModel and computeFullSubgroups are all enabled, for
     * VNR_INFERENCE_MATRICES. Needs shader_float16. */
    bool cooperative_matrix;
    /* shaderIntegerDotProduct is enabled, for VNR_INFERENCE_INT8; shaderInt8 is not needed. Needs shader_float16. */
    bool integer_dot_product;
    uint32_t reserved[8];
} vnr_vk_device_desc;

VNR_API vnr_result vnr_vk_device_create(const vnr_vk_device_desc* desc, vnr_device** device);

/* ---- Contexts ---- */

/* Part of an allocation of the host's. With a null `memory`, Vernier allocates. */
typedef struct vnr_vk_memory {
    VkDeviceMemory memory;
    VkDeviceSize offset, size;
    uint32_t type_index;
} vnr_vk_memory;

#define VNR_VK_HOOK_SET 1
#define VNR_VK_MAX_HOOK_CONSTANT_BYTES 128

/* The host's own GLSL function at the end of the last pass: see docs/output-hook.md. */
typedef struct vnr_vk_output_hook {
    /* Our passes, compiled with that function. In any order; the context takes those that it needs. They are read
     * while a context is created, and again whenever it is resized. None means no hook. */
    const vnr_spirv* modules;
    uint32_t module_count;
    uint32_t constant_bytes;          /* of the hook's push constants, a multiple of 4 */
    VkDescriptorSetLayout set_layout; /* of the hook's set VNR_VK_HOOK_SET, or null; it must outlive the context */
} vnr_vk_output_hook;

typedef struct vnr_vk_context_desc {
    /* Of the output's view; 0 means R16G16B16A16_SFLOAT. Fragment takes the usual floating-point, UNORM and sRGB
     * picture formats. Compute takes R16G16B16A16_SFLOAT, R32G32B32A32_SFLOAT, R8G8B8A8_UNORM, R16G16B16A16_UNORM,
     * A2B10G10R10_UNORM_PACK32 and B10G11R11_UFLOAT_PACK32, where the device can store to them. */
    VkFormat output_format;
    uint32_t queue_family_index; /* of the command buffers; compute needs no graphics queue */
    bool ui_subpass;             /* fragment only: the last render pass gets a subpass for vnr_vk_frame.draw_ui */
    vnr_vk_memory persistent_memory;
    /* Anything else may use this memory outside the commands of one vnr_vk_record, on the same queue, other contexts
     * included. Vernier's first use waits for all earlier commands; later users wait for Vernier as for any alias. */
    vnr_vk_memory scratch_memory;
    vnr_vk_output_hook output_hook;
    /* The swapchain's preTransform: 0, the identity or a rotation. Inputs, matrices and display_size stay upright, and
     * the last pass turns the picture. The output's size and offset, max_output_offset, the hook's `pixel` and the UI
     * count the image as it is stored. A rotation needs an upscaler with can_rotate. */
    VkSurfaceTransformFlagBitsKHR pre_transform;
    uint32_t reserved[7];
} vnr_vk_context_desc;

/* An image's layout, and the work that uses it. stages 0 means any work at all: always right, but on a tiled GPU the
 * true stages let more overlap. */
typedef struct vnr_vk_state {
    VkImageLayout layout;
    VkPipelineStageFlags stages;
    VkAccessFlags access;
} vnr_vk_state;

typedef struct vnr_vk_image_use {
    VkImageUsageFlags usage; /* to create the image with; 0 if the context never touches it */
    vnr_vk_state state;      /* while Vernier uses it; an input that comes in this state needs no barrier */
} vnr_vk_image_use;

typedef struct vnr_vk_requirements {
    vnr_vk_image_use color, depth, motion, reactive, exposure, output; /* usage covers other_options too */
    VkMemoryRequirements persistent_memory, scratch_memory; /* place as optimal-tiling images; size may be 0 */
    uint32_t reserved[16];
} vnr_vk_requirements;

/* In these calls a null `vk_desc` means a zeroed one. */

/* What a context would need, for a render graph to plan with. Compiles nothing and takes no device memory. */
VNR_API vnr_result vnr_vk_context_requirements(const vnr_device* device, const vnr_context_desc* desc,
                                               const vnr_vk_context_desc* vk_desc, vnr_vk_requirements* requirements);

/* Builds every pipeline and takes all the memory that the context will use. */
VNR_API vnr_result vnr_vk_context_create(const vnr_device* device, const vnr_context_desc* desc,
                                         const vnr_vk_context_desc* vk_desc, vnr_context** context);

/* A context that does not upscale: from `depth` and the matrices it writes the camera's motion to `output`, an
 * R16G16_SFLOAT image, in desc->conventions. Draw moving objects over it, and it serves as VNR_MOTION_IMAGE or for
 * motion blur. The output needs COLOR_ATTACHMENT usage for the fragment stage, STORAGE for compute. desc->upscaler,
 * vk_desc->output_format, pre_transform and all options but the stage are ignored. */
VNR_API vnr_result vnr_vk_camera_motion_create(const vnr_device* device, const vnr_context_desc* desc,
                                               const vnr_vk_context_desc* vk_desc, vnr_context** context);

/* A context that does not upscale: from `color` and `opaque_color` it writes a reactive mask to `output`, at render
 * size. Without `opaque_color` the mask is zero. vk_desc->output_format may be R8_UNORM (the default), R16_SFLOAT or
 * R32_SFLOAT, with usage as for camera motion. Frames need only their sizes and, for HDR, the exposure, where 0
 * means 1. desc->upscaler, pre_transform and all options but the stage and exposure_image are ignored. */
VNR_API vnr_result vnr_vk_reactive_mask_create(const vnr_device* device, const vnr_context_desc* desc,
                                               const vnr_vk_context_desc* vk_desc, vnr_context** context);

/* Takes new sizes, max_output_offset, pre_transform and memory; all else in the descriptors must be as it was. Drops
 * the history. Keeps the UI render passes and the pipelines, and adds those of a new rotation and of forms that only
 * the new sizes reach. Only when the context could be destroyed: no frame is in flight. */
VNR_API vnr_result vnr_vk_context_resize(vnr_context* context, const vnr_context_desc* desc,
                                         const vnr_vk_context_desc* vk_desc);

/* Build UI pipelines for subpass VNR_VK_UI_SUBPASS of these render passes, whose one attachment there is the output.
 * The context owns them. Forms with different targets need different ones, so count `index` up from 0 until the result
 * is null. There is none without ui_subpass. */
VNR_API VkRenderPass vnr_vk_context_ui_render_pass(const vnr_context* context, uint32_t index);
#define VNR_VK_UI_SUBPASS 1

/* ---- Frames ---- */

/* One of the host's images, single-sampled. It and its view must live until the frame is complete, and no longer:
 * nothing is remembered by handle. */
typedef struct vnr_vk_image {
    VkImage image;
    VkImageView view;  /* 2D, of one level and layer; of a depth-stencil image, the depth aspect alone */
    VkFormat format;   /* of the view */
    vnr_size size;     /* of the whole level */
    vnr_offset offset; /* of the rectangle in use; what lies outside it has no effect and is never written */
    uint32_t mip_level, array_layer;
    /* Its last use. Only the output may be in VK_IMAGE_LAYOUT_UNDEFINED, which discards the whole image. Inputs in
     * GENERAL or DEPTH_STENCIL_READ_ONLY_OPTIMAL are read as they are. Stencil changes layout with depth, unless
     * `before` or `after` names a layout of depth alone. */
    vnr_vk_state before;
    vnr_vk_state after; /* its next use; layout 0 means before.layout */
} vnr_vk_image;

/* Rectangles have the render size, unless noted. An upscaler ignores inputs that it has no use for. */
typedef struct vnr_vk_frame {
    VkCommandBuffer command_buffer; /* recording, and outside any render pass; primary for the fragment stage */
    vnr_vk_image color;             /* a format that the device can filter */
    vnr_vk_image depth;             /* D16, D24, D32, with or without stencil, R32_SFLOAT or R16_UNORM */
    vnr_vk_image motion;            /* a signed format, if options.motion is not VNR_MOTION_CAMERA */
    vnr_vk_image reactive;          /* if options.reactive_mask */
    vnr_vk_image exposure;          /* if options.exposure_image: 1x1, in red, at offset 0 */
    vnr_vk_image opaque_color;      /* for a reactive mask context: `color` before transparent drawing */
    /* Display size. With an upscaler that works_in_place it may be the colour image, if the options say
     * VNR_OUTPUT_OFF_SCREEN or the render size is the context's display size. Give both the same states. */
    vnr_vk_image output;
    /* Needs ui_subpass. Called inside the last render pass, to draw over the output rectangle with the host's own
     * pipelines for that vnr_vk_context_ui_render_pass, viewport and scissor. What it draws never enters the history.
     * It must not throw. */
    void (*draw_ui)(void* user, VkCommandBuffer command_buffer, uint32_t render_pass_index);
    void* draw_ui_user;
    const void* hook_constants; /* output_hook.constant_bytes of them, copied during the call */
    VkDescriptorSet hook_set;   /* if output_hook has a set_layout; the host synchronises what it refers to */
    /* With interpolation. These and `color` have the display size, and none of them may be the output. */
    vnr_vk_image previous_color;  /* what `color` was for the frame before; needed unless this frame is a reset */
    vnr_vk_image ui, previous_ui; /* as the context's vnr_ui says; previous_ui goes with previous_color */
    uint32_t reserved[10];
} vnr_vk_frame;

/* Records one frame, barriers included. It changes the bound pipeline, descriptor sets, push constants, viewport and
 * scissor. Submit a context's frames once each, in the order recorded, to one queue. If one is dropped, set `reset` on
 * the next. The fragment stage creates one VkFramebuffer per frame, for which the driver may allocate. */
VNR_API vnr_result vnr_vk_record(vnr_context* context, const vnr_frame* frame, const vnr_vk_frame* vk_frame);

#ifdef __cplusplus
}
#endif

#endif
