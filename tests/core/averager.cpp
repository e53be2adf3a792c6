#include "core/averager.hpp"

#include "vernier/vernier.hpp"

namespace vernier::tests {
namespace {

struct Constants {
    vnr_offset output_offset;
    vnr_size output_size;
    vnr_vec2 render_size;
    float new_share;
};

void plan(void* /*user*/, const vnr_custom_frame* frame, void* constants, vnr_size* /*work*/) {
    const vnr_region output = frame->regions[VNR_IMAGE_OUTPUT];
    const vnr_size mean = frame->regions[VNR_IMAGE_OWN].size;
    *static_cast<Constants*>(constants) = {output.offset,
                                           output.size,
                                           {static_cast<float>(mean.width), static_cast<float>(mean.height)},
                                           1 / static_cast<float>(frame->frames_since_reset + 1)};
}

}  // namespace

Averager::Averager() {
    static int count = 0;
    id = "tests.averager-" + std::to_string(count++);
    modules[kBlendDraw] = {
#include "averager_BLEND_frag.inc"
    };
    modules[kShowDraw] = {
#include "averager_SHOW_frag.inc"
    };
    modules[kBlendDispatch] = {
#include "averager_BLEND_comp.inc"
    };
    modules[kShowDispatch] = {
#include "averager_SHOW_comp.inc"
    };
    for (size_t index = 0; index < passes.size(); ++index) {
        const bool blends = index % 2 == 0;
        passes[index] = {.name = blends ? "blend" : "show",
                         .stage = index < kBlendDispatch ? VNR_STAGE_FRAGMENT : VNR_STAGE_COMPUTE,
                         .shader = {modules[index].data(), modules[index].size()},
                         .bindings = blends ? blend_bindings.data() : show_bindings.data(),
                         .binding_count = blends ? 3U : 2U};
    }
    desc = {.info = {.id = id.c_str(), .name = "Averager", .temporal = true},
            .images = &mean,
            .image_count = 1,
            .passes = passes.data(),
            .pass_count = 4,
            .constant_bytes = sizeof(Constants),
            .plan = plan};
}

const vnr_upscaler* Averager::add() const {
    const vnr_upscaler* upscaler = nullptr;
    check(vnr_upscaler_register(&desc, &upscaler));
    return upscaler;
}

}  // namespace vernier::tests
