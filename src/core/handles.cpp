#include "core/handles.hpp"

#include "core/error.hpp"
#include "core/heap.hpp"
#include "core/registry.hpp"
#include "core/setup.hpp"
#include "core/tap.hpp"
#include "core/variants.hpp"

uint32_t vnr_version() { return VNR_VERSION; }

bool vnr_upscaler_supported(const vnr_upscaler* upscaler, const vnr_device* device, vnr_stage stage) {
    const vernier::Technique* technique = vernier::technique_of(upscaler);
    if (technique == nullptr || device == nullptr) {
        return false;
    }
    if (technique->info.compute_only && stage != VNR_STAGE_COMPUTE) {
        vernier::fail(VNR_ERROR_UNSUPPORTED, "%s runs only as compute.", technique->info.id);
        return false;
    }
    return device->supports(*technique, stage);
}

void vnr_context_destroy(vnr_context* context) {
    if (context != nullptr) {
        if (context->tap != nullptr) {
            context->tap->release();
        }
        vernier::destroy_object(context->callbacks, context);
    }
}

void vnr_device_destroy(vnr_device* device) {
    if (device != nullptr) {
        vernier::destroy_object(device->callbacks, device);
    }
}

vnr_result vnr_context_timings(const vnr_context* context, uint64_t frame_number, vnr_timings* timings) {
    VNR_TRY(vernier::require(context, "context"));
    VNR_TRY(vernier::report(context->callbacks, vernier::require(timings, "timings")));
    return vernier::report(context->callbacks, context->read_timings(frame_number, *timings));
}

vnr_result vnr_context_form(const vnr_context* context, vnr_form* form) {
    VNR_TRY(vernier::require(context, "context"));
    VNR_TRY(vernier::report(context->callbacks, vernier::require(form, "form")));
    const vernier::Variant* variant = context->last_variant();
    if (variant == nullptr) {
        return vernier::fail(VNR_ERROR_NOT_READY, "The context has recorded no frame yet.");
    }
    *form = vernier::form_of(*variant, context->core_setup().inference());
    return VNR_OK;
}

vnr_result vnr_context_memory(const vnr_context* context, vnr_memory* memory) {
    VNR_TRY(vernier::require(context, "context"));
    VNR_TRY(vernier::report(context->callbacks, vernier::require(memory, "memory")));
    *memory = context->memory();
    memory->total_bytes = memory->persistent_bytes + memory->scratch_bytes + memory->constant_bytes;
    return VNR_OK;
}
