// Stands in for your engine's graphics layer. It is the plainest Vulkan: every image stays in the GENERAL layout, each
// pass waits for all earlier work, and a frame must finish before the next is recorded.
#pragma once

#include <vernier/pass_list.h>

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "gpu/resources.hpp"

namespace example {

namespace gpu = vernier::tools::gpu;

// How the engine gets from the language that it asks for to what its device takes.
struct ShaderCompiler {
    static std::vector<uint32_t> copy_words(const vnr_code& code, VkShaderStageFlagBits stage);

    std::function<std::vector<uint32_t>(const vnr_code&, VkShaderStageFlagBits)> compile = copy_words;
    uint32_t storage_shift = 0;  // what it adds to the slots of a dispatch's targets and buffers
};

VkFormat to_vulkan(vnr_format format);
gpu::Image create_image(const gpu::Device& device, const vnr_list_image& wanted);
gpu::Buffer create_buffer(const gpu::Device& device, const vnr_list_image& wanted);

class Pipeline {
public:
    Pipeline(const gpu::Device& device, const ShaderCompiler& compiler, const vnr_list_pipeline& wanted,
             VkFormat output_format);
    ~Pipeline();
    Pipeline(Pipeline&&) noexcept;

    // `images` and `buffers` are indexed by Vernier's numbers.
    void run(VkCommandBuffer commands, const vnr_pass& pass, std::span<const gpu::Image* const> images,
             std::span<const gpu::Buffer* const> buffers, const gpu::Buffer& constants);

private:
    struct Objects;
    std::unique_ptr<Objects> objects_;
};

}  // namespace example
