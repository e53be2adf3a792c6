// What the C functions of every backend do alike.
#pragma once

#include "core/error.hpp"
#include "core/handles.hpp"
#include "core/heap.hpp"
#include "core/registry.hpp"

namespace vernier {

// Calls `work` with the backend's own object behind a handle, and logs its failure.
template <typename Object, typename Handle, typename Work>
vnr_result with(Handle* handle, const char* field, const Work& work) {
    VNR_TRY(require(handle, field));
    return report(handle->callbacks, handle->backend == Object::kBackend
                                         ? work(static_cast<Object&>(*handle))
                                         : fail(VNR_ERROR_VALUE, "%s was created for another graphics API.", field));
}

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

// A context of desc->upscaler for Product::kPicture, and otherwise of the helper that makes the product.
template <typename Context, typename ContextSetup, typename Device, typename BackendDesc>
vnr_result create_context(const vnr_device* handle, const vnr_context_desc* desc, const BackendDesc* backend_desc,
                          Product product, vnr_context** context) {
    return with<const Device>(handle, "device", [&](const Device& device) {
        VNR_TRY(require(context, "context"));
        const Technique* helper = nullptr;
        if (product != Product::kPicture) {
            VNR_TRY(find_helper(product, helper));
        }
        ContextSetup setup;
        VNR_TRY(setup.init(device, desc, backend_desc, helper));
        return create_and_init<Context>(device.callbacks, *context, device, setup);
    });
}

}  // namespace vernier
