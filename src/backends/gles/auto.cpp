// The OpenGL functions of <vernier/auto.h>.
#include "backends/gles/context.hpp"
#include "control/auto/chooser.hpp"

namespace vernier::gles {
namespace {

class Chooser final : public choosing::BackendChooser<Context, ContextSetup, Device, vnr_gl_context_desc> {
public:
    using BackendChooser::BackendChooser;

    vnr_result init() {
        const vnr_gl_context_desc& gl_desc = backend_desc();
        VNR_TRY(device().check_not_abandoned());
        Digest question;
        question.add(gl_desc.output_format).add(gl_desc.output_to_framebuffer);
        question.add(gl_desc.output_hook.source != nullptr).add(device().features());
        return ask(device().driver().string(GL_RENDERER), device().driver().string(GL_VERSION), question);
    }

    vnr_result record(const vnr_frame& frame, const vnr_gl_frame& gl_frame) {
        images_ = gl_frame;
        images_.output_barriers = 0;  // what follows is an upscale of either stage, not the host's next use
        return record_trials(frame);
    }

private:
    vnr_result record_trial(vnr_context& context, const vnr_frame& frame) override {
        if (images_.color.texture != 0 && images_.color.texture == images_.output.texture) {
            return choosing::refuse_trials_in_place();
        }
        return static_cast<Context&>(context).record(frame, images_);
    }

    vnr_gl_frame images_{};
};

}  // namespace
}  // namespace vernier::gles

using namespace vernier;
using namespace vernier::gles;

vnr_result vnr_gl_auto_create(const vnr_device* device, const vnr_context_desc* desc,
                              const vnr_gl_context_desc* gl_desc, const vnr_auto_desc* auto_desc, vnr_auto** chooser) {
    return Chooser::create<Chooser>(device, desc, gl_desc, auto_desc, chooser);
}

vnr_result vnr_gl_auto_record(vnr_auto* chooser, const vnr_frame* frame, const vnr_gl_frame* gl_frame) {
    return with<Chooser>(chooser, "chooser", [&](Chooser& own) {
        VNR_TRY(require(frame, "frame"));
        VNR_TRY(require(gl_frame, "gl_frame"));
        return own.record(*frame, *gl_frame);
    });
}
