/* Adds an upscaler to Vernier: one draw, with scale2x.frag. */
#include "scale2x.h"

#include <vernier/custom.h>

static const uint32_t kShader[] = {
#include "scale2x.frag.inc"
};

typedef struct Constants {
    vnr_offset color_offset;
    vnr_size color_size;
} Constants;

static void plan(void* user, const vnr_custom_frame* frame, void* constants, vnr_size* work) {
    (void)user;
    (void)work; /* the draw already covers the output */
    const vnr_region color = frame->regions[VNR_IMAGE_COLOR];
    *(Constants*)constants = (Constants){color.offset, color.size};
}

vnr_result register_scale2x(void) {
    const vnr_binding bindings[] = {{.slot = 1, .image = VNR_IMAGE_COLOR, .access = VNR_ACCESS_NEAREST},
                                    {.slot = 0, .image = VNR_IMAGE_OUTPUT, .access = VNR_ACCESS_TARGET}};
    const vnr_custom_pass pass = {.name = "scale2x",
                                  .stage = VNR_STAGE_FRAGMENT,
                                  .shader = {kShader, sizeof kShader / sizeof kShader[0]},
                                  .bindings = bindings,
                                  .binding_count = 2};
    const vnr_custom_upscaler desc = {
        .info = {.id = "example.scale2x", .name = "Scale2x", .keeps_alpha = true, .can_rotate = true},
        .passes = &pass,
        .pass_count = 1,
        .constant_bytes = sizeof(Constants),
        .plan = plan};
    return vnr_upscaler_register(&desc, NULL);
}
