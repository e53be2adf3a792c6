/* Other makers' upscalers behind Vernier's contract, on Vulkan. These functions are in the library vernier::vendor.
 * docs/vendors.md is the guide. Paths are UTF-8.
 *
 * Such an upscaler's contexts are made, recorded and destroyed as any others. But Vernier cannot keep its promises for
 * the maker's code: that may allocate on any frame, and if it fails, vnr_vk_record has recorded commands. The images
 * are then in their `after` states, the output holds anything, and the next frame is a reset. */
#ifndef VERNIER_VENDOR_H
#define VERNIER_VENDOR_H

#include "vernier/vulkan.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum vnr_vendor VNR_ENUM {
    VNR_VENDOR_FFX = 0, /* any library with AMD's FidelityFX API for Vulkan */
    VNR_VENDOR_DLSS,
    VNR_VENDOR_XESS
} vnr_vendor;

typedef struct vnr_vendor_desc {
    vnr_vendor vendor;
    /* The library, or for DLSS its folder. A relative path starts at the program's folder, never the working one. Null
     * means the maker's name for it, beside the program. */
    const char* path;
    const char* id; /* null means "vendor.ffx", "vendor.dlss" or "vendor.xess" */
    /* FidelityFX: one of the library's versions, by its name or a part that no other has. Null means its first. */
    const char* version;
    /* FidelityFX: a context with this upscaler and `interpolation` uses the library's frame generation, not Vernier's
     */
    bool generates_frames;
    const char* project_id; /* DLSS: the game's GUID; null means Vernier's */
    uint32_t reserved[8];
} vnr_vendor_desc;

/* Loads a library and adds its upscaler to vnr_upscaler_at, both for the rest of the process. VNR_ERROR_UNSUPPORTED if
 * the library is missing or too old, or this build has no adapter for it. It counts towards VNR_MAX_CUSTOM_UPSCALERS.
 */
VNR_API vnr_result vnr_vendor_load(const vnr_vendor_desc* desc, const vnr_upscaler** upscaler);

/* The versions that the upscaler's library offers. Null past the last; only Vernier's own have none. */
VNR_API const char* vnr_vendor_version_at(const vnr_upscaler* upscaler, uint32_t index);

/* These add what an upscaler needs to the create info, just before vkCreateInstance and vkCreateDevice. They may set
 * features in the structs of its chain, and point it to memory that lasts for ever. If the system lacks something,
 * the result is VNR_ERROR_UNSUPPORTED and the info serves as before. Of Vernier's own upscalers only a network has
 * wishes: it gets those features for its faster forms that the device offers. */
VNR_API vnr_result vnr_vendor_amend_instance(const vnr_upscaler* upscaler,
                                             PFN_vkGetInstanceProcAddr get_instance_proc_addr,
                                             VkInstanceCreateInfo* info);
VNR_API vnr_result vnr_vendor_amend_device(const vnr_upscaler* upscaler,
                                           PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
                                           VkPhysicalDevice physical_device, VkDeviceCreateInfo* info);

/* Sets the flags of `desc` that say which extensions' features are enabled, from the chain of `info`. */
VNR_API vnr_result vnr_vendor_read_features(const VkDeviceCreateInfo* info, vnr_vk_device_desc* desc);

/* As vnr_upscaler_resolution, but a maker's library gives the sizes, for its mode of that name. `min` and `max` are
 * what that mode allows. Takes any upscaler. */
VNR_API vnr_result vnr_vendor_resolution(const vnr_upscaler* upscaler, const vnr_device* device, vnr_size display_size,
                                         vnr_mode mode, vnr_resolution* resolution);

/* As vnr_vk_context_create, for the first that works of some ids between commas, such as "dlss,neural,quality". The
 * device's log hears why each before it did not. desc->upscaler is ignored, and `upscaler` may be null. */
VNR_API vnr_result vnr_vendor_create_first(const vnr_device* device, const char* ids, const vnr_context_desc* desc,
                                           const vnr_vk_context_desc* vk_desc, const vnr_upscaler** upscaler,
                                           vnr_context** context);

#ifdef __cplusplus
}
#endif

#endif
