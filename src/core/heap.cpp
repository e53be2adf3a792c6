#include "core/heap.hpp"

namespace vernier {

vnr_result check_callbacks(const vnr_callbacks& callbacks) {
    if ((callbacks.allocate == nullptr) != (callbacks.deallocate == nullptr)) {
        return fail(VNR_ERROR_NULL, "callbacks.allocate and callbacks.deallocate must be given together.");
    }
    return VNR_OK;
}

void* allocate(const vnr_callbacks& callbacks, size_t bytes) {
    void* memory = callbacks.allocate != nullptr ? callbacks.allocate(callbacks.user, bytes, kHeapAlignment) :
                                                 operator new (bytes, std::align_val_t{kHeapAlignment}, std::nothrow);
    if (memory == nullptr) {
        fail(VNR_ERROR_OUT_OF_MEMORY, "The allocator had no room for %zu bytes.", bytes);
    }
    return memory;
}

void deallocate(const vnr_callbacks& callbacks, void* memory) {
    if (callbacks.deallocate != nullptr) {
        callbacks.deallocate(callbacks.user, memory);
    } else {
        operator delete (memory, std::align_val_t{kHeapAlignment});
    }
}

}  // namespace vernier
