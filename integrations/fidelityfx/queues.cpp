#include "queues.hpp"

#include <string_view>

#include "gpu.hpp"
#include "live_objects.hpp"

namespace vernier::ffx {
namespace {

LiveObjects<Queues> live_queues;

const Queue& or_games(const Queue& queue, const CreateSwapchain& desc) {
    return queue.handle != VK_NULL_HANDLE ? queue : desc.game_queue;
}

}  // namespace

Queues::Queues(const CreateSwapchain& desc)
    : queues_{desc.game_queue, or_games(desc.present_queue, desc), or_games(desc.acquire_queue, desc)} {
    live_queues.add(this);
}

Queues::~Queues() { live_queues.remove(this); }

PFN_vkVoidFunction Queues::get_device_proc_addr(VkDevice device, const char* name) {
    return std::string_view(name) == "vkQueueSubmit"
               ? reinterpret_cast<PFN_vkVoidFunction>(submit)
               : reinterpret_cast<PFN_vkGetDeviceProcAddr>(from_loader("vkGetDeviceProcAddr"))(device, name);
}

VkResult Queues::submit(VkQueue queue, uint32_t count, const VkSubmitInfo* submits, VkFence fence) {
    static const auto kLoaders = reinterpret_cast<PFN_vkQueueSubmit>(from_loader("vkQueueSubmit"));
    decltype(Queue::submit) games = nullptr;
    live_queues.find([&](const Queues& own) {
        for (const Queue& lent : own.queues_) {
            games = lent.handle == queue && lent.submit != nullptr ? lent.submit : games;
        }
        return games != nullptr;
    });
    return games != nullptr ? games(count, submits, fence) : kLoaders(queue, count, submits, fence);
}

std::mutex& Queues::mutex_of(VkQueue queue) {
    return mutexes_[std::ranges::find(queues_, queue, &Queue::handle) - queues_.begin()];
}

vnr_presenter_desc Queues::presenter_desc(const vnr_vk_device_desc& device) {
    return {.device = &device,
            .game_queue = {queues_[kGame].handle, queues_[kGame].family},
            .present_queue = {queues_[kPresent].handle, queues_[kPresent].family},
            .user = this,
            .lock_queue = [](void* user, VkQueue queue) { static_cast<Queues*>(user)->mutex_of(queue).lock(); },
            .unlock_queue = [](void* user, VkQueue queue) { static_cast<Queues*>(user)->mutex_of(queue).unlock(); }};
}

}  // namespace vernier::ffx
