// Plans a frame with no device, to show what it would run.
#include <algorithm>

#include "core/error.hpp"
#include "core/plan.hpp"
#include "core/setup.hpp"
#include "core/timeline.hpp"

namespace vernier {
namespace {

// The second of two frames, so that it is no reset.
vnr_result make_steady_frame(const Setup& setup, CheckedFrame& checked) {
    Placements placements;
    for (const Image* image : kHostImages) {
        if (setup.needs(0, image->host)) {
            placements[image->host] = {.image_size = setup.capacity().display_size};
        }
    }
    vnr_frame frame{};
    for (size_t diagonal = 0; diagonal < 16; diagonal += 5) {
        frame.view[diagonal] = frame.projection[diagonal] = 1.0F;
    }
    Timeline timeline;
    VNR_TRY(timeline.check(setup, frame, placements, checked));
    timeline.advance(checked);
    return timeline.check(setup, frame, placements, checked);
}

vnr_spirv spirv_of(const Shader* shader) {
    return shader == nullptr ? vnr_spirv{} : vnr_spirv{shader->module().data(), shader->module().size()};
}

}  // namespace
}  // namespace vernier

vnr_result vnr_list_passes(const vnr_context_desc* desc, const vnr_steady_frame* /*frame*/, vnr_pass_list* list) {
    using namespace vernier;
    VNR_TRY(require(desc, "desc"));
    VNR_TRY(require(list, "list"));
    Setup setup;
    VNR_TRY(setup.init(*desc));
    CheckedFrame checked;
    VNR_TRY(make_steady_frame(setup, checked));

    const Plan plan(setup.technique(), checked.frame);
    const Specializations specializations(checked.frame.variant);
    *list = {};
    for (const Pass& pass : setup.technique().passes) {
        if (pass.runs_in(checked.frame.variant)) {
            const vnr_size work = plan.work(pass).size;
            vnr_pass& listed = list->passes[list->pass_count++];
            listed = {.name = pass.name,
                      .stage = pass.stage,
                      .shader = spirv_of(pass.shader),
                      .vertex_shader = spirv_of(pass.vertex_shader),
                      .specialization_count = specializations.count,
                      .invocations = {work.width * pass.group_size.width, work.height * pass.group_size.height}};
            std::copy(specializations.values.begin(), specializations.values.end(), listed.specializations);
        }
    }
    return VNR_OK;
}
