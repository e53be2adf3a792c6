// The entry points of vernier/gles.h.
#include "backends/gles/context.hpp"
#include "core/entry_points.hpp"
#include "core/tap.hpp"

namespace vernier::gles {
namespace {

vnr_result create_device(const vnr_gl_device_desc& desc, vnr_device** device) {
    VNR_TRY(require(device, "device"));
    VNR_TRY(check_reserved(desc, "vnr_gl_device_desc"));
    VNR_TRY(check_callbacks(desc.callbacks));
    return create_and_init<Device>(desc.callbacks, *device, desc);
}

bool is_ours(const vnr_device* device) { return device != nullptr && device->backend == Device::kBackend; }

constexpr auto kCreateContext = create_context<Context, ContextSetup, Device, vnr_gl_context_desc>;

}  // namespace
}  // namespace vernier::gles

using namespace vernier;
using namespace vernier::gles;

vnr_result vnr_gl_device_create(const vnr_gl_device_desc* desc, vnr_device** device) {
    VNR_TRY(require(desc, "desc"));
    return report(desc->callbacks, create_device(*desc, device));
}

uint32_t vnr_gl_device_features(const vnr_device* device) {
    return is_ours(device) ? static_cast<const Device*>(device)->features() : 0;
}

void vnr_gl_device_abandon(vnr_device* device) {
    if (is_ours(device)) {
        static_cast<Device*>(device)->abandon();
    }
}

vnr_result vnr_gl_context_create(const vnr_device* device, const vnr_context_desc* desc,
                                 const vnr_gl_context_desc* gl_desc, vnr_context** context) {
    return kCreateContext(device, desc, gl_desc, Product::kPicture, context);
}

vnr_result vnr_gl_camera_motion_create(const vnr_device* device, const vnr_context_desc* desc,
                                       const vnr_gl_context_desc* gl_desc, vnr_context** context) {
    return kCreateContext(device, desc, gl_desc, Product::kMotion, context);
}

vnr_result vnr_gl_reactive_mask_create(const vnr_device* device, const vnr_context_desc* desc,
                                       const vnr_gl_context_desc* gl_desc, vnr_context** context) {
    return kCreateContext(device, desc, gl_desc, Product::kMask, context);
}

vnr_result vnr_gl_context_resize(vnr_context* context, const vnr_context_desc* desc,
                                 const vnr_gl_context_desc* gl_desc) {
    return with<Context>(context, "context", [&](Context& own) { return own.resize(desc, gl_desc); });
}

vnr_result vnr_gl_record(vnr_context* context, const vnr_frame* frame, const vnr_gl_frame* gl_frame) {
    return with<Context>(context, "context", [&](Context& own) {
        VNR_TRY(require(frame, "frame"));
        VNR_TRY(require(gl_frame, "gl_frame"));
        return own.tap != nullptr ? own.tap->record(*frame, gl_frame) : own.record(*frame, *gl_frame);
    });
}
