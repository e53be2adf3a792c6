#include "backends/vulkan/functions.hpp"

#include "core/error.hpp"

namespace vernier::vulkan {
namespace {

template <typename Function>
void assign(Function& function, PFN_vkVoidFunction address, const char* name, const char*& missing) {
    function = reinterpret_cast<Function>(address);
    if (address == nullptr) {
        missing = name;
    }
}

}  // namespace

vnr_result Functions::load(const vnr_vk_device_desc& desc) {
    const char* missing = nullptr;
#define VNR_FROM_INSTANCE(name) assign(name, desc.get_instance_proc_addr(desc.instance, #name), #name, missing);
#define VNR_FROM_DEVICE(name) assign(name, vkGetDeviceProcAddr(desc.device, #name), #name, missing);
    VNR_VK_INSTANCE_FUNCTIONS(VNR_FROM_INSTANCE)
    if (desc.debug_utils) {
        VNR_VK_DEBUG_FUNCTIONS(VNR_FROM_INSTANCE)
    }
    if (desc.cooperative_matrix || desc.integer_dot_product) {
        VNR_VK_NETWORK_FUNCTIONS(VNR_FROM_INSTANCE)
    }
    if (desc.cooperative_matrix) {
        VNR_VK_MATRIX_FUNCTIONS(VNR_FROM_INSTANCE)
    }
    if (missing == nullptr) {
        VNR_VK_DEVICE_FUNCTIONS(VNR_FROM_DEVICE)
        // No query gives an instance's version, but drivers may withhold the functions of later ones.
        if (vkTrimCommandPool == nullptr) {
            return fail(VNR_ERROR_UNSUPPORTED,
                        "device has only Vulkan 1.0. Vernier needs 1.1, of the GPU and in the instance's "
                        "VkApplicationInfo.apiVersion.");
        }
    }
#undef VNR_FROM_INSTANCE
#undef VNR_FROM_DEVICE
    return missing == nullptr ? VNR_OK : fail(VNR_ERROR_UNSUPPORTED, "get_instance_proc_addr gives no %s.", missing);
}

vnr_result check_call(VkResult result, const char* action) {
    if (result == VK_SUCCESS) {
        return VNR_OK;
    }
    const bool no_memory = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return fail(no_memory ? VNR_ERROR_OUT_OF_MEMORY : VNR_ERROR_GRAPHICS_API, "Vulkan failed to %s (VkResult %d).",
                action, result);
}

}  // namespace vernier::vulkan
