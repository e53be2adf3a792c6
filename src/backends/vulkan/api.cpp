// The entry points of vernier/vulkan.h.
#include "backends/vulkan/context.hpp"
#include "core/entry_points.hpp"
#include "core/tap.hpp"

namespace vernier::vulkan {
namespace {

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

constexpr auto kCreateContext = create_context<Context, ContextSetup, Device, vnr_vk_context_desc>;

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
    return with<const Device>(device, "device", [&](const Device& own) {
        VNR_TRY(require(requirements, "requirements"));
        ContextSetup setup;
        VNR_TRY(setup.init(own, desc, vk_desc, nullptr));
        return setup.requirements(own, *requirements);
    });
}

vnr_result vnr_vk_context_create(const vnr_device* device, const vnr_context_desc* desc,
                                 const vnr_vk_context_desc* vk_desc, vnr_context** context) {
    return kCreateContext(device, desc, vk_desc, Product::kPicture, context);
}

vnr_result vnr_vk_camera_motion_create(const vnr_device* device, const vnr_context_desc* desc,
                                       const vnr_vk_context_desc* vk_desc, vnr_context** context) {
    return kCreateContext(device, desc, vk_desc, Product::kMotion, context);
}

vnr_result vnr_vk_reactive_mask_create(const vnr_device* device, const vnr_context_desc* desc,
                                       const vnr_vk_context_desc* vk_desc, vnr_context** context) {
    return kCreateContext(device, desc, vk_desc, Product::kMask, context);
}

vnr_result vnr_vk_context_resize(vnr_context* context, const vnr_context_desc* desc,
                                 const vnr_vk_context_desc* vk_desc) {
    return with<Context>(context, "context", [&](Context& own) { return own.resize(desc, vk_desc); });
}

VkRenderPass vnr_vk_context_ui_render_pass(const vnr_context* context, uint32_t index) {
    return context == nullptr || context->backend != Context::kBackend
               ? VK_NULL_HANDLE
               : static_cast<const Context*>(context)->ui_render_pass(index);
}

vnr_result vnr_vk_record(vnr_context* context, const vnr_frame* frame, const vnr_vk_frame* vk_frame) {
    return with<Context>(context, "context", [&](Context& own) {
        VNR_TRY(require(frame, "frame"));
        VNR_TRY(require(vk_frame, "vk_frame"));
        return own.tap != nullptr ? own.tap->record(*frame, vk_frame) : own.record(*frame, *vk_frame);
    });
}
