#include "core/vulkan_spy.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <map>
#include <new>
#include <optional>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include "backends/vulkan/functions.hpp"

namespace vernier::tests {
namespace {

VulkanSpy* spy = nullptr;
thread_local bool counting_allocations = false;

// Stops counting allocations for as long as it lives.
struct InsideVulkan {
    ~InsideVulkan() { counting_allocations = was_counting; }
    bool was_counting = std::exchange(counting_allocations, false);
};

#define VNR_ALL_FUNCTIONS(X)     \
    VNR_VK_INSTANCE_FUNCTIONS(X) \
    VNR_VK_DEBUG_FUNCTIONS(X) VNR_VK_NETWORK_FUNCTIONS(X) VNR_VK_MATRIX_FUNCTIONS(X) VNR_VK_DEVICE_FUNCTIONS(X)
#define VNR_TAG(function)                                              \
    struct function##Tag { /* NOLINT(readability-identifier-naming) */ \
        static constexpr std::string_view kName = #function;           \
        static inline PFN_##function real = nullptr;                   \
    };
VNR_ALL_FUNCTIONS(VNR_TAG)
#undef VNR_TAG

// ---- The made-up driver ----

uint64_t last_handle = uint64_t{1} << 32;  // beyond those that tests make up for their own objects
std::map<VkImage, VkExtent3D> image_extents;
std::array<char, 1 << 20> mapped_memory;
std::map<VkBuffer, VkDeviceSize> storage_buffer_sizes;
size_t buffer_size = 0;  // of the latest that is no storage buffer

template <typename Tag, typename... Arguments>
void answer(Tag /*function*/, Arguments... arguments) {
    if constexpr (Tag::kName.starts_with("vkCreate") || Tag::kName.starts_with("vkAllocate")) {
        const std::tuple all(arguments...);
        auto* handle = std::get<sizeof...(Arguments) - 1>(all);
        *handle = reinterpret_cast<std::remove_pointer_t<decltype(handle)>>(++last_handle);
        if constexpr (Tag::kName == "vkCreateImage") {
            image_extents[*handle] = std::get<1>(all)->extent;
        } else if constexpr (Tag::kName == "vkCreateBuffer") {
            const VkBufferCreateInfo& info = *std::get<1>(all);
            if ((info.usage & VK_BUFFER_USAGE_STORAGE_BUFFER_BIT) != 0) {
                storage_buffer_sizes[*handle] = info.size;
            } else {
                buffer_size = info.size;
            }
        }
    }
}

void answer(vkGetPhysicalDevicePropertiesTag, VkPhysicalDevice, VkPhysicalDeviceProperties* properties) {
    *properties = {.apiVersion = VK_API_VERSION_1_1,
                   .driverVersion = spy->driver_version,
                   .limits = {.maxImageDimension2D = VulkanSpy::kMaxImageSize,
                              .maxStorageBufferRange = 1U << 27U,
                              .bufferImageGranularity = VulkanSpy::kBufferImageGranularity,
                              .maxPerStageDescriptorStorageBuffers = 8,
                              .maxPerStageDescriptorStorageImages = spy->storage_images,
                              .maxComputeSharedMemorySize = spy->shared_memory_bytes,
                              .maxComputeWorkGroupInvocations = 1024,
                              .maxComputeWorkGroupSize = {256, 128, 64},
                              .minUniformBufferOffsetAlignment = 256,
                              .maxFramebufferWidth = VulkanSpy::kMaxFramebufferSize,
                              .maxFramebufferHeight = VulkanSpy::kMaxFramebufferSize,
                              .timestampPeriod = 1000.0F}};
    spy->gpu_name.copy(properties->deviceName, sizeof(properties->deviceName) - 1);
}

void answer(vkGetPhysicalDeviceProperties2Tag, VkPhysicalDevice, VkPhysicalDeviceProperties2* properties) {
    if (static_cast<VkBaseOutStructure*>(properties->pNext)->sType ==
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES) {
        static_cast<VkPhysicalDeviceSubgroupProperties*>(properties->pNext)->subgroupSize = spy->subgroup_size;
    } else {
        static_cast<VkPhysicalDeviceShaderIntegerDotProductProperties*>(properties->pNext)
            ->integerDotProduct4x8BitPackedSignedAccelerated = spy->accelerates_dot_products ? VK_TRUE : VK_FALSE;
    }
}

void answer(vkGetPhysicalDeviceCooperativeMatrixPropertiesKHRTag, VkPhysicalDevice, uint32_t* count,
            VkCooperativeMatrixPropertiesKHR* products) {
    *count = static_cast<uint32_t>(spy->matrix_products.size());
    std::ranges::copy(spy->matrix_products, products);
}

void answer(vkGetPhysicalDeviceFormatPropertiesTag, VkPhysicalDevice, VkFormat, VkFormatProperties* properties) {
    *properties = {.optimalTilingFeatures = ~0U};
}

void answer(vkGetPhysicalDeviceMemoryPropertiesTag, VkPhysicalDevice, VkPhysicalDeviceMemoryProperties* properties) {
    *properties = {.memoryTypeCount = 2,
                   .memoryTypes = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
                                   {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT}}};
}

