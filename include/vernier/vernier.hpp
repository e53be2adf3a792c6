// Ownership and errors for C++ hosts, over the C API of any backend:
//
//     vernier::UniqueContext context;
//     vernier::check(vnr_vk_context_create(device.get(), &desc, &vk_desc, vernier::out(context)));
#ifndef VERNIER_VERNIER_HPP
#define VERNIER_VERNIER_HPP

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "vernier/auto.h"
#include "vernier/dynamic_resolution.h"
#include "vernier/pacing.h"
#include "vernier/vernier.h"

namespace vernier {

struct Destroy {
    void operator()(vnr_device* device) const noexcept { vnr_device_destroy(device); }
    void operator()(vnr_context* context) const noexcept { vnr_context_destroy(context); }
    void operator()(vnr_controller* controller) const noexcept { vnr_controller_destroy(controller); }
    void operator()(vnr_auto* chooser) const noexcept { vnr_auto_destroy(chooser); }
    void operator()(vnr_pacer* pacer) const noexcept { vnr_pacer_destroy(pacer); }
};

// Declare a device before its contexts, so that it outlives them.
using UniqueDevice = std::unique_ptr<vnr_device, Destroy>;
using UniqueContext = std::unique_ptr<vnr_context, Destroy>;
using UniqueController = std::unique_ptr<vnr_controller, Destroy>;
using UniqueAuto = std::unique_ptr<vnr_auto, Destroy>;
using UniquePacer = std::unique_ptr<vnr_pacer, Destroy>;

// Hands a newly created handle to its owner at the end of the statement. If the call failed, the owner keeps what it
// had.
template <typename Handle>
class OutHandle {
public:
    explicit OutHandle(std::unique_ptr<Handle, Destroy>& owner) noexcept : owner_(owner) {}
    OutHandle(const OutHandle&) = delete;
    OutHandle& operator=(const OutHandle&) = delete;
    ~OutHandle() {
        if (handle_ != nullptr) {
            owner_.reset(handle_);
        }
    }
    operator Handle**() noexcept { return &handle_; }

private:
    std::unique_ptr<Handle, Destroy>& owner_;
    Handle* handle_ = nullptr;
};

template <typename Handle>
OutHandle<Handle> out(std::unique_ptr<Handle, Destroy>& owner) noexcept {
    return OutHandle<Handle>(owner);
}

inline std::vector<const vnr_upscaler*> upscalers() {
    std::vector<const vnr_upscaler*> all(vnr_upscaler_count());
    for (uint32_t index = 0; index < all.size(); ++index) {
        all[index] = vnr_upscaler_at(index);
    }
    return all;
}

inline std::vector<vnr_auto_candidate> candidates(const vnr_auto* chooser) {
    std::vector<vnr_auto_candidate> all;
    vnr_auto_candidate next = {};
    while (vnr_auto_candidate_at(chooser, static_cast<uint32_t>(all.size()), &next)) {
        all.push_back(next);
    }
    return all;
}

// For vnr_auto_load in a later run. Empty if nothing has been measured.
inline std::string saved_text(const vnr_auto* chooser) {
    char text[VNR_AUTO_SAVED_BYTES] = "";
    return vnr_auto_save(chooser, text) == VNR_OK ? text : "";
}

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
class Error : public std::runtime_error {
public:
    explicit Error(vnr_result result) : std::runtime_error(vnr_error_message()), result_(result) {}
    [[nodiscard]] vnr_result result() const noexcept { return result_; }

private:
    vnr_result result_;
};

// For hosts that prefer exceptions. The library itself never throws.
inline void check(vnr_result result) {
    if (result != VNR_OK) {
        throw Error(result);
    }
}
#endif

}  // namespace vernier

#endif
