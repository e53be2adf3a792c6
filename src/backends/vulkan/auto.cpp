// The Vulkan functions of <vernier/auto.h>.
#include <cinttypes>
#include <cstdio>

#include "backends/vulkan/barriers.hpp"
#include "backends/vulkan/context.hpp"
#include "control/auto/chooser.hpp"

namespace vernier::vulkan {
namespace {

// Waits for all earlier work and holds up all later, so that a trial's time is its own. The image ends as it began.
void isolate(vnr_vk_image& image) {
    const VkImageLayout layout = image.before.layout;
    image.after = {layout == VK_IMAGE_LAYOUT_UNDEFINED ? image.after.layout : layout};
    image.before = {layout};
}

class Chooser final : public choosing::BackendChooser<Context, ContextSetup, Device, vnr_vk_context_desc> {
public:
    using BackendChooser::BackendChooser;

    // Not every driver changes its version with its compiler, but that must change the cache's UUID.
    vnr_result init() {
        vnr_vk_context_desc& vk_desc = backend_desc();
        vk_desc.persistent_memory = vk_desc.scratch_memory = {};  // which are for the host's context
        const VkPhysicalDeviceProperties& gpu = device().properties();
        const Digest cache = Digest().add({reinterpret_cast<const char*>(gpu.pipelineCacheUUID), VK_UUID_SIZE});
        choosing::Line driver{};
        std::snprintf(driver.data(), driver.size(), "Vulkan %04x:%04x %08x %016" PRIx64, gpu.vendorID, gpu.deviceID,
                      gpu.driverVersion, cache.value());
        Digest question;
        question.add(vk_desc.output_format).add(vk_desc.queue_family_index).add(vk_desc.ui_subpass);
        question.add(vk_desc.output_hook.module_count != 0)
            .add(device().has_float16())
            .add(device().matrices() != nullptr)
            .add(device().dot_products() == DotProducts::kAccelerated);
        return ask(gpu.deviceName, driver.data(), question);
    }

    vnr_result record(const vnr_frame& frame, const vnr_vk_frame& vk_frame) {
        images_ = vk_frame;
        images_.draw_ui = nullptr;
        for (vnr_vk_image* image : {&images_.color, &images_.depth, &images_.motion, &images_.reactive,
                                    &images_.exposure, &images_.opaque_color, &images_.output}) {
            isolate(*image);
        }
        return record_trials(frame);
    }

private:
    vnr_result record_trial(vnr_context& context, const vnr_frame& frame) override {
        const vnr_vk_image& color = images_.color;
        const vnr_vk_image& output = images_.output;
        if (color.image != VK_NULL_HANDLE && color.image == output.image && color.mip_level == output.mip_level &&
            color.array_layer == output.array_layer) {
            return choosing::refuse_trials_in_place();
        }
        VNR_TRY(static_cast<Context&>(context).record(frame, images_));
        if (output.before.layout == VK_IMAGE_LAYOUT_UNDEFINED) {
            discard_output();
        }
        return VNR_OK;
    }

    // The host's barrier from UNDEFINED may name no access. The validation layer lets that follow another transition,
    // but not a write.
    void discard_output() const {
        const vnr_vk_image& output = images_.output;
        TrackedImage tracked{output.image,
                             {VK_IMAGE_ASPECT_COLOR_BIT, output.mip_level, 1, output.array_layer, 1},
                             any_work(VK_IMAGE_LAYOUT_UNDEFINED)};
        Barriers barriers;
        barriers.add(tracked, any_work(VK_IMAGE_LAYOUT_GENERAL));
        barriers.record(device(), images_.command_buffer);
    }

    vnr_vk_frame images_{};
};

}  // namespace
}  // namespace vernier::vulkan

using namespace vernier;
using namespace vernier::vulkan;

vnr_result vnr_vk_auto_create(const vnr_device* device, const vnr_context_desc* desc,
                              const vnr_vk_context_desc* vk_desc, const vnr_auto_desc* auto_desc, vnr_auto** chooser) {
    return Chooser::create<Chooser>(device, desc, vk_desc, auto_desc, chooser);
}

vnr_result vnr_vk_auto_record(vnr_auto* chooser, const vnr_frame* frame, const vnr_vk_frame* vk_frame) {
    return with<Chooser>(chooser, "chooser", [&](Chooser& own) {
        VNR_TRY(require(frame, "frame"));
        VNR_TRY(require(vk_frame, "vk_frame"));
        return own.record(*frame, *vk_frame);
    });
}
