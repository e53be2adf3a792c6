#include "runner/device.hpp"

#include "runner/gl_device.hpp"
#include "runner/vulkan_device.hpp"

namespace vernier::tools {

vnr_form Context::form() const {
    vnr_form form{};
    check(vnr_context_form(handle(), &form));
    return form;
}

vnr_auto_pick Chooser::pick() const {
    vnr_auto_pick pick{};
    check(vnr_auto_get_pick(handle(), &pick));
    return pick;
}

std::unique_ptr<Device> open_device(const DeviceOptions& options) {
    if (options.backend == Backend::kVulkan) return std::make_unique<VulkanDevice>(options);
    return open_gl_device(options);
}

TextureUse output_use(const vnr_context_desc& desc) {
    if (desc.upscaler != nullptr && desc.upscaler->compute_only) return {.compute_output = true};
    TextureUse use;
    const auto add = [&use](const vnr_options& options) {
        (options.stage == VNR_STAGE_COMPUTE ? use.compute_output : use.fragment_output) = true;
    };
    add(desc.options);
    for (const vnr_options& options : std::span(desc.other_options, desc.other_option_count)) add(options);
    return use;
}

}  // namespace vernier::tools
