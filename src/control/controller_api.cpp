// The C functions of dynamic_resolution.h.
#include <cinttypes>

#include "control/controller.hpp"
#include "control/controller_options.hpp"
#include "core/error.hpp"
#include "core/heap.hpp"

struct vnr_controller {
    vnr_callbacks callbacks{};
    vernier::control::Controller logic;
};

namespace {

using namespace vernier;

vnr_result create(const vnr_controller_desc* desc, const vnr_callbacks& callbacks, vnr_controller** controller) {
    vnr_controller_desc options{};
    VNR_TRY(check_callbacks(callbacks));
    VNR_TRY(control::read_options(desc, options));
    VNR_TRY(require(controller, "controller"));
    auto* created = create_object<vnr_controller>(callbacks);
    if (created == nullptr) {
        return VNR_ERROR_OUT_OF_MEMORY;
    }
    created->callbacks = callbacks;
    created->logic.configure(options);
    *controller = created;
    return VNR_OK;
}

vnr_result check_frame_number(uint64_t frame_number, uint64_t newest) {
    if (frame_number == 0 || frame_number < newest) {
        return fail(VNR_ERROR_VALUE, "frame_number is %" PRIu64 "; it must be at least %" PRIu64 ".", frame_number,
                    std::max<uint64_t>(newest, 1));
    }
    return VNR_OK;
}

}  // namespace

vnr_result vnr_controller_create(const vnr_controller_desc* desc, const vnr_callbacks* callbacks,
                                 vnr_controller** controller) {
    const vnr_callbacks lent = callbacks != nullptr ? *callbacks : vnr_callbacks{};
    return report(lent, create(desc, lent, controller));
}

void vnr_controller_destroy(vnr_controller* controller) {
    if (controller != nullptr) {
        destroy_object(controller->callbacks, controller);
    }
}

vnr_result vnr_controller_configure(vnr_controller* controller, const vnr_controller_desc* desc) {
    VNR_TRY(require(controller, "controller"));
    vnr_controller_desc options{};
    VNR_TRY(report(controller->callbacks, control::read_options(desc, options)));
    controller->logic.configure(options);
    return VNR_OK;
}

vnr_result vnr_controller_render_size(vnr_controller* controller, uint64_t frame_number, vnr_size* render_size) {
    VNR_TRY(require(controller, "controller"));
    VNR_TRY(report(controller->callbacks, require(render_size, "render_size")));
    VNR_TRY(report(controller->callbacks, check_frame_number(frame_number, controller->logic.newest_frame())));
    *render_size = controller->logic.render_size(frame_number);
    return VNR_OK;
}

vnr_result vnr_controller_report(vnr_controller* controller, uint64_t frame_number, float gpu_milliseconds,
                                 float cpu_milliseconds) {
    VNR_TRY(require(controller, "controller"));
    controller->logic.report(frame_number, gpu_milliseconds, cpu_milliseconds);
    return VNR_OK;
}

vnr_result vnr_controller_thermal_headroom(vnr_controller* controller, float headroom) {
    VNR_TRY(require(controller, "controller"));
    controller->logic.set_thermal_headroom(headroom);
    return VNR_OK;
}

vnr_result vnr_controller_get_status(const vnr_controller* controller, vnr_controller_status* status) {
    VNR_TRY(require(controller, "controller"));
    VNR_TRY(report(controller->callbacks, require(status, "status")));
    *status = controller->logic.status();
    return VNR_OK;
}
