/* Links the whole library from C, with no Vulkan loader. */
#include <vernier/vulkan.h>

int main(void) {
    const vnr_context_desc desc = {.display_size = {1920, 1080}};
    vnr_pass_list list;
    const bool lists_passes = vnr_list_passes(&desc, NULL, &list) == VNR_OK && list.pass_count > 0;
    const bool has_backend = vnr_vk_device_create(NULL, NULL) == VNR_ERROR_NULL;
    return vnr_version() == VNR_VERSION && lists_passes && has_backend ? 0 : 1;
}
