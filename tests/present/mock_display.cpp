#include "present/mock_display.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <map>
#include <string_view>

#include "present/present_timing_ext.hpp"

namespace vernier::tests {
namespace {

namespace ext = present::ext;

// The stage's clock of VK_EXT_present_timing, which has nothing to do with ours.
constexpr uint64_t kStageClockLead = 123'456'789'012'345;
constexpr uint64_t kStageDomainId = 7;

MockDisplay* display = nullptr;

template <typename Function>
PFN_vkVoidFunction erased(Function* function) {
    return reinterpret_cast<PFN_vkVoidFunction>(function);
}

}  // namespace

uint64_t nanoseconds_now() {
    return static_cast<uint64_t>(std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

struct MockDisplay::Functions {
    static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count, const VkSubmitInfo* infos,
                                                 VkFence fence) {
        const auto held = display->hold_queue();
        return vkQueueSubmit(display->real_queue(queue), count, infos, fence);
    }

    static VKAPI_ATTR VkResult VKAPI_CALL wait_idle(VkQueue queue) {
        const auto held = display->hold_queue();
        return vkQueueWaitIdle(display->real_queue(queue));
    }

    static VKAPI_ATTR VkResult VKAPI_CALL get_images(VkDevice, VkSwapchainKHR, uint32_t* count, VkImage* images) {
        *count = static_cast<uint32_t>(display->images_.size());
        for (uint32_t index = 0; images != nullptr && index < *count; ++index) {
            images[index] = display->images_[index].handle();
        }
        return VK_SUCCESS;
    }

    static VKAPI_ATTR VkResult VKAPI_CALL acquire(VkDevice, VkSwapchainKHR, uint64_t timeout, VkSemaphore semaphore,
                                                  VkFence, uint32_t* index) {
        EXPECT_NE(timeout, UINT64_MAX) << "a covered window would hang the game";
        const VkResult result = display->acquire_result;
        if (result != VK_SUCCESS && result != VK_SUBOPTIMAL_KHR) return result;
        if (display->free_.empty()) {
            ADD_FAILURE() << "the presenter holds every image that is not on the screen";
            return VK_TIMEOUT;
        }
        *index = display->free_.front();
        display->free_.pop_front();
        const VkSubmitInfo info{
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .signalSemaphoreCount = 1, .pSignalSemaphores = &semaphore};
        const auto held = display->hold_queue();
        vkQueueSubmit(display->device_.graphics_queue().handle, 1, &info, VK_NULL_HANDLE);
        return result;
    }

    // Returns the target on our clock, and whether a report is wanted.
    static std::pair<uint64_t, bool> read_target(const void* next) {
        if (next == nullptr) return {0, false};
        if (static_cast<const VkBaseInStructure*>(next)->sType == VK_STRUCTURE_TYPE_PRESENT_TIMES_INFO_GOOGLE) {
            return {static_cast<const VkPresentTimesInfoGOOGLE*>(next)->pTimes->desiredPresentTime, true};
        }
        const ext::Target& target = *static_cast<const ext::Targets*>(next)->targets;
        EXPECT_EQ(target.domain_id, kStageDomainId);
        EXPECT_EQ(target.domain_stage, ext::kFirstPixelOut);
        EXPECT_TRUE(target.queried_stages == 0 || display->reports_.size() < display->report_capacity_)
            << "the queue of reports is full";
        return {target.time == 0 ? 0 : target.time - kStageClockLead, target.queried_stages != 0};
    }

    static VKAPI_ATTR VkResult VKAPI_CALL present(VkQueue queue, const VkPresentInfoKHR* info) {
        const uint64_t time = nanoseconds_now();
        const uint32_t index = *info->pImageIndices;
        const tools::gpu::Buffer& buffer = display->read_back_.front();
        {
            const auto held = display->hold_queue();
            display->real_queue(queue);
            display->images_[index].copy_to(display->scan_out_.begin(), buffer, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
            display->scan_out_.submit({*info->pWaitSemaphores, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT});
        }
        display->scan_out_.wait();
        display->on_screen_.push_back(index);
        if (display->on_screen_.size() > 1) {
            display->free_.push_back(display->on_screen_.front());
            display->on_screen_.pop_front();
        }
        const VkResult result = display->present_result;
        if (result < VK_SUCCESS) return result;

        const auto [target, wants_report] = read_target(info->pNext);
        Shown& shown =
            display->shown.emplace_back(Shown{std::vector<uint32_t>(buffer.bytes().size() / 4), time, target});
        std::memcpy(shown.pixels.data(), buffer.bytes().data(), buffer.bytes().size());
        if (wants_report) {
            const uint64_t refreshes = (std::max(time, target) - kRefreshPhase) / kRefreshNanoseconds + 1;
            display->reports_.push_back(kRefreshPhase + refreshes * kRefreshNanoseconds);
        }
        return result;
    }

    // Those whose refresh has come.
    static std::vector<uint64_t> take_reports(uint32_t most) {
        std::vector<uint64_t> taken;
        while (!display->withholds_reports && taken.size() < most && !display->reports_.empty() &&
               display->reports_.front() <= nanoseconds_now()) {
            taken.push_back(display->reports_.front());
            display->reports_.pop_front();
        }
        return taken;
    }

    static VKAPI_ATTR VkResult VKAPI_CALL google_duration(VkDevice, VkSwapchainKHR,
                                                          VkRefreshCycleDurationGOOGLE* cycle) {
        cycle->refreshDuration = kRefreshNanoseconds;
        return VK_SUCCESS;
    }

    static VKAPI_ATTR VkResult VKAPI_CALL google_past(VkDevice, VkSwapchainKHR, uint32_t* count,
                                                      VkPastPresentationTimingGOOGLE* past) {
        const std::vector<uint64_t> times = take_reports(*count);
        *count = static_cast<uint32_t>(times.size());
        for (uint32_t index = 0; index < *count; ++index) past[index] = {.actualPresentTime = times[index]};
        return VK_SUCCESS;
    }

    static VKAPI_ATTR VkResult VKAPI_CALL set_queue_size(VkDevice, VkSwapchainKHR, uint32_t size) {
        display->report_capacity_ = size;
        return VK_SUCCESS;
    }

    static VKAPI_ATTR VkResult VKAPI_CALL ext_properties(VkDevice, VkSwapchainKHR, ext::TimingProperties* properties,
                                                         uint64_t*) {
        if (display->on_screen_.empty()) return VK_NOT_READY;
        properties->refresh_duration = kRefreshNanoseconds;
        properties->refresh_interval = display->reports_variable_refresh ? UINT64_MAX : kRefreshNanoseconds;
        return VK_SUCCESS;
    }

    static VKAPI_ATTR VkResult VKAPI_CALL ext_domains(VkDevice, VkSwapchainKHR, ext::TimeDomains* listed, uint64_t*) {
        listed->count = 2;
        listed->domains[0] = VK_TIME_DOMAIN_DEVICE_EXT;
        listed->ids[0] = kStageDomainId + 1;
        listed->domains[1] = ext::kStageLocalDomain;
        listed->ids[1] = kStageDomainId;
        return VK_SUCCESS;
    }

    static VKAPI_ATTR VkResult VKAPI_CALL ext_past(VkDevice, const ext::PastQuery*, ext::PastPresents* past) {
        const std::vector<uint64_t> times = take_reports(past->count);
        past->count = static_cast<uint32_t>(times.size());
        for (uint32_t index = 0; index < past->count; ++index) {
            *past->presents[index].stages = {ext::kFirstPixelOut, times[index] + kStageClockLead};
            past->presents[index].domain_id = kStageDomainId;
            past->presents[index].is_complete = VK_TRUE;
        }
        return VK_SUCCESS;
    }

    static VKAPI_ATTR VkResult VKAPI_CALL timestamps(VkDevice, uint32_t, const VkCalibratedTimestampInfoEXT* info,
                                                     uint64_t* time, uint64_t*) {
        EXPECT_EQ(static_cast<const ext::SwapchainClock*>(info->pNext)->domain_id, kStageDomainId);
        *time = nanoseconds_now() + kStageClockLead;
        return VK_SUCCESS;
    }

    static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL of_device(VkDevice device, const char* name) {
        static const std::map<std::string_view, PFN_vkVoidFunction> kMocked = {
            {"vkQueueSubmit", erased(submit)},
            {"vkQueueWaitIdle", erased(wait_idle)},
            {"vkGetSwapchainImagesKHR", erased(get_images)},
            {"vkAcquireNextImageKHR", erased(acquire)},
            {"vkQueuePresentKHR", erased(present)},
            {"vkGetRefreshCycleDurationGOOGLE", erased(google_duration)},
            {"vkGetPastPresentationTimingGOOGLE", erased(google_past)},
            {"vkSetSwapchainPresentTimingQueueSizeEXT", erased(set_queue_size)},
            {"vkGetSwapchainTimingPropertiesEXT", erased(ext_properties)},
            {"vkGetSwapchainTimeDomainPropertiesEXT", erased(ext_domains)},
            {"vkGetPastPresentationTimingEXT", erased(ext_past)},
            {"vkGetCalibratedTimestampsKHR", erased(timestamps)}};
        const auto found = kMocked.find(name);
        return found != kMocked.end() ? found->second : vkGetDeviceProcAddr(device, name);
    }

    static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL of_instance(VkInstance instance, const char* name) {
        return name == std::string_view("vkGetDeviceProcAddr") ? erased(of_device)
                                                               : vkGetInstanceProcAddr(instance, name);
    }
};

MockDisplay::MockDisplay(const tools::gpu::Device& device) : device_(device), scan_out_(device) { display = this; }

MockDisplay::~MockDisplay() { display = nullptr; }

VkQueue MockDisplay::real_queue(VkQueue named) {
    EXPECT_TRUE(!shares_queue_ || lock_holder_ == std::this_thread::get_id()) << "a shared queue is used unlocked";
    return named == own_queue() ? device_.graphics_queue().handle : named;
}

void MockDisplay::lend(vnr_vk_device_desc& device, vnr_presenter_desc& desc, bool shares_queue) {
    shares_queue_ = shares_queue;
    device = {Functions::of_instance, device_.instance(), device_.physical_device(), device_.handle()};
    desc.device = &device;
    desc.game_queue = {device_.graphics_queue().handle, device_.graphics_queue().family};
    if (!shares_queue) {
        desc.present_queue = {own_queue(), desc.game_queue.family_index};
        return;
    }
    desc.lock_queue = [](void*, VkQueue) {
        display->host_lock_.lock();
        display->lock_holder_ = std::this_thread::get_id();
    };
    desc.unlock_queue = [](void*, VkQueue) {
        display->lock_holder_ = std::thread::id();
        display->host_lock_.unlock();
    };
}

vnr_presenter_swapchain MockDisplay::make_swapchain(VkFormat format, vnr_size size, uint32_t image_count) {
    images_.clear();
    free_.clear();
    on_screen_.clear();
    reports_.clear();
    read_back_.clear();
    acquire_result = present_result = VK_SUCCESS;
    for (uint32_t index = 0; index < image_count; ++index) {
        images_.emplace_back(device_, tools::gpu::ImageDesc{format, size.width, size.height});
        free_.push_back(index);
    }
    read_back_.emplace_back(device_, images_.front().byte_size(), VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    return {.swapchain = reinterpret_cast<VkSwapchainKHR>(this),
            .format = format,
            .size = size,
            .timing_stages = ext::kQueueOperationsEnd | ext::kFirstPixelOut};
}

}  // namespace vernier::tests
