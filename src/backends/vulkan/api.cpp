// The entry points of vernier/vulkan.h.
#include "backends/vulkan/context.hpp"
#include "core/error.hpp"
#include "core/heap.hpp"
#include "core/registry.hpp"

namespace vernier::vulkan {
namespace {

// Creates an object and runs its init(); `handle` is written only on success.
template <typename Object, typename Handle, typename... Arguments>
vnr_result create_and_init(const vnr_callbacks& callbacks, Handle*& handle, const Arguments&... arguments) {
    auto* object = create_object<Object>(callbacks, arguments...);
    if (object == nullptr) {
        return VNR_ERROR_OUT_OF_MEMORY;
    }
    const vnr_result result = object->init();
    if (result == VNR_OK) {
        handle = object;
    } else {
        destroy_object(callbacks, object);
    }
    return result;
}

vnr_result create_device(const vnr_vk_device_desc& desc, vnr_device** device) {
    VNR_TRY(require(device, "device"));
    VNR_TRY(check_reserved(desc, "vnr_vk_device_desc"));
    VNR_TRY(check_callbacks(desc.callbacks));
    if (desc.get_instance_proc_addr == nullptr) {
        return require(nullptr, "get_instance_proc_addr");
    }
    VNR_TRY(require(desc.instance, "instance"));
    VNR_TRY(require(desc.physical_device, "physical_device"));
    VNR_TRY(require(desc.device, "vnr_vk_device_desc.device"));
    return create_and_init<Device>(desc.callbacks, *device, desc);
}

vnr_result create_context(const Device& device, const vnr_context_desc* desc, const vnr_vk_context_desc* vk_desc,
                          const Technique* technique, vnr_context** context) {
    VNR_TRY(require(context, "context"));
    ContextSetup setup;
    VNR_TRY(setup.init(device, desc, vk_desc, technique));
    return create_and_init<Context>(device.callbacks, *context, device, setup);
}

vnr_result create_helper(const Device& device, const vnr_context_desc* desc, const vnr_vk_context_desc* vk_desc,
                         Product product, vnr_context** context) {
    const Technique* helper = nullptr;
    VNR_TRY(find_helper(product, helper));
    return create_context(device, desc, vk_desc, helper, context);
}

vnr_result find_requirements(const Device& device, const vnr_context_desc* desc, const vnr_vk_context_desc* vk_desc,
                             vnr_vk_requirements* requirements) {
    VNR_TRY(require(requirements, "requirements"));
    ContextSetup setup;
    VNR_TRY(setup.init(device, desc, vk_desc, nullptr));
    return setup.requirements(device, *requirements);
}

vnr_result record_frame(Context& context, const vnr_frame* frame, const vnr_vk_frame* vk_frame) {
    VNR_TRY(require(frame, "frame"));
    VNR_TRY(require(vk_frame, "vk_frame"));
    return context.record(*frame, *vk_frame);
}

}  // namespace
}  // namespace vernier::vulkan

using namespace vernier;
using namespace vernier::vulkan;

vnr_result vnr_vk_device_create(const vnr_vk_device_desc* desc, vnr_device** device) {
    VNR_TRY(require(desc, "desc"));
    return report(desc->callbacks, create_device(*desc, device));
}

vnr_result vnr_vk_context_requirements(const vnr_device* device, const vnr_context_desc* desc,
                                       const vnr_vk_context_desc* vk_desc, vnr_vk_requirements* requirements) {
    VNR_TRY(require(device, "device"));
    return report(device->callbacks,
                  find_requirements(static_cast<const Device&>(*device), desc, vk_desc, requirements));
}

vnr_result vnr_vk_context_create(const vnr_device* device, const vnr_context_desc* desc,
                                 const vnr_vk_context_desc* vk_desc, vnr_context** context) {
    VNR_TRY(require(device, "device"));
    return report(device->callbacks,
                  create_context(static_cast<const Device&>(*device), desc, vk_desc, nullptr, context));
}

vnr_result vnr_vk_camera_motion_create(const vnr_device* device, const vnr_context_desc* desc,
                                       const vnr_vk_context_desc* vk_desc, vnr_context** context) {
    VNR_TRY(require(device, "device"));
    return report(device->callbacks,
                  create_helper(static_cast<const Device&>(*device), desc, vk_desc, Product::kMotion, context));
}

vnr_result vnr_vk_reactive_mask_create(const vnr_device* device, const vnr_context_desc* desc,
                                       const vnr_vk_context_desc* vk_desc, vnr_context** context) {
    VNR_TRY(require(device, "device"));
    return report(device->callbacks,
                  create_helper(static_cast<const Device&>(*device), desc, vk_desc, Product::kMask, context));
}

vnr_result vnr_vk_context_resize(vnr_context* context, const vnr_context_desc* desc,
                                 const vnr_vk_context_desc* vk_desc) {
    VNR_TRY(require(context, "context"));
    return report(context->callbacks, static_cast<Context*>(context)->resize(desc, vk_desc));
}

VkRenderPass vnr_vk_context_ui_render_pass(const vnr_context* context, uint32_t index) {
    return context == nullptr ? VK_NULL_HANDLE : static_cast<const Context*>(context)->ui_render_pass(index);
}

vnr_result vnr_vk_record(vnr_context* context, const vnr_frame* frame, const vnr_vk_frame* vk_frame) {
    VNR_TRY(require(context, "context"));
    return report(context->callbacks, record_frame(static_cast<Context&>(*context), frame, vk_frame));
}
