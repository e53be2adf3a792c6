// A Vulkan layer that gives any driver VK_KHR_pipeline_executable_properties, with made-up answers. A pipeline's
// "Instructions" is the length in words of its fragment or compute shader, so that a test can tell one pipeline from
// another. It serves one instance and one device at a time.
#include <string.h>
#include <vulkan/vk_layer.h>

enum { kMostObjects = 4096 };

// A shader module, or a pipeline.
typedef struct Object {
    const void* handle;
    uint64_t words;
    VkShaderStageFlags stage;
    VkPipelineCreateFlags flags;
} Object;

static Object objects[kMostObjects];
static size_t object_count;
static VkInstance the_instance;
static PFN_vkGetInstanceProcAddr next_instance_function;
static PFN_vkGetDeviceProcAddr next_device_function;
static PFN_vkEnumerateDeviceExtensionProperties next_extensions;
static PFN_vkGetPhysicalDeviceFeatures2 next_features;
static VkBool32 is_enabled;

#define NEXT_OF_INSTANCE(name) ((PFN_##name)next_instance_function(the_instance, #name))
#define NEXT_OF_DEVICE(name) ((PFN_##name)next_device_function(device, #name))

// The newest, as handles are used again.
static Object find(const void* handle) {
    size_t index = object_count;
    while (index > 1 && objects[index - 1].handle != handle) --index;
    return objects[index - 1];
}

static VkResult remember(VkResult result, const Object* object) {
    if (object_count == kMostObjects) return VK_ERROR_OUT_OF_HOST_MEMORY;
    objects[object_count++] = *object;
    return result;
}

static void* in_chain(const void* chain, VkStructureType type) {
    const VkBaseInStructure* link = chain;
    while (link != NULL && link->sType != type) link = link->pNext;
    return (void*)link;
}

static VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                                VkInstance* instance) {
    VkLayerInstanceCreateInfo* link = in_chain(info, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    while (link->function != VK_LAYER_LINK_INFO) link = in_chain(link->pNext, link->sType);
    next_instance_function = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    the_instance = VK_NULL_HANDLE;
    const VkResult result = NEXT_OF_INSTANCE(vkCreateInstance)(info, allocator, instance);
    the_instance = *instance;
    next_extensions = NEXT_OF_INSTANCE(vkEnumerateDeviceExtensionProperties);
    next_features = NEXT_OF_INSTANCE(vkGetPhysicalDeviceFeatures2);
    return result;
}

static VkResult list_extensions(VkPhysicalDevice device, const char* layer, uint32_t* count,
                                VkExtensionProperties* extensions) {
    if (extensions != NULL) {
        extensions[--*count] = (VkExtensionProperties){VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME, 1};
    }
    const VkResult result = next_extensions(device, layer, count, extensions);
    ++*count;
    return result;
}

static VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR* feature_in(const void* chain) {
    return in_chain(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR);
}

static void get_features(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* features) {
    next_features(device, features);
    if (feature_in(features) != NULL) feature_in(features)->pipelineExecutableInfo = VK_TRUE;
}

static VkResult create_device(VkPhysicalDevice physical_device, const VkDeviceCreateInfo* info,
                              const VkAllocationCallbacks* allocator, VkDevice* device) {
    VkLayerDeviceCreateInfo* link = in_chain(info, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    while (link->function != VK_LAYER_LINK_INFO) link = in_chain(link->pNext, link->sType);
    const PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)link->u.pLayerInfo->pfnNextGetInstanceProcAddr(the_instance, "vkCreateDevice");
    next_device_function = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    is_enabled = feature_in(info) != NULL && feature_in(info)->pipelineExecutableInfo;
    if (is_enabled) feature_in(info)->pipelineExecutableInfo = VK_FALSE;  // The driver would refuse it.
    return create(physical_device, info, allocator, device);
}

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo* info,
                              const VkAllocationCallbacks* allocator, VkShaderModule* module) {
    const VkResult result = NEXT_OF_DEVICE(vkCreateShaderModule)(device, info, allocator, module);
    return remember(result, &(Object){*module, info->codeSize / sizeof(uint32_t)});
}

