// A context's render passes: one for each set of targets, whichever passes and variants draw to it.
#pragma once

#include <array>
#include <optional>

#include "backends/vulkan/owned.hpp"
#include "core/heap.hpp"

namespace vernier::vulkan {

// By target number. An absent target has no format, and no attachment.
struct TargetFormats {
    std::array<VkFormat, kMaxTargets> formats{};
    uint32_t count = 0;  // up to the last that is present
    std::optional<uint32_t> output;

    TargetFormats(const Pass& pass, const Variant& variant, VkFormat output_format);
    bool operator==(const TargetFormats&) const = default;
};

struct RenderPass {
    TargetFormats targets;
    OwnedRenderPass discarding;
    OwnedRenderPass loading_output;    // for keep_alpha; the two are compatible
    std::optional<uint32_t> ui_index;  // if it has the host's subpass
};

class RenderPasses {
public:
    // Creates it unless it exists.
    vnr_result add(const Device& device, const TargetFormats& targets, bool ui_subpass, const RenderPass*& found);
    // Null past the last.
    [[nodiscard]] VkRenderPass with_ui(uint32_t index) const;

private:
    HeapList<RenderPass> all_;
    uint32_t ui_count_ = 0;
};

}  // namespace vernier::vulkan