void answer(vkGetPhysicalDeviceQueueFamilyPropertiesTag, VkPhysicalDevice, uint32_t* count,
            VkQueueFamilyProperties* families) {
    *count = 2;
    families[VulkanSpy::kGraphicsFamily] = {VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT, 1, 36};
    families[VulkanSpy::kComputeFamily] = {VK_QUEUE_COMPUTE_BIT, 1, 0};
}

void answer(vkGetImageMemoryRequirementsTag, VkDevice, VkImage image, VkMemoryRequirements* needs) {
    *needs = {VkDeviceSize{4} * image_extents[image].width * image_extents[image].height, 256, 0b01};
}

void answer(vkGetBufferMemoryRequirementsTag, VkDevice, VkBuffer buffer, VkMemoryRequirements* needs) {
    *needs = {storage_buffer_sizes.contains(buffer) ? storage_buffer_sizes[buffer] : mapped_memory.size(), 256, 0b11};
}

void answer(vkMapMemoryTag, VkDevice, VkDeviceMemory, VkDeviceSize, VkDeviceSize, VkMemoryMapFlags, void** data) {
    std::fill_n(mapped_memory.begin(), buffer_size, 0);
    *data = mapped_memory.data();
}

// A tick is a microsecond, and the 36-bit counter wraps during the first.
void answer(vkGetQueryPoolResultsTag, VkDevice, VkQueryPool, uint32_t, uint32_t count, size_t, void* data, VkDeviceSize,
            VkQueryResultFlags) {
    constexpr uint64_t kWrap = uint64_t{1} << 36;
    for (uint32_t query = 0; query < count; ++query) {
        static_cast<uint64_t*>(data)[query] = (kWrap - 100 + spy->microseconds_per_pass * query) % kWrap;
    }
}

// ---- The transcript ----

struct Transcript {
    // Numbers and flat structs as they are, objects by their order of appearance, and other pointers not at all.
    template <typename... Values>
    void add(const Values&... values) {
        (add_one(values), ...);
    }

    template <typename Value>
    void add_one(const Value& value) {
        if constexpr (!std::is_pointer_v<Value>) {
            text.append(reinterpret_cast<const char*>(&value), sizeof(value));
        } else if constexpr (!std::is_const_v<std::remove_pointer_t<Value>>) {
            add_one(objects.emplace(value, objects.size()).first->second);
        }
    }

    std::string text;
    std::map<const void*, size_t> objects;
};
std::optional<Transcript> transcript;

template <typename Tag, typename... Arguments>
void transcribe(Tag /*function*/, Arguments... arguments) {
    constexpr std::string_view kName = Tag::kName;
    [[maybe_unused]] const std::tuple all(arguments...);
    if constexpr (kName.starts_with("vkCmd")) {
        transcript->text += kName;
        transcript->add(arguments...);
    }
    if constexpr (kName == "vkCmdPipelineBarrier") {
        for (const VkImageMemoryBarrier& barrier : std::span(std::get<9>(all), std::get<8>(all))) {
            transcript->add(barrier.image, barrier.oldLayout, barrier.newLayout, barrier.srcAccessMask);
        }
    } else if constexpr (kName == "vkCmdBindDescriptorSets") {
        transcript->add(*std::get<5>(all));
    } else if constexpr (kName == "vkCmdBeginRenderPass") {
        transcript->add(std::get<1>(all)->renderPass, std::get<1>(all)->framebuffer, std::get<1>(all)->renderArea);
    } else if constexpr (kName == "vkUpdateDescriptorSets") {
        for (const VkWriteDescriptorSet& write : std::span(std::get<2>(all), std::get<1>(all))) {
            transcript->add(write.dstBinding, write.pImageInfo == nullptr ? nullptr : write.pImageInfo->imageView);
            transcript->add(write.pBufferInfo == nullptr ? nullptr : write.pBufferInfo->buffer);
        }
    }
}

