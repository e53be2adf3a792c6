// The queues that a game lends to its replaced swapchain. It may want each submission to go through a function of its
// own, and may name one queue for several jobs.
#pragma once

#include <array>
#include <mutex>

#include "vendor/ffx/abi.hpp"
#include "vernier/present.h"

namespace vernier::ffx {

class Queues {
public:
    explicit Queues(const CreateSwapchain& desc);
    Queues(const Queues&) = delete;
    Queues& operator=(const Queues&) = delete;
    ~Queues();

    // The loader's, but for a vkQueueSubmit that heeds the game's functions.
    static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice device, const char* name);

    // With the queues and their locks.
    [[nodiscard]] vnr_presenter_desc presenter_desc(const vnr_vk_device_desc& device);
    [[nodiscard]] vnr_vk_queue for_acquiring() const { return {queues_[kAcquire].handle, queues_[kAcquire].family}; }
    // The game locks none of its own uses, so such a queue can be used only during its calls.
    [[nodiscard]] bool presents_on_games_queue() const { return queues_[kPresent].handle == queues_[kGame].handle; }

private:
    enum Job : uint8_t { kGame, kPresent, kAcquire, kJobCount };

    static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count, const VkSubmitInfo* submits,
                                                 VkFence fence);
    std::mutex& mutex_of(VkQueue queue);

    std::array<Queue, kJobCount> queues_;
    std::array<std::mutex, kJobCount> mutexes_;
};

}  // namespace vernier::ffx
