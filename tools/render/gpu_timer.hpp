// Times the parts of one frame on the GPU. Keep one for each frame in flight.
#pragma once

#include <string_view>
#include <vector>

#include "gpu/device.hpp"

namespace vernier::tools::render {

struct TimedPart {
    std::string_view name;
    float milliseconds = 0;
};

float total_milliseconds(const std::vector<TimedPart>& parts);

class GpuTimer {
public:
    // Throws if the graphics queue has no timestamps.
    explicit GpuTimer(const gpu::Device& device);
    ~GpuTimer();
    GpuTimer(const GpuTimer&) = delete;
    GpuTimer& operator=(const GpuTimer&) = delete;

    // Both go outside render passes. `name` is for the work since the last of these calls, and must outlive the timer.
    void start(VkCommandBuffer commands);
    void end_part(VkCommandBuffer commands, std::string_view name);

    // Once the GPU has finished those commands.
    [[nodiscard]] std::vector<TimedPart> read() const;

private:
    const gpu::Device& device_;
    uint64_t valid_bits_ = 0;
    VkQueryPool pool_ = VK_NULL_HANDLE;
    std::vector<std::string_view> names_;
};

}  // namespace vernier::tools::render
