// Stands between the library and Vulkan, to watch its calls or make one fail. With no driver behind it, it answers the
// calls itself, so that the whole API can be tested with no GPU. Only one may exist at a time.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "backends/vulkan/cooperative_matrix.hpp"
#include "vernier/vulkan.h"

namespace vernier::tests {

class VulkanSpy {
public:
    // The made-up device's queue families. The second has no graphics and no timestamps.
    static constexpr uint32_t kGraphicsFamily = 0;
    static constexpr uint32_t kComputeFamily = 1;
    static constexpr uint32_t kMaxImageSize = 8192;
    static constexpr uint32_t kMaxFramebufferSize = 4096;
    static constexpr uint32_t kBufferImageGranularity = 1024;

    // One render pass as it was recorded.
    struct Draw {
        std::vector<VkAttachmentDescription> targets;
        VkRect2D render_area{}, viewport{}, scissor{};
    };

    explicit VulkanSpy(PFN_vkGetInstanceProcAddr real_driver = nullptr);
    ~VulkanSpy();
    VulkanSpy(const VulkanSpy&) = delete;
    VulkanSpy& operator=(const VulkanSpy&) = delete;

    static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_proc_addr(VkInstance instance, const char* name);

    // The calls so far whose names begin with `prefix`.
    [[nodiscard]] size_t count(std::string_view prefix) const;

    // On the made-up driver: the commands since the last call, and perhaps the constants as they now are.
    // Objects are numbered as they first appear after start_transcript(), so two contexts can give equal ones.
    void start_transcript();
    std::string take_transcript(bool with_constants);

    // What it saw.
    std::vector<std::string_view> calls;
    std::vector<std::string> labels;
    std::vector<VkImageMemoryBarrier> barriers;
    VkPipelineStageFlags barrier_stages = 0;
    std::vector<VkPipelineCache> pipeline_caches;
    std::map<VkRenderPass, std::vector<VkAttachmentDescription>> render_passes;
    std::vector<Draw> draws;
    std::set<uint32_t> capabilities;                 // that shader modules declared
    std::map<uint32_t, uint32_t> compute_constants;  // the latest value of each constant_id
    VkPipelineShaderStageCreateFlags compute_stage_flags = 0;
    std::string uploaded;  // by vkCmdUpdateBuffer
    int live_objects = 0;
    size_t heap_allocations = 0;  // by operator new, other than within a Vulkan call

    // What it is to do.
    int calls_until_failure = -1;  // counts the calls that can fail; negative for none
    VkResult failure = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    int heap_allocations_until_failure = -1;     // of the library's own, when the host lends it no allocator
    VkFormatFeatureFlags withheld_features = 0;  // from every format
    VkQueueFlags withheld_queue_flags = 0;       // from every queue family
    std::string_view gpu_name = "Made-up GPU";   // this and those that follow are the made-up driver's
    uint32_t driver_version = 1;
    uint64_t microseconds_per_pass = 500;
    uint32_t shared_memory_bytes = 32768;
    uint32_t storage_images = 8;
    uint32_t subgroup_size = 32;
    std::vector<VkCooperativeMatrixPropertiesKHR> matrix_products;
    bool accelerates_dot_products = false;
    const PFN_vkGetInstanceProcAddr driver;
};

}  // namespace vernier::tests