// ---- Watching, after a call has succeeded ----

// They come first in a module, each as two words.
void note_capabilities(const VkShaderModuleCreateInfo& info) {
    constexpr size_t kHeaderWords = 5;
    constexpr uint32_t kOpCapability = 2U << 16U | 17U;
    for (const uint32_t* word = info.pCode + kHeaderWords; *word == kOpCapability; word += 2) {
        spy->capabilities.insert(word[1]);
    }
}

void note_compute_stage(const VkPipelineShaderStageCreateInfo& stage) {
    spy->compute_stage_flags |= stage.flags;
    if (const VkSpecializationInfo* constants = stage.pSpecializationInfo) {
        for (const VkSpecializationMapEntry& entry : std::span(constants->pMapEntries, constants->mapEntryCount)) {
            std::memcpy(&spy->compute_constants[entry.constantID],
                        static_cast<const char*>(constants->pData) + entry.offset, sizeof(uint32_t));
        }
    }
}

template <typename Tag, typename... Arguments>
void watch(Tag /*function*/, Arguments... arguments) {
    constexpr std::string_view kName = Tag::kName;
    [[maybe_unused]] const std::tuple all(arguments...);
    spy->live_objects += kName.starts_with("vkCreate") || kName == "vkAllocateMemory" ? 1 : 0;
    spy->live_objects -= kName.starts_with("vkDestroy") || kName == "vkFreeMemory" ? 1 : 0;
    if (transcript) {
        transcribe(Tag{}, arguments...);
    }
    if constexpr (kName == "vkCreateShaderModule") {
        note_capabilities(*std::get<1>(all));
    } else if constexpr (kName.ends_with("Pipelines")) {
        spy->pipeline_caches.push_back(std::get<1>(all));
        if constexpr (kName == "vkCreateComputePipelines") {
            note_compute_stage(std::get<3>(all)->stage);
        }
    } else if constexpr (kName == "vkCmdUpdateBuffer") {
        spy->uploaded.append(static_cast<const char*>(std::get<4>(all)), std::get<3>(all));
    } else if constexpr (kName == "vkCmdBeginDebugUtilsLabelEXT") {
        spy->labels.emplace_back(std::get<1>(all)->pLabelName);
    } else if constexpr (kName == "vkCreateRenderPass") {
        const VkRenderPassCreateInfo& info = *std::get<1>(all);
        spy->render_passes[*std::get<3>(all)].assign(info.pAttachments, info.pAttachments + info.attachmentCount);
    } else if constexpr (kName == "vkCmdBeginRenderPass") {
        spy->draws.push_back({spy->render_passes[std::get<1>(all)->renderPass], std::get<1>(all)->renderArea});
    } else if constexpr (kName == "vkCmdSetViewport") {
        const VkViewport& viewport = *std::get<3>(all);
        spy->draws.back().viewport = {{static_cast<int32_t>(viewport.x), static_cast<int32_t>(viewport.y)},
                                      {static_cast<uint32_t>(viewport.width), static_cast<uint32_t>(viewport.height)}};
    } else if constexpr (kName == "vkCmdSetScissor") {
        spy->draws.back().scissor = *std::get<3>(all);
    } else if constexpr (kName == "vkCmdPipelineBarrier") {
        spy->barrier_stages |= std::get<1>(all) | std::get<2>(all);
        spy->barriers.insert(spy->barriers.end(), std::get<9>(all), std::get<9>(all) + std::get<8>(all));
    } else if constexpr (kName == "vkGetPhysicalDeviceFormatProperties") {
        std::get<2>(all)->optimalTilingFeatures &= ~spy->withheld_features;
    } else if constexpr (kName == "vkGetPhysicalDeviceQueueFamilyProperties") {
        std::for_each_n(std::get<2>(all), *std::get<1>(all),
                        [](VkQueueFamilyProperties& family) { family.queueFlags &= ~spy->withheld_queue_flags; });
    }
}

