// GPU time per pass: a timestamp before a frame's first pass and one after each, all outside render passes, since a
// tiled GPU gives no useful time inside one.
#pragma once

#include "backends/vulkan/owned.hpp"

namespace vernier::vulkan {

// Until create(), nothing is recorded.
class Timers {
public:
    vnr_result create(const Device& device, uint32_t slot_count, uint32_t valid_bits);

    void begin_frame(VkCommandBuffer commands, uint32_t slot);
    void end_pass(VkCommandBuffer commands);
    // Fills in the times of timings.pass_count passes.
    vnr_result read(uint32_t slot, vnr_timings& timings) const;

private:
    static constexpr uint32_t kQueriesPerSlot = VNR_MAX_PASSES + 1;

    const Device* device_ = nullptr;
    OwnedQueryPool pool_;
    uint32_t valid_bits_ = 0;
    uint32_t next_query_ = 0;
};

}  // namespace vernier::vulkan
