// An upscaler that chooses itself. docs/auto.md walks through auto_upscaling.cpp.
#pragma once

#include <vernier/vulkan.h>

#include <functional>
#include <string>
#include <vernier/vernier.hpp>

namespace example {

class AutoUpscaling {
public:
    // `saved` stands for an entry in the game's settings. The output image must suit both stages.
    AutoUpscaling(const vnr_device* device, const vnr_context_desc& desc, const vnr_vk_context_desc& vk_desc,
                  std::string& saved);

    void record(vnr_frame frame, const vnr_vk_frame& vk_frame);
    void between_frames(const std::function<void()>& wait_for_gpu);

    // For the jitter and the mip bias.
    [[nodiscard]] const vnr_upscaler* upscaler() const { return desc_.upscaler; }
    [[nodiscard]] bool is_settled() const { return !chooser_; }

private:
    void create_context(const vnr_auto_pick& pick);

    const vnr_device* device_;
    vnr_context_desc desc_;
    vnr_vk_context_desc vk_desc_;
    std::string& saved_;
    vernier::UniqueAuto chooser_;
    vernier::UniqueContext context_;
};

}  // namespace example
