#include "auto_upscaling.hpp"

namespace example {

AutoUpscaling::AutoUpscaling(const vnr_device* device, const vnr_context_desc& desc, const vnr_vk_context_desc& vk_desc,
                             std::string& saved)
    : device_(device), desc_(desc), vk_desc_(vk_desc), saved_(saved) {
    vnr_auto_desc auto_desc{};
    auto_desc.budget_milliseconds = 2.0F;
    auto_desc.either_stage = true;
    vernier::check(vnr_vk_auto_create(device_, &desc_, &vk_desc_, &auto_desc, vernier::out(chooser_)));
    vnr_auto_load(chooser_.get(), saved_.data(), saved_.size());  // if it is damaged, measure again

    vnr_auto_pick pick{};
    vernier::check(vnr_auto_get_pick(chooser_.get(), &pick));
    create_context(pick);
}

void AutoUpscaling::create_context(const vnr_auto_pick& pick) {
    desc_.upscaler = pick.choice.upscaler;
    desc_.options = pick.choice.options;
    vernier::check(vnr_vk_context_create(device_, &desc_, &vk_desc_, vernier::out(context_)));
}

void AutoUpscaling::record(vnr_frame frame, const vnr_vk_frame& vk_frame) {
    if (!desc_.options.sharpen) {
        frame.sharpness = 0;  // the pick may be an upscaler that cannot sharpen
    }
    if (chooser_) {
        vernier::check(vnr_vk_auto_record(chooser_.get(), &frame, &vk_frame));
    }
    vernier::check(vnr_vk_record(context_.get(), &frame, &vk_frame));
}

void AutoUpscaling::between_frames(const std::function<void()>& wait_for_gpu) {
    if (!chooser_) {
        return;
    }
    vnr_auto_prepare(chooser_.get());  // if it fails, the rules' pick becomes final

    vnr_auto_pick pick{};
    vernier::check(vnr_auto_get_pick(chooser_.get(), &pick));
    if (pick.state == VNR_AUTO_MEASURED) {
        saved_ = vernier::saved_text(chooser_.get());
        wait_for_gpu();
        create_context(pick);
    }
    if (pick.is_final) {
        chooser_.reset();
    }
}

}  // namespace example
