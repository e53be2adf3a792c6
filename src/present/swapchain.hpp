// Copies pictures into the host's swapchain, and presents them.
#pragma once

#include <deque>
#include <vector>

#include "present/generator.hpp"
#include "present/timing.hpp"

namespace vernier::present {

class Swapchain {
public:
    Swapchain(const Gpu& gpu, const vnr_presenter_swapchain& desc);
    // Waits for the present queue: nothing else tells when a present has done with its semaphore.
    ~Swapchain();
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;

    // Acquires an image, and submits the copy. False if there is none to be had; otherwise present() must follow.
    bool fill(const Picture& picture);
    // `time` counts if keeps_times(); 0 is at once. False if the swapchain refused it.
    bool present(uint64_t time);
    void wait_for_copies();

    Refreshes read_refreshes() { return timing_ ? timing_->read() : Refreshes{}; }
    [[nodiscard]] bool keeps_times() const { return timing_ && timing_->is_ready(); }
    [[nodiscard]] VkResult result() const { return result_; }

private:
    struct Copy {
        explicit Copy(const Gpu& gpu) : acquired(make_semaphore(gpu)), work(gpu, gpu.present_queue) {}

        OwnedSemaphore acquired;
        Submission work;
    };

    bool note(VkResult result, const char* action);

    const Gpu& gpu_;
    VkSwapchainKHR handle_;
    std::unique_ptr<Timing> timing_;
    std::vector<VkImage> images_;
    std::vector<OwnedSemaphore> filled_;  // by image: only acquiring it again shows that its present has ended
    std::deque<Copy> copies_;
    size_t copy_count_ = 0;
    uint32_t index_ = 0;
    VkResult result_ = VK_SUCCESS;
};

}  // namespace vernier::present
