// The part of VK_EXT_present_timing (revision 3) that is used, laid out as in the registry. Vulkan's headers have it
// only from 1.4.335 on, and a library built with older ones must serve newer drivers.
#pragma once

#include <vulkan/vulkan_core.h>

namespace vernier::present::ext {

// Of VkPresentStageFlagBitsEXT.
inline constexpr uint32_t kQueueOperationsEnd = 1;
inline constexpr uint32_t kRequestDequeued = 2;
inline constexpr uint32_t kFirstPixelOut = 4;
inline constexpr uint32_t kFirstPixelVisible = 8;

inline constexpr auto kStageLocalDomain = static_cast<VkTimeDomainEXT>(1000208000);

struct TimingProperties {
    VkStructureType type = static_cast<VkStructureType>(1000208001);
    void* next = nullptr;
    uint64_t refresh_duration = 0;
    uint64_t refresh_interval = 0;  // 0 if the kind of display is unknown, and UINT64_MAX for a variable one
};

struct TimeDomains {
    VkStructureType type = static_cast<VkStructureType>(1000208002);
    void* next = nullptr;
    uint32_t count = 0;
    VkTimeDomainEXT* domains = nullptr;
    uint64_t* ids = nullptr;
};

struct Target {
    VkStructureType type = static_cast<VkStructureType>(1000208004);
    const void* next = nullptr;
    uint32_t flags = 0;
    uint64_t time = 0;
    uint64_t domain_id = 0;
    uint32_t queried_stages = 0;
    uint32_t domain_stage = 0;
};

struct Targets {
    VkStructureType type = static_cast<VkStructureType>(1000208003);
    const void* next = nullptr;
    uint32_t swapchain_count = 1;
    const Target* targets = nullptr;
};

struct PastQuery {
    VkStructureType type = static_cast<VkStructureType>(1000208005);
    const void* next = nullptr;
    uint32_t flags = 0;
    VkSwapchainKHR swapchain = VK_NULL_HANDLE;
};

struct StageTime {
    uint32_t stage = 0;
    uint64_t time = 0;  // 0 if the present never reached it
};

struct PastPresent {
    VkStructureType type = static_cast<VkStructureType>(1000208007);
    void* next = nullptr;
    uint64_t present_id = 0;
    uint64_t target_time = 0;
    uint32_t stage_count = 0;
    StageTime* stages = nullptr;
    VkTimeDomainEXT domain{};
    uint64_t domain_id = 0;
    VkBool32 is_complete = VK_FALSE;
};

struct PastPresents {
    VkStructureType type = static_cast<VkStructureType>(1000208006);
    void* next = nullptr;
    uint64_t properties_counter = 0;
    uint64_t domains_counter = 0;
    uint32_t count = 0;
    PastPresent* presents = nullptr;
};

struct SwapchainClock {
    VkStructureType type = static_cast<VkStructureType>(1000208009);
    const void* next = nullptr;
    VkSwapchainKHR swapchain = VK_NULL_HANDLE;
    uint32_t stage = 0;
    uint64_t domain_id = 0;
};

using SetQueueSize = VkResult(VKAPI_PTR*)(VkDevice, VkSwapchainKHR, uint32_t);
using GetTimingProperties = VkResult(VKAPI_PTR*)(VkDevice, VkSwapchainKHR, TimingProperties*, uint64_t*);
using GetTimeDomains = VkResult(VKAPI_PTR*)(VkDevice, VkSwapchainKHR, TimeDomains*, uint64_t*);
using GetPastPresents = VkResult(VKAPI_PTR*)(VkDevice, const PastQuery*, PastPresents*);

}  // namespace vernier::present::ext
