// The scale of each frame: the profile's, or what the dynamic resolution controller makes of the GPU's times.
#pragma once

#include "layer/profile/profile.hpp"
#include "layer/tracking/command_buffer.hpp"
#include "layer/tracking/owned.hpp"
#include "layer/tracking/spares.hpp"
#include "vernier/vernier.hpp"

namespace vernier::layer {

// Any threads may call it.
class Governor {
    struct FrameTime;
    struct Timestamps : Owned<VkQueryPool, &DeviceFunctions::vkDestroyQueryPool> {
        explicit Timestamps(const Device& owner);
    };

public:
    // Times one command buffer. The GPU must have finished with it when this ends.
    class Stopwatch : Pinned {
    public:
        explicit Stopwatch(Governor& governor) : governor_(governor) {}
        ~Stopwatch();

        // Before each piece of work: it starts at the first where it can.
        void start(const CommandBuffer& commands);
        void stop(const CommandBuffer& commands);
        void submit();

    private:
        Governor& governor_;
        std::shared_ptr<Timestamps> timestamps_;
        uint32_t valid_bits_ = 0;
        bool has_stopped_ = false;
        std::shared_ptr<FrameTime> frame_;
    };

    Governor(const Device& device, const Profile::Scaling& rules) : device_(device), rules_(rules) {}

    // Frames count from 1. The same number gives the same scale.
    Scale scale_for(uint64_t frame, VkExtent2D scene);
    // What has been submitted since the last call was that frame, or with 0 none that counts.
    void end_frame(uint64_t frame);

private:
    // Reported when the last of its command buffers has been read.
    struct FrameTime : Pinned {
        explicit FrameTime(Governor& owner) : governor(owner) {}
        ~FrameTime();

        Governor& governor;
        std::atomic<uint64_t> number = 0, ticks = 0;
        std::atomic<bool> is_complete = true;
    };

    [[nodiscard]] bool is_dynamic() const { return rules_.frames_per_second > 0; }

    const Device& device_;
    const Profile::Scaling& rules_;
    Spares<Timestamps> timestamps_;
    std::recursive_mutex mutex_;
    UniqueController controller_;
    VkExtent2D scene_{};
    std::shared_ptr<FrameTime> submitted_ = std::make_shared<FrameTime>(*this);
};

}  // namespace vernier::layer
