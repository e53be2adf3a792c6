/* Links the whole library from C, with no Vulkan loader, and compiles an output hook. */
#include <vernier/pass_list.h>
#include <vernier/vulkan.h>

#include "game_hook.h"

int main(void) {
    const vnr_context_desc desc = {.display_size = {1920, 1080}};
    vnr_context* context = NULL;
    const bool lists_passes = vnr_list_context_create(&desc, NULL, &context) == VNR_OK;
    vnr_context_destroy(context);
    const bool has_backend = vnr_vk_device_create(NULL, NULL) == VNR_ERROR_NULL;
    const bool has_hook = game_hook[game_hook_count - 1].words[0] == 0x07230203; /* SPIR-V's first word */
    return vnr_version() == VNR_VERSION && lists_passes && has_backend && has_hook ? 0 : 1;
}