static VkResult create_draw(VkDevice device, VkPipelineCache cache, uint32_t count,
                            const VkGraphicsPipelineCreateInfo* info, const VkAllocationCallbacks* allocator,
                            VkPipeline* pipeline) {
    const VkResult result = NEXT_OF_DEVICE(vkCreateGraphicsPipelines)(device, cache, count, info, allocator, pipeline);
    const VkPipelineShaderStageCreateInfo* fragment =
        &info->pStages[info->pStages[0].stage == VK_SHADER_STAGE_VERTEX_BIT];
    return remember(result, &(Object){*pipeline, find(fragment->module).words, fragment->stage, info->flags});
}

static VkResult create_dispatch(VkDevice device, VkPipelineCache cache, uint32_t count,
                                const VkComputePipelineCreateInfo* info, const VkAllocationCallbacks* allocator,
                                VkPipeline* pipeline) {
    const VkResult result = NEXT_OF_DEVICE(vkCreateComputePipelines)(device, cache, count, info, allocator, pipeline);
    return remember(result, &(Object){*pipeline, find(info->stage.module).words, info->stage.stage, info->flags});
}

static VkResult get_executables(VkDevice device, const VkPipelineInfoKHR* info, uint32_t* count,
                                VkPipelineExecutablePropertiesKHR* executables) {
    (void)device;
    const VkShaderStageFlags stage = find(info->pipeline).stage;
    *count = stage == VK_SHADER_STAGE_COMPUTE_BIT ? 1 : 2;
    for (uint32_t index = 0; executables != NULL && index < *count; ++index) {
        executables[index].stages = index + 1 == *count ? stage : VK_SHADER_STAGE_VERTEX_BIT;
        executables[index].subgroupSize = 32;
        strcpy(executables[index].name, index + 1 < *count ? "Vertex" : *count == 1 ? "Compute" : "Fragment");
    }
    return is_enabled ? VK_SUCCESS : VK_ERROR_FEATURE_NOT_PRESENT;
}

static VkResult get_statistics(VkDevice device, const VkPipelineExecutableInfoKHR* info, uint32_t* count,
                               VkPipelineExecutableStatisticKHR* statistics) {
    (void)device;
    const Object pipeline = find(info->pipeline);
    const VkStructureType type = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    const VkPipelineExecutableStatisticKHR answers[] = {
        {type,
         NULL,
         "Instructions",
         "Words",
         VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR,
         {.u64 = pipeline.words}},
        {type, NULL, "Spare registers", "", VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR, {.i64 = -3}},
        {type, NULL, "Spills", "", VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR, {.b32 = VK_TRUE}},
        {type, NULL, "Occupancy", "", VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR, {.f64 = 0.75}}};
    *count = sizeof answers / sizeof answers[0];
    if (statistics != NULL) memcpy(statistics, answers, sizeof answers);
    return (pipeline.flags & VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR) != 0 ? VK_SUCCESS : VK_ERROR_UNKNOWN;
}

#define ANSWER(vulkan_name, function) \
    if (strcmp(name, vulkan_name) == 0) return (PFN_vkVoidFunction)(function)

// The layer's manifest names these two.
PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
    ANSWER("vkGetDeviceProcAddr", device_function);
    ANSWER("vkCreateShaderModule", create_module);
    ANSWER("vkCreateGraphicsPipelines", create_draw);
    ANSWER("vkCreateComputePipelines", create_dispatch);
    ANSWER("vkGetPipelineExecutablePropertiesKHR", get_executables);
    ANSWER("vkGetPipelineExecutableStatisticsKHR", get_statistics);
    return next_device_function(device, name);
}

PFN_vkVoidFunction instance_function(VkInstance instance, const char* name) {
    ANSWER("vkGetInstanceProcAddr", instance_function);
    ANSWER("vkGetDeviceProcAddr", device_function);
    ANSWER("vkCreateInstance", create_instance);
    ANSWER("vkEnumerateDeviceExtensionProperties", list_extensions);
    ANSWER("vkGetPhysicalDeviceFeatures2", get_features);
    ANSWER("vkCreateDevice", create_device);
    return next_instance_function != NULL ? next_instance_function(instance, name) : NULL;
}
