#include "gpu/commands.hpp"

#include <vulkan/vulkan.hpp>

#include "gpu/queue_lock.hpp"

namespace vernier::tools::gpu {

struct Commands::State {
    vk::Device device;
    vk::Queue queue;
    vk::UniqueCommandPool pool;
    vk::CommandBuffer buffer;
    vk::UniqueFence done;
    bool pending = false;

    ~State() {
        if (pending) {
            // The C call, since a lost device must not throw from here.
            const VkFence fence = *done;
            vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX);
        }
    }
};

Commands::Commands(const Device& device, Queue queue) : state_(std::make_unique<State>()) {
    State& state = *state_;
    state.device = device.handle();
    state.queue = queue.handle;
    state.pool = state.device.createCommandPoolUnique({vk::CommandPoolCreateFlagBits::eTransient, queue.family});
    state.buffer = state.device.allocateCommandBuffers({*state.pool, vk::CommandBufferLevel::ePrimary, 1}).front();
    state.done = state.device.createFenceUnique({});
}

Commands::~Commands() = default;
Commands::Commands(Commands&&) noexcept = default;
Commands& Commands::operator=(Commands&&) noexcept = default;

VkCommandBuffer Commands::begin() {
    wait();
    state_->device.resetCommandPool(*state_->pool);
    state_->buffer.begin({vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    return state_->buffer;
}

void Commands::submit(const Semaphores& semaphores) {
    const vk::Semaphore wait = semaphores.wait;
    const vk::Semaphore signal = semaphores.signal;
    const vk::PipelineStageFlags stages(semaphores.waiting_stages);
    state_->buffer.end();
    const std::lock_guard held(queue_lock);
    state_->queue.submit(vk::SubmitInfo(wait ? 1 : 0, &wait, &stages, 1, &state_->buffer, signal ? 1 : 0, &signal),
                         *state_->done);
    state_->pending = true;
}

bool Commands::finished() const {
    return !state_->pending || state_->device.getFenceStatus(*state_->done) == vk::Result::eSuccess;
}

void Commands::wait() {
    if (state_->pending) {
        // With no timeout, anything but success throws.
        static_cast<void>(state_->device.waitForFences(*state_->done, VK_TRUE, UINT64_MAX));
        state_->device.resetFences(*state_->done);
        state_->pending = false;
    }
}

void run_once(const Device& device, const std::function<void(VkCommandBuffer)>& record) {
    Commands commands(device);
    record(commands.begin());
    commands.submit();
    commands.wait();
}

void full_barrier(VkCommandBuffer commands) {
    using Access = vk::AccessFlagBits;
    using Stage = vk::PipelineStageFlagBits;
    const vk::MemoryBarrier barrier(Access::eMemoryWrite,
                                    Access::eMemoryRead | Access::eMemoryWrite | Access::eHostRead);
    vk::CommandBuffer(commands).pipelineBarrier(Stage::eAllCommands, Stage::eAllCommands | Stage::eHost, {}, barrier,
                                                {}, {});
}

}  // namespace vernier::tools::gpu
