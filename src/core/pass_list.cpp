// Plans a frame with no device, to show what it would run.
#include <algorithm>

#include "core/error.hpp"
#include "core/plan.hpp"
#include "core/setup.hpp"
#include "core/timeline.hpp"

namespace vernier {
namespace {

// The second of two frames, so that it is no reset.
vnr_result make_steady_frame(const Setup& setup, const vnr_steady_frame& steady, CheckedFrame& checked) {
    Placements placements;
    for (const Image* image : kHostImages) {
        if (setup.needs(setup.choices()[0], image->host)) {
            placements[image->host] = {.image_size = setup.capacity().display_size};
        }
    }
    vnr_frame frame{.exposure = steady.no_exposure ? 0.0F : 1.0F, .sharpness = steady.sharpness};
    for (size_t diagonal = 0; diagonal < 16; diagonal += 5) {
        frame.view[diagonal] = frame.projection[diagonal] = 1.0F;
    }
    Timeline timeline;
    VNR_TRY(timeline.check(setup, frame, placements, checked));
    timeline.advance(checked);
    constexpr size_t kTranslationX = 12;
    frame.view[kTranslationX] = steady.still_camera ? 0.0F : 0.01F;
    return timeline.check(setup, frame, placements, checked);
}

vnr_spirv spirv_of(const Shader* shader, const Variant& variant) {
    const Spirv words = shader == nullptr ? Spirv{} : shader->module(variant);
    return {words.data(), words.size()};
}

}  // namespace
}  // namespace vernier

vnr_result vnr_list_passes(const vnr_context_desc* desc, const vnr_steady_frame* frame, vnr_pass_list* list) {
    using namespace vernier;
    VNR_TRY(require(desc, "desc"));
    VNR_TRY(require(list, "list"));
    const vnr_steady_frame steady = frame == nullptr ? vnr_steady_frame{} : *frame;
    VNR_TRY(check_reserved(steady, "vnr_steady_frame"));
    Setup setup;
    VNR_TRY(setup.init(*desc, nullptr, {.float16 = steady.float16}));
    CheckedFrame checked;
    VNR_TRY(make_steady_frame(setup, steady, checked));

    const Plan plan(setup.technique(), checked.frame);
    const Variant& variant = checked.frame.variant;
    const Specializations specializations(variant);
    *list = {.form = form_of(variant)};
    for (const Pass& pass : setup.technique().passes) {
        if (pass.runs_in(variant)) {
            const vnr_size work = plan.work(pass).size;
            vnr_pass& listed = list->passes[list->pass_count++];
            listed = {.name = pass.name,
                      .stage = pass.stage,
                      .shader = spirv_of(pass.shader, variant),
                      .vertex_shader = spirv_of(pass.vertex_shader, variant),
                      .specialization_count = specializations.count,
                      .invocations = {work.width * pass.group_size.width, work.height * pass.group_size.height}};
            std::copy(specializations.values.begin(), specializations.values.end(), listed.specializations);
        }
    }
    return VNR_OK;
}
