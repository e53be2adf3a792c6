// Recording and submitting commands.
#pragma once

#include <functional>
#include <memory>

#include "gpu/device.hpp"

namespace vernier::tools::gpu {

struct Semaphores {
    VkSemaphore wait = VK_NULL_HANDLE;
    VkPipelineStageFlags waiting_stages = 0;
    VkSemaphore signal = VK_NULL_HANDLE;
};

// A command buffer that can be recorded and submitted again and again. Keep one per frame in flight.
class Commands {
public:
    Commands(const Device& device, Queue queue);
    explicit Commands(const Device& device) : Commands(device, device.graphics_queue()) {}
    // Waits for the last submission.
    ~Commands();
    Commands(Commands&&) noexcept;
    Commands& operator=(Commands&&) noexcept;

    // Waits for the last submission, then starts a new recording.
    VkCommandBuffer begin();
    // Ends the recording and submits it, without waiting.
    void submit(const Semaphores& semaphores = {});
    void wait();
    [[nodiscard]] bool finished() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

// Records, submits to the graphics queue and waits.
void run_once(const Device& device, const std::function<void(VkCommandBuffer)>& record);

// Orders all earlier commands before all later ones, and makes their writes visible to those and to the host.
void full_barrier(VkCommandBuffer commands);

}  // namespace vernier::tools::gpu
