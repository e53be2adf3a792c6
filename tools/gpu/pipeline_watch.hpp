// Learns what the driver made of the library's pipelines, by standing in for the loader function that it is given.
#pragma once

#include <vulkan/vulkan_core.h>

#include "gpu/pipeline_statistics.hpp"

namespace vernier::tools::gpu {

// While one exists, it notes each pipeline that this thread binds, under the debug label that names the pass.
class PipelineWatch {
public:
    // For one device at a time, which must have pipelineExecutableInfo. Its pipelines then keep their statistics.
    static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_proc_addr(VkInstance instance, const char* name);

    PipelineWatch();
    ~PipelineWatch();
    PipelineWatch(const PipelineWatch&) = delete;
    PipelineWatch& operator=(const PipelineWatch&) = delete;

    // The pipelines must still exist. Vertex shaders are left out, as they run three times in a pass.
    [[nodiscard]] PassStatistics statistics() const;

private:
    struct Calls;

    std::string label_;
    std::map<std::string, VkPipeline> pipelines_;
};

}  // namespace vernier::tools::gpu
