// A made-up swapchain, present timing and second queue, laid over a real Vulkan device. It keeps each picture that is
// presented, and fails the running test when it is misused.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "gpu/commands.hpp"
#include "gpu/resources.hpp"
#include "vernier/present.h"

namespace vernier::tests {

uint64_t nanoseconds_now();

// There is one at a time, since Vulkan's functions carry no pointer of ours.
class MockDisplay {
public:
    struct Shown {
        std::vector<uint32_t> pixels;
        uint64_t time = 0;    // of the call
        uint64_t target = 0;  // on the same clock; 0 for none
    };

    static constexpr uint64_t kRefreshNanoseconds = 2'000'000;
    static constexpr uint64_t kRefreshPhase = 700'000;  // the time of a refresh

    explicit MockDisplay(const tools::gpu::Device& device);
    ~MockDisplay();

    // For a presenter: the loader, the queues and the lock.
    void lend(vnr_vk_device_desc& device, vnr_presenter_desc& desc, bool shares_queue);
    // Replaces the swapchain.
    vnr_presenter_swapchain make_swapchain(VkFormat format, vnr_size size, uint32_t image_count);
    // Holds the real queue, for the game's own work.
    [[nodiscard]] std::unique_lock<std::recursive_mutex> hold_queue() { return std::unique_lock(real_queue_); }

    // Only after a flush.
    std::vector<Shown> shown;
    bool reports_variable_refresh = false;
    bool withholds_reports = false;

    // What the next calls return.
    std::atomic<VkResult> acquire_result = VK_SUCCESS;
    std::atomic<VkResult> present_result = VK_SUCCESS;

private:
    struct Functions;

    VkQueue own_queue() { return reinterpret_cast<VkQueue>(this); }
    VkQueue real_queue(VkQueue named);

    const tools::gpu::Device& device_;
    std::recursive_mutex real_queue_;
    std::mutex host_lock_;
    std::atomic<std::thread::id> lock_holder_;
    bool shares_queue_ = false;

    std::vector<tools::gpu::Image> images_;
    std::vector<tools::gpu::Buffer> read_back_;
    tools::gpu::Commands scan_out_;
    std::deque<uint32_t> free_;
    std::deque<uint32_t> on_screen_;  // none or one
    std::deque<uint64_t> reports_;    // the refreshes at which presents appeared
    uint32_t report_capacity_ = 0;
};

}  // namespace vernier::tests
