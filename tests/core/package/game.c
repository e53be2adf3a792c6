/* Links the whole library from C, with no Vulkan loader, and compiles an output hook. */
#include <string.h>
#include <vernier/pass_list.h>
#include <vernier/vulkan.h>

#include "game_hook.h"

static bool lacks_what_was_left_out(void) {
#ifdef GAME_IS_PARTIAL
    const vnr_context_desc desc = {.display_size = {1920, 1080}};
    const vnr_list_desc helper = {.product = VNR_PRODUCT_CAMERA_MOTION};
    vnr_context* context = NULL;
    return vnr_upscaler_count() == 2 && vnr_upscaler_find("quality") == NULL &&
           vnr_list_context_create(&desc, &helper, &context) == VNR_ERROR_UNSUPPORTED &&
           strstr(vnr_error_message(), "without camera_motion") != NULL;
#else
    return true;
#endif
}

int main(void) {
    /* Without quality the default is spatial, which can sharpen, and not bilinear, which comes first and cannot. */
    const vnr_context_desc desc = {.display_size = {1920, 1080}, .options = {.sharpen = true}};
    vnr_context* context = NULL;
    const bool lists_passes = vnr_list_context_create(&desc, NULL, &context) == VNR_OK;
    vnr_context_destroy(context);
    const bool has_backend = vnr_vk_device_create(NULL, NULL) == VNR_ERROR_NULL;
    const bool has_hook = game_hook[game_hook_count - 1].words[0] == 0x07230203; /* SPIR-V's first word */
    return vnr_version() == VNR_VERSION && lists_passes && has_backend && has_hook && lacks_what_was_left_out() ? 0 : 1;
}
