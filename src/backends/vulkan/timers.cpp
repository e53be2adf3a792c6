#include "backends/vulkan/timers.hpp"

#include "core/backend_context.hpp"
#include "core/error.hpp"

namespace vernier::vulkan {

vnr_result Timers::create(const Device& device, uint32_t slot_count, uint32_t valid_bits) {
    device_ = &device;
    valid_bits_ = valid_bits;
    const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = slot_count * kQueriesPerSlot};
    return pool_.create(device, info, "create a query pool");
}

void Timers::begin_frame(VkCommandBuffer commands, uint32_t slot) {
    if (device_ != nullptr) {
        next_query_ = slot * kQueriesPerSlot;
        device_->vk().vkCmdResetQueryPool(commands, pool_.get(), next_query_, kQueriesPerSlot);
        end_pass(commands);  // of the host's earlier work
    }
}

void Timers::end_pass(VkCommandBuffer commands) {
    if (device_ != nullptr) {
        device_->vk().vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_.get(), next_query_++);
    }
}

vnr_result Timers::read(uint32_t slot, vnr_timings& timings) const {
    Timestamps ticks{};
    const VkResult result = device_->vk().vkGetQueryPoolResults(device_->handle(), pool_.get(), slot * kQueriesPerSlot,
                                                                timings.pass_count + 1, sizeof(ticks), ticks.data(),
                                                                sizeof(uint64_t), VK_QUERY_RESULT_64_BIT);
    if (result == VK_NOT_READY) {
        return fail(VNR_ERROR_NOT_READY, "The GPU has not finished the frame with that frame_number.");
    }
    VNR_TRY(check_call(result, "read timestamps"));
    set_times(ticks, valid_bits_, device_->limits().timestampPeriod, timings);
    return VNR_OK;
}

}  // namespace vernier::vulkan