template <typename Tag, typename Result, typename... Arguments>
VKAPI_ATTR Result VKAPI_CALL intercept(Arguments... arguments) {
    const InsideVulkan inside;
    spy->calls.push_back(Tag::kName);
    if constexpr (std::is_same_v<Result, VkResult>) {
        VkResult result = VK_SUCCESS;
        if (spy->calls_until_failure >= 0 && spy->calls_until_failure-- == 0) {
            result = spy->failure;
            if constexpr (Tag::kName.starts_with("vkCreate") || Tag::kName.starts_with("vkAllocate")) {
                answer(Tag{}, arguments...);  // what a failed call leaves in its handle is undefined
            }
        } else if (Tag::real != nullptr) {
            result = Tag::real(arguments...);
        } else {
            answer(Tag{}, arguments...);
        }
        if (result == VK_SUCCESS) {
            watch(Tag{}, arguments...);
        }
        return result;
    } else if constexpr (std::is_void_v<Result>) {
        Tag::real != nullptr ? Tag::real(arguments...) : answer(Tag{}, arguments...);
        watch(Tag{}, arguments...);
    } else {
        const auto [device, name] = std::tuple(arguments...);  // vkGetDeviceProcAddr
        return VulkanSpy::get_instance_proc_addr(nullptr, name);
    }
}

template <typename Tag, typename Result, typename... Arguments>
PFN_vkVoidFunction hook(Result (*&real)(Arguments...), VkInstance instance) {
    real = spy->driver == nullptr
               ? nullptr
               : reinterpret_cast<Result (*)(Arguments...)>(spy->driver(instance, Tag::kName.data()));
    return reinterpret_cast<PFN_vkVoidFunction>(&intercept<Tag, Result, Arguments...>);
}

void* counted(void* memory) {
    if (counting_allocations) {
        ++spy->heap_allocations;
    }
    return memory;
}

}  // namespace

VulkanSpy::VulkanSpy(PFN_vkGetInstanceProcAddr real_driver) : driver(real_driver) {
    spy = this;
    counting_allocations = true;
}

VulkanSpy::~VulkanSpy() {
    counting_allocations = false;
    spy = nullptr;
    transcript.reset();
}

void VulkanSpy::start_transcript() { transcript.emplace(); }

std::string VulkanSpy::take_transcript(bool with_constants) {
    return std::exchange(transcript->text, {}).append(mapped_memory.data(), with_constants ? buffer_size : 0);
}

PFN_vkVoidFunction VulkanSpy::get_instance_proc_addr(VkInstance instance, const char* name) {
    static VkInstance last_instance = nullptr;  // an instance also knows its devices' functions
    last_instance = instance != nullptr ? instance : last_instance;
#define VNR_HOOK(function)                                              \
    if (name == function##Tag::kName) {                                 \
        return hook<function##Tag>(function##Tag::real, last_instance); \
    }
    VNR_ALL_FUNCTIONS(VNR_HOOK)
#undef VNR_HOOK
    return nullptr;
}

size_t VulkanSpy::count(std::string_view prefix) const {
    return static_cast<size_t>(
        std::count_if(calls.begin(), calls.end(), [&](std::string_view call) { return call.starts_with(prefix); }));
}

}  // namespace vernier::tests

// What a standard container inside the library would call. Its own allocations are counted through vnr_callbacks.
// Not inlined, or GCC takes the pairing of new and free for a mistake.
[[gnu::noinline]] void* operator new(size_t size) { return vernier::tests::counted(std::malloc(size)); }
void* operator new(size_t size, const std::nothrow_t&) noexcept { return operator new(size); }
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { operator delete(memory); }

// What the library calls when the host lends it no allocator.
void* operator new(size_t size, std::align_val_t alignment, const std::nothrow_t&) noexcept {
    using vernier::tests::spy;
    const bool fails = vernier::tests::counting_allocations && spy->heap_allocations_until_failure >= 0 &&
                       spy->heap_allocations_until_failure-- == 0;
    return fails ? nullptr : operator new(size, alignment);
}
