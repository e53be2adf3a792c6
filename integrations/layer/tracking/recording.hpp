// What the hooks of vkCmd functions share: finding the command buffer, telling its listeners, and staying out of the
// way while there are none.
#pragma once

#include <bit>
#include <utility>

#include "layer/log.hpp"
#include "layer/tracking/hooks.hpp"
#include "layer/tracking/records.hpp"

namespace vernier::layer {

// The top bits of Fibonacci hashing.
template <size_t kSlots>
size_t slot_of(uint64_t handle) {
    return handle * 0x9E3779B97F4A7C15U >> (64 - std::countr_zero(kSlots));
}

struct Recording {
    // A CommandBuffer is reused and never freed, so a stale entry is safe to look at.
    static inline std::array<std::atomic<CommandBuffer*>, 1024> recent{};

    static CommandBuffer* if_recent(VkCommandBuffer handle) {
        CommandBuffer* commands = recent_slot(handle).load(std::memory_order_acquire);
        return commands != nullptr && std::atomic_ref(commands->handle).load(std::memory_order_relaxed) == handle
                   ? commands
                   : nullptr;
    }

    static CommandBuffer& of(VkCommandBuffer handle) {
        CommandBuffer* commands = if_recent(handle);
        if (commands == nullptr) recent_slot(handle).store(commands = &look_up(handle), std::memory_order_release);
        return *commands;
    }

    // Calls `tell` with each listener.
    template <typename Tell>
    static void tell_all(CommandBuffer& commands, const Tell& tell) {
        for (Listener* listener : commands.hearing_) attempt("follow a command", [&] { tell(*listener); });
    }

    // Until one returns false.
    template <typename Ask>
    static bool ask_all(CommandBuffer& commands, const Ask& ask) {
        bool agreed = true;
        tell_all(commands, [&](Listener& listener) { agreed = agreed && ask(listener); });
        return agreed;
    }

    // What `work` records through the loader is neither heard nor noted. It must not throw.
    template <typename Work>
    static auto unfollowed(VkCommandBuffer handle, const Work& work) {
        CommandBuffer& commands = of(handle);
        const bool was_followed = std::exchange(commands.followed_, false);
        const auto result = work();
        commands.followed_ = was_followed;
        return result;
    }

    static void begin(CommandBuffer& commands, const VkCommandBufferBeginInfo& info);
    static void end(CommandBuffer& commands);
    static void drop(CommandBuffer& commands);
    static void forget_bindings(CommandBuffer& commands);
    static void execute(CommandBuffer& commands, std::span<const VkCommandBuffer> secondaries);
    // Appends it to `run`, between the command buffers that listeners add.
    static void submit(CommandBuffer& commands, Queue& queue, std::vector<VkCommandBuffer>& run);
    // The listeners hear no more of this recording, and it counts as unheard unless Listener::submits_when_lost.
    static void lose_track(CommandBuffer& commands, const char* cause);
    static void settle_viewport(CommandBuffer& commands);
    static void inherit_pass(CommandBuffer& commands, const VkCommandBufferInheritanceInfo& info);

    // Before a device goes, for a game that has left command pools.
    static void release_all(Device& device);

private:
    static std::atomic<CommandBuffer*>& recent_slot(VkCommandBuffer handle) {
        return recent[slot_of<recent.size()>(reinterpret_cast<uintptr_t>(handle))];
    }
    static CommandBuffer& look_up(VkCommandBuffer handle);
};

// A game calls a route for each command. While no recording is followed, that is one jump to the driver's function.
namespace routes {

using Switch = void (*)(std::span<const std::shared_ptr<Device>> direct_to);
void add(Switch change);

// Commands pass through the hooks from the first hold to the last release.
bool are_always_held();
void hold();
void release();
void devices_changed();

}  // namespace routes

template <auto kNext, auto kHook>
struct Route;

template <typename... Arguments, void (VKAPI_PTR* DeviceFunctions::*kNext)(VkCommandBuffer, Arguments...), auto kHook>
struct Route<kNext, kHook> {
    static VKAPI_ATTR void VKAPI_CALL enter(VkCommandBuffer handle, Arguments... arguments) {
        target.load(std::memory_order_relaxed)(handle, arguments...);
    }

    static auto added() {
        if (routes::are_always_held()) return hook;
        routes::add(change);
        return enter;
    }

private:
    static VKAPI_ATTR void VKAPI_CALL hook(VkCommandBuffer handle, Arguments... arguments) {
        CommandBuffer* commands = Recording::if_recent(handle);
        commands != nullptr ? run(*commands, arguments...) : look_up_and_run(handle, arguments...);
    }

    // Apart, so that `hook` saves no registers for it.
    [[gnu::noinline, gnu::cold]] static void look_up_and_run(VkCommandBuffer handle, Arguments... arguments) {
        run(Recording::of(handle), arguments...);
    }

    static void run(CommandBuffer& commands, Arguments... arguments) {
        const auto next = commands.vk->*kNext;
        commands.is_followed() ? kHook(commands, next, arguments...) : next(commands.handle, arguments...);
    }

    static void change(std::span<const std::shared_ptr<Device>> direct_to) {
        auto next = direct_to.empty() ? nullptr : direct_to[0]->vk.*kNext;
        for (const auto& device : direct_to) {
            if (device->vk.*kNext != next) next = nullptr;
        }
        target.store(next != nullptr ? next : hook, std::memory_order_relaxed);
    }

    static inline std::atomic<void(VKAPI_PTR*)(VkCommandBuffer, Arguments...)> target = hook;
};

// `function` takes the CommandBuffer, the function below, and the command's further arguments.
#define VNR_ROUTE(name, ...) VNR_HOOK(name, (Route<&DeviceFunctions::name, __VA_ARGS__>::added()))

}  // namespace vernier::layer
