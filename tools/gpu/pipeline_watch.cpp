#include "gpu/pipeline_watch.hpp"

#include <stdexcept>
#include <string_view>

namespace vernier::tools::gpu {
namespace {

VkDevice watched_device = VK_NULL_HANDLE;
PFN_vkCmdBeginDebugUtilsLabelEXT driver_begin_label = nullptr;
thread_local PipelineWatch* current_watch = nullptr;

template <typename Function>
PFN_vkVoidFunction untyped(Function function) {
    return reinterpret_cast<PFN_vkVoidFunction>(function);
}

template <typename Info, auto kCreate>
VKAPI_ATTR VkResult VKAPI_CALL create_with_statistics(VkDevice device, VkPipelineCache cache, uint32_t count,
                                                      const Info* infos, const VkAllocationCallbacks* allocator,
                                                      VkPipeline* pipelines) {
    std::vector<Info> capturing(infos, infos + count);
    for (Info& info : capturing) info.flags |= VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    return kCreate(device, cache, count, capturing.data(), allocator, pipelines);
}

template <typename Item, typename Info>
std::vector<Item> enumerate(const char* function, const Info& info, VkStructureType item_type) {
    using Query = VkResult(VKAPI_PTR*)(VkDevice, const Info*, uint32_t*, Item*);
    const auto query = reinterpret_cast<Query>(vkGetDeviceProcAddr(watched_device, function));
    uint32_t count = 0;
    VkResult result = query(watched_device, &info, &count, nullptr);
    std::vector<Item> items(count, Item{item_type});
    if (result == VK_SUCCESS && count > 0) result = query(watched_device, &info, &count, items.data());
    if (result < 0) throw std::runtime_error(std::string(function) + " failed");
    items.resize(count);
    return items;
}

decltype(Statistic::value) value_of(const VkPipelineExecutableStatisticKHR& statistic) {
    switch (statistic.format) {
        case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
            return statistic.value.b32 != VK_FALSE;
        case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
            return statistic.value.i64;
        case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR:
            return statistic.value.f64;
        default:
            return statistic.value.u64;
    }
}

std::vector<Statistic> statistics_of(VkPipeline pipeline, uint32_t executable) {
    const VkPipelineExecutableInfoKHR info{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline,
                                           executable};
    std::vector<Statistic> statistics;
    for (const auto& each : enumerate<VkPipelineExecutableStatisticKHR>(
             "vkGetPipelineExecutableStatisticsKHR", info, VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR)) {
        statistics.push_back({each.name, each.description, value_of(each)});
    }
    return statistics;
}

}  // namespace

struct PipelineWatch::Calls {
    static VKAPI_ATTR void VKAPI_CALL begin_label(VkCommandBuffer commands, const VkDebugUtilsLabelEXT* label) {
        if (current_watch != nullptr) current_watch->label_ = label->pLabelName;
        driver_begin_label(commands, label);
    }

    static VKAPI_ATTR void VKAPI_CALL bind(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
        if (current_watch != nullptr) current_watch->pipelines_[current_watch->label_] = pipeline;
        vkCmdBindPipeline(commands, point, pipeline);
    }

    static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice device, const char* name) {
        watched_device = device;
        const std::string_view function = name;
        if (function == "vkCmdBindPipeline") return untyped(bind);
        if (function == "vkCreateGraphicsPipelines") {
            return untyped(&create_with_statistics<VkGraphicsPipelineCreateInfo, vkCreateGraphicsPipelines>);
        }
        if (function == "vkCreateComputePipelines") {
            return untyped(&create_with_statistics<VkComputePipelineCreateInfo, vkCreateComputePipelines>);
        }
        return vkGetDeviceProcAddr(device, name);
    }
};

PFN_vkVoidFunction PipelineWatch::get_instance_proc_addr(VkInstance instance, const char* name) {
    const std::string_view function = name;
    if (function == "vkGetDeviceProcAddr") return untyped(Calls::get_device_proc_addr);
    const PFN_vkVoidFunction address = vkGetInstanceProcAddr(instance, name);
    if (function != "vkCmdBeginDebugUtilsLabelEXT" || address == nullptr) return address;
    driver_begin_label = reinterpret_cast<PFN_vkCmdBeginDebugUtilsLabelEXT>(address);
    return untyped(Calls::begin_label);
}

PipelineWatch::PipelineWatch() { current_watch = this; }

PipelineWatch::~PipelineWatch() { current_watch = nullptr; }

PassStatistics PipelineWatch::statistics() const {
    PassStatistics passes;
    for (const auto& [pass, pipeline] : pipelines_) {
        const auto executables = enumerate<VkPipelineExecutablePropertiesKHR>(
            "vkGetPipelineExecutablePropertiesKHR",
            VkPipelineInfoKHR{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, pipeline},
            VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR);
        for (uint32_t index = 0; index < executables.size(); ++index) {
            const VkPipelineExecutablePropertiesKHR& each = executables[index];
            if (each.stages == VK_SHADER_STAGE_VERTEX_BIT) continue;
            Executable executable = {each.name, each.subgroupSize, statistics_of(pipeline, index)};
            if (!executable.statistics.empty()) passes[pass].push_back(std::move(executable));
        }
    }
    return passes;
}

}  // namespace vernier::tools::gpu
