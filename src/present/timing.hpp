// The clock, and the extensions that let a present name its time.
#pragma once

#include <memory>

#include "present/gpu.hpp"

namespace vernier::present {

uint64_t now();  // nanoseconds
void sleep_until(uint64_t time);

// What the driver says of the display. Zero or empty is unknown.
struct Refreshes {
    uint64_t duration = 0;
    std::optional<bool> variable;
    uint64_t time = 0;  // of a recent one
};

class Timing {
public:
    // Null for VNR_PRESENT_TIMING_NONE.
    static std::unique_ptr<Timing> make(const Gpu& gpu, const vnr_presenter_swapchain& swapchain);
    virtual ~Timing() = default;

    // Takes in the reports of past presents. Some drivers say nothing before the first.
    virtual Refreshes read() = 0;
    // Whether target() has an effect, as of the last read().
    [[nodiscard]] virtual bool is_ready() const = 0;
    // For the pNext of one present, which is not to appear before `time`.
    virtual const void* target(uint64_t time) = 0;
};

}  // namespace vernier::present
