// All that an engine needs to run Vernier on its own graphics layer. docs/pass-list.md walks through it.
#pragma once

#include <deque>
#include <optional>
#include <vernier/vernier.hpp>

#include "graphics.hpp"

namespace example {

class ListedUpscaler {
public:
    ListedUpscaler(const gpu::Device& device, const vnr_context_desc& desc, const vnr_list_desc& list_desc,
                   VkFormat output_format, const ShaderCompiler& compiler = {});

    // One of the engine's own, for the frames that follow.
    void set_image(vnr_image number, const gpu::Image& image, vnr_offset offset = {});
    void record(VkCommandBuffer commands, const vnr_frame& frame);

private:
    vernier::UniqueContext context_;
    std::deque<gpu::Image> own_images_;
    std::deque<gpu::Buffer> own_buffers_;
    std::vector<const gpu::Image*> images_;  // both by Vernier's numbers
    std::vector<const gpu::Buffer*> buffers_;
    std::vector<Pipeline> pipelines_;
    std::optional<gpu::Buffer> constants_;
    vnr_list_frame places_{};
};

}  // namespace example
