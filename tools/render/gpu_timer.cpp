#include "render/gpu_timer.hpp"

#include <array>
#include <stdexcept>

namespace vernier::tools::render {
namespace {

constexpr uint32_t kMaxTimestamps = 16;

uint32_t timestamp_bit_count(const gpu::Device& device) {
    uint32_t count = device.graphics_queue().family + 1;
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(device.physical_device(), &count, families.data());
    return families.back().timestampValidBits;
}

}  // namespace

float total_milliseconds(const std::vector<TimedPart>& parts) {
    float total = 0;
    for (const TimedPart& part : parts) total += part.milliseconds;
    return total;
}

GpuTimer::GpuTimer(const gpu::Device& device) : device_(device) {
    const uint32_t bits = timestamp_bit_count(device);
    const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = kMaxTimestamps};
    if (bits == 0 || vkCreateQueryPool(device.handle(), &info, nullptr, &pool_) != VK_SUCCESS) {
        throw std::runtime_error("this device cannot time its graphics queue");
    }
    valid_bits_ = UINT64_MAX >> (64 - bits);
}

GpuTimer::~GpuTimer() { vkDestroyQueryPool(device_.handle(), pool_, nullptr); }

void GpuTimer::start(VkCommandBuffer commands) {
    names_.clear();
    vkCmdResetQueryPool(commands, pool_, 0, kMaxTimestamps);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, 0);
}

void GpuTimer::end_part(VkCommandBuffer commands, std::string_view name) {
    if (names_.size() + 1 == kMaxTimestamps) throw std::logic_error("too many timed parts in a frame");
    names_.push_back(name);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, static_cast<uint32_t>(names_.size()));
}

std::vector<TimedPart> GpuTimer::read() const {
    std::array<uint64_t, kMaxTimestamps> ticks{};
    if (vkGetQueryPoolResults(device_.handle(), pool_, 0, static_cast<uint32_t>(names_.size() + 1), sizeof(ticks),
                              ticks.data(), sizeof(uint64_t),
                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT) != VK_SUCCESS) {
        throw std::runtime_error("cannot read the GPU's timestamps");
    }
    const float tick_milliseconds = device_.properties().limits.timestampPeriod / 1e6F;
    std::vector<TimedPart> parts;
    parts.reserve(names_.size());
    for (size_t part = 0; part < names_.size(); ++part) {
        const uint64_t elapsed = (ticks[part + 1] - ticks[part]) & valid_bits_;
        parts.push_back({names_[part], static_cast<float>(elapsed) * tick_milliseconds});
    }
    return parts;
}

}  // namespace vernier::tools::render
