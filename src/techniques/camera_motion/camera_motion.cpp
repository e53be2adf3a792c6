// Writes the camera's motion, from depth and the matrices, as a motion image in the host's own conventions.
#include "core/plan.hpp"
#include "shaders/camera_motion_compute.h"
#include "shaders/camera_motion_fragment.h"
#include "shaders/camera_motion_vertex.h"
#include "techniques/common/shared.h"

namespace vernier::camera_motion {

#include "techniques/camera_motion/interface.h"

namespace {

constexpr auto kPasses = per_pixel_passes("camera motion", shaders::kCameraMotionVertex, shaders::kCameraMotionFragment,
                                          shaders::kCameraMotionCompute, kBindings);

void plan_frame(const Frame& frame, Plan& plan) {
    plan.set_constants(Constants{
        .grid = pixel_grid(frame.region(kHostOutput), {1, 1, 0, 0}),
        .row_x = frame.reprojection.row_x,
        .row_y = frame.reprojection.row_y,
        .row_w = frame.reprojection.row_w,
        .depth_transform = frame.region(kHostDepth).uv_transform(),
        .encoding = join(to_vec2(frame.display_size) / frame.motion_scale,
                         (splat(0.0F) - frame.motion_bias) / frame.motion_scale),
        .jitter = frame.jitter / to_vec2(frame.render_size),
    });
}

}  // namespace

extern constexpr Technique kTechnique{
    .info = {.id = "vernier.camera-motion", .name = "Camera motion"},
    .passes = kPasses,
    .constant_bytes = sizeof(Constants),
    .plan = plan_frame,
    .product = Product::kMotion,
};

}  // namespace vernier::camera_motion
