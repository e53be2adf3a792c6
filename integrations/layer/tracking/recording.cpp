// The life of a command buffer.
#include "layer/tracking/recording.hpp"

#include <algorithm>
#include <utility>

#include "layer/settings.hpp"

namespace vernier::layer {
namespace {

struct RouteTable {
    std::mutex mutex;
    std::vector<routes::Switch> switches;
    uint32_t holds = 0;

    void apply() const {
        const auto direct_to = holds == 0 ? devices().all() : std::vector<std::shared_ptr<Device>>{};
        for (const routes::Switch change : switches) change(direct_to);
    }
};

struct CommandBuffers {
    std::shared_mutex mutex;
    std::unordered_map<VkCommandBuffer, CommandBuffer*> by_handle;
    std::vector<CommandBuffer*> spare;
};

// These outlive the game's static destructors.
RouteTable& route_table() {
    static auto& table = *new RouteTable;
    return table;
}

CommandBuffers& command_buffers() {
    static auto& all = *new CommandBuffers;
    return all;
}

CommandBuffer& adopt(VkCommandBuffer handle) {
    CommandBuffers& all = command_buffers();
    const std::scoped_lock lock(all.mutex);
    if (all.spare.empty()) all.spare.push_back(new CommandBuffer);
    CommandBuffer& commands = *all.spare.back();
    all.spare.pop_back();
    std::atomic_ref(commands.handle).store(handle, std::memory_order_relaxed);
    all.by_handle[handle] = &commands;
    return commands;
}

void retire(CommandBuffer& commands) {
    Recording::drop(commands);
    commands.earlier_submissions = 0;
    CommandBuffers& all = command_buffers();
    const std::scoped_lock lock(all.mutex);
    all.by_handle.erase(commands.handle);
    std::atomic_ref(commands.handle).store(VK_NULL_HANDLE, std::memory_order_relaxed);
    all.spare.push_back(&commands);
}

void count_submission(CommandBuffer& commands) {
    if (++commands.submissions > 1) commands.pool->replays = true;
}

VKAPI_ATTR VkResult VKAPI_CALL create_command_pool(VkDevice handle, const VkCommandPoolCreateInfo* info,
                                                   const VkAllocationCallbacks* allocator, VkCommandPool* made) {
    const Device& device = device_of(handle);
    const VkResult result = device.vk.vkCreateCommandPool(handle, info, allocator, made);
    if (result != VK_SUCCESS) return result;
    auto pool = std::make_shared<CommandPool>();
    pool->queue_family = info->queueFamilyIndex;
    device.records->command_pools.add(*made, std::move(pool));
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL reset_command_pool(VkDevice handle, VkCommandPool pool, VkCommandPoolResetFlags flags) {
    const Device& device = device_of(handle);
    const VkResult result = device.vk.vkResetCommandPool(handle, pool, flags);
    const auto record = device.records->command_pools.find(pool);
    for (CommandBuffer* commands : record->buffers) Recording::drop(*commands);
    return result;
}

VKAPI_ATTR void VKAPI_CALL destroy_command_pool(VkDevice handle, VkCommandPool pool,
                                                const VkAllocationCallbacks* allocator) {
    const Device& device = device_of(handle);
    if (const auto record = device.records->command_pools.remove(pool)) {
        for (CommandBuffer* commands : record->buffers) retire(*commands);
    }
    device.vk.vkDestroyCommandPool(handle, pool, allocator);
}

VKAPI_ATTR VkResult VKAPI_CALL allocate_command_buffers(VkDevice handle, const VkCommandBufferAllocateInfo* info,
                                                        VkCommandBuffer* made) {
    Device& device = device_of(handle);
    const VkResult result = device.vk.vkAllocateCommandBuffers(handle, info, made);
    if (result != VK_SUCCESS) return result;
    const auto pool = device.records->command_pools.find(info->commandPool);
    for (VkCommandBuffer buffer : std::span(made, info->commandBufferCount)) {
        CommandBuffer& commands = adopt(buffer);
        commands.device = &device;
        commands.vk = &device.vk;
        commands.pool = pool.get();
        commands.queue_family = pool->queue_family;
        commands.secondary = info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY;
        pool->buffers.push_back(&commands);
    }
    return result;
}

VKAPI_ATTR void VKAPI_CALL free_command_buffers(VkDevice handle, VkCommandPool pool, uint32_t count,
                                                const VkCommandBuffer* buffers) {
    for (VkCommandBuffer buffer : std::span(buffers, count)) {
        if (buffer == VK_NULL_HANDLE) continue;
        CommandBuffer& commands = Recording::of(buffer);
        std::erase(commands.pool->buffers, &commands);
        retire(commands);
    }
    device_of(handle).vk.vkFreeCommandBuffers(handle, pool, count, buffers);
}

VKAPI_ATTR VkResult VKAPI_CALL begin_command_buffer(VkCommandBuffer handle, const VkCommandBufferBeginInfo* info) {
    CommandBuffer& commands = Recording::of(handle);
    const VkResult result = commands.vk->vkBeginCommandBuffer(handle, info);
    Recording::drop(commands);
    if (result == VK_SUCCESS) Recording::begin(commands, *info);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL end_command_buffer(VkCommandBuffer handle) {
    CommandBuffer& commands = Recording::of(handle);
    Recording::tell_all(commands, [&](Listener& listener) { listener.before_end(commands); });
    Recording::end(commands);
    return commands.vk->vkEndCommandBuffer(handle);
}

VKAPI_ATTR VkResult VKAPI_CALL reset_command_buffer(VkCommandBuffer handle, VkCommandBufferResetFlags flags) {
    CommandBuffer& commands = Recording::of(handle);
    const VkResult result = commands.vk->vkResetCommandBuffer(handle, flags);
    Recording::drop(commands);
    return result;
}

VKAPI_ATTR void VKAPI_CALL execute_commands(VkCommandBuffer handle, uint32_t count, const VkCommandBuffer* buffers) {
    CommandBuffer& commands = Recording::of(handle);
    Recording::execute(commands, {buffers, count});
    commands.vk->vkCmdExecuteCommands(handle, count, buffers);
}

}  // namespace

void routes::add(Switch change) {
    const std::scoped_lock lock(route_table().mutex);
    route_table().switches.push_back(change);
}

bool routes::are_always_held() { return !settings().profile.empty(); }

void routes::hold() {
    if (are_always_held()) return;
    const std::scoped_lock lock(route_table().mutex);
    if (route_table().holds++ == 0) route_table().apply();
}

void routes::release() {
    if (are_always_held()) return;
    const std::scoped_lock lock(route_table().mutex);
    if (--route_table().holds == 0) route_table().apply();
}

void routes::devices_changed() {
    const std::scoped_lock lock(route_table().mutex);
    route_table().apply();
}

CommandBuffer& Recording::look_up(VkCommandBuffer handle) {
    const std::shared_lock lock(command_buffers().mutex);
    return *command_buffers().by_handle.at(handle);
}

void Recording::begin(CommandBuffer& commands, const VkCommandBufferBeginInfo& info) {
    commands.usage = info.flags;
    for (const auto& observer : commands.device->observers) {
        std::shared_ptr<Listener>& listener = commands.listeners_.emplace_back();
        attempt("follow a command buffer", [&] { listener = observer->listen(commands); });
        if (!listener) continue;
        commands.hearing_.push_back(listener.get());
        commands.keeps_attachments_ |= listener->keeps_attachments();
    }
    // With a profile, fixed viewports are the layer's to set.
    if (commands.hearing_.empty() && !commands.device->has_profile) return;
    commands.followed_ = true;
    routes::hold();
    forget_bindings(commands);
    commands.known_pipelines_ = {};
    if (commands.secondary && (info.flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT) != 0)
        inherit_pass(commands, *info.pInheritanceInfo);
}

void Recording::end(CommandBuffer& commands) {
    if (std::exchange(commands.followed_, false)) routes::release();
}

void Recording::drop(CommandBuffer& commands) {
    end(commands);
    if (const uint32_t submissions = commands.submissions.exchange(0)) commands.earlier_submissions = submissions;
    commands.hearing_.clear();
    commands.listeners_.clear();
    commands.keeps_attachments_ = commands.has_pass_ = commands.inside_pass_ = commands.suspended_ = false;
    commands.open_scopes_ = commands.bindings_heard_ = 0;
    commands.scale_ = {};
    commands.labels_.clear();
    commands.layouts_.clear();
    commands.pipelines_.clear();
}

void Recording::forget_bindings(CommandBuffer& commands) {
    static const Pipeline& none = *new Pipeline;
    for (CommandBuffer::BindPoint& point : commands.points_) {
        point.handle = VK_NULL_HANDLE;
        point.pipeline = &none;
        for (CommandBuffer::BoundSet& set : point.sets) set.order = 0;
    }
    ++commands.state_number_;
    commands.dynamic_depth_ = {};
    commands.binds_feedback_buffers_ = false;
    commands.push_size_ = 0;
    commands.push_ranges_.clear();
    commands.repeated_push_ = {};
    commands.dynamic_viewport_ = commands.driver_viewport_ = std::nullopt;
    commands.dynamic_scissor_ = commands.driver_scissor_ = std::nullopt;
    commands.shift_ = {};
}

void Recording::execute(CommandBuffer& commands, std::span<const VkCommandBuffer> secondaries) {
    for (VkCommandBuffer handle : secondaries) {
        CommandBuffer& secondary = of(handle);
        count_submission(secondary);
        for (size_t index = 0; !commands.hearing_.empty() && index < commands.listeners_.size(); ++index) {
            if (!commands.listeners_[index]) continue;
            const auto heard = secondary.hearing_.empty() ? nullptr : secondary.listeners_[index];
            attempt("follow a command", [&] { commands.listeners_[index]->before_secondary(commands, heard); });
        }
        if (!commands.followed_ || commands.inside_pass_) continue;
        // What it did to layouts is known only if it was followed.
        if (secondary.hearing_.empty()) commands.layouts_.clear();
        commands.layouts_.insert(commands.layouts_.end(), secondary.layouts_.begin(), secondary.layouts_.end());
    }
    if (commands.followed_) forget_bindings(commands);
}

void Recording::submit(CommandBuffer& commands, Queue& queue, std::vector<VkCommandBuffer>& run) {
    count_submission(commands);
    run.push_back(commands.handle);
    for (size_t index = 0; index < commands.listeners_.size(); ++index) {
        attempt("follow a submission", [&] {
            Listener* listener = commands.listeners_[index].get();
            if (listener == nullptr || (commands.is_lost() && !listener->submits_when_lost())) {
                commands.device->observers[index]->before_unheard_submit(commands);
                return;
            }
            if (VkCommandBuffer more = listener->before_submit(commands, queue)) run.push_back(more);
            if (VkCommandBuffer first = listener->prelude()) run.insert(std::ranges::find(run, commands.handle), first);
        });
    }
}

void Recording::lose_track(CommandBuffer& commands, const char* cause) {
    if (commands.hearing_.empty()) return;
    log_once(std::string("command buffers that use ") + cause + " pass through untouched");
    commands.hearing_.clear();
    commands.shift_viewport(0, 0);
    ++commands.state_number_;
}

void Recording::release_all(Device& device) {
    for (const auto& pool : device.records->command_pools.all()) {
        for (CommandBuffer* commands : pool->buffers) retire(*commands);
    }
}

Hooks recording_hooks() {
    return {
        VNR_HOOK(vkCreateCommandPool, create_command_pool),
        VNR_HOOK(vkResetCommandPool, reset_command_pool),
        VNR_HOOK(vkDestroyCommandPool, destroy_command_pool),
        VNR_HOOK(vkAllocateCommandBuffers, allocate_command_buffers),
        VNR_HOOK(vkFreeCommandBuffers, free_command_buffers),
        VNR_HOOK(vkBeginCommandBuffer, begin_command_buffer),
        VNR_HOOK(vkEndCommandBuffer, end_command_buffer),
        VNR_HOOK(vkResetCommandBuffer, reset_command_buffer),
        VNR_HOOK(vkCmdExecuteCommands, execute_commands),
    };
}

}  // namespace vernier::layer
