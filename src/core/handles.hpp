// What each backend's device and context offer to the calls in vernier.h.
#pragma once

#include "core/technique.hpp"
#include "core/warnings.hpp"
#include "vernier/vernier.h"

namespace vernier {
class Setup;
class Tap;
enum class Backend : uint8_t { kVulkan, kGles, kPassList };
}  // namespace vernier

struct vnr_device {
    vnr_device(vernier::Backend made_by, const vnr_callbacks& host_callbacks)
        : backend(made_by), callbacks(host_callbacks) {}
    vnr_device(const vnr_device&) = delete;
    vnr_device& operator=(const vnr_device&) = delete;
    virtual ~vnr_device() = default;

    [[nodiscard]] virtual bool supports(const vernier::Technique& technique, vnr_stage stage) const = 0;

    const vernier::Backend backend;
    const vnr_callbacks callbacks;
};

struct vnr_context {
    vnr_context(vernier::Backend made_by, const vnr_callbacks& host_callbacks)
        : backend(made_by), callbacks(host_callbacks) {}
    explicit vnr_context(const vnr_device& device) : vnr_context(device.backend, device.callbacks) {}
    vnr_context(const vnr_context&) = delete;
    vnr_context& operator=(const vnr_context&) = delete;
    virtual ~vnr_context() = default;

    virtual vnr_result read_timings(uint64_t frame_number, vnr_timings& timings) const = 0;
    // Null before the first frame.
    [[nodiscard]] virtual const vernier::Variant* last_variant() const = 0;
    [[nodiscard]] virtual vnr_memory memory() const = 0;
    [[nodiscard]] virtual const vernier::Setup& core_setup() const = 0;

    const vernier::Backend backend;
    const vnr_callbacks callbacks;
    vernier::Warnings warnings{callbacks};
    vernier::Tap* tap = nullptr;
};
