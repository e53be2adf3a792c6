#include "view/auto_choice.hpp"

#include <tuple>

#include "runner/describe.hpp"

namespace vernier::tools::view {
namespace {

// While a slider or the window's edge is dragged, every frame asks anew, and none should compile trials.
constexpr uint32_t kFramesBeforeTrials = 4;

}  // namespace

AutoChoice::AutoChoice(const gpu::Device& device, const vnr_device& vernier, const vnr_context_desc& desc,
                       float budget_milliseconds, Size min_render_size)
    : options_(desc.options) {
    const vnr_vk_context_desc vk_desc = {.queue_family_index = device.graphics_queue().family};
    const vnr_auto_desc question = {
        .budget_milliseconds = budget_milliseconds, .min_render_size = to_api(min_render_size), .either_stage = true};
    check(vnr_vk_auto_create(&vernier, &desc, &vk_desc, &question, out(chooser_)));
}

vnr_auto_pick AutoChoice::pick() const {
    vnr_auto_pick pick{};
    check(vnr_auto_get_pick(chooser_.get(), &pick));
    return pick;
}

void AutoChoice::prepare() {
    if (++frames_ > kFramesBeforeTrials) vnr_auto_prepare(chooser_.get());  // If it fails, the rules' pick stays.
}

void AutoChoice::run_trials(VkCommandBuffer commands, const vnr_frame& frame, const render::LiveFrame& images,
                            const gpu::Image& output) const {
    const vnr_vk_frame vk_frame = render::describe_images(commands, options_, images, output);
    check(vnr_vk_auto_record(chooser_.get(), &frame, &vk_frame));
}

bool same_shaders(const vnr_auto_candidate& one, const vnr_auto_candidate& other) {
    const auto key = [](const vnr_auto_candidate& form) {
        return std::tie(form.upscaler, form.options.stage, form.options.precision, form.options.fetch,
                        form.options.passes);
    };
    return key(one) == key(other);
}

}  // namespace vernier::tools::view
