// The keys of a dump's manifest, listed once for reading and for writing. `field` is called with each key and its
// member, and for an enumeration with its words, in the order of the enumerators.
#pragma once

#include <array>

namespace vernier::tools {

void visit_host(const auto& field, auto& dump) {
    field("api", dump.api, std::array{"vulkan", "gles", "gl"});
    field("device", dump.device);
    field("library_version", dump.library_version);
    field("shader_float16", dump.shader_float16);
    field("gl_missing_features", dump.gl_missing_features);
    field("signed_clip_depth", dump.signed_clip_depth);
    field("upscaler", dump.upscaler);
    field("temporal", dump.temporal);
    field("max_display_size", dump.max_display_size);
    field("max_render_size", dump.max_render_size);
    field("output_format", dump.output_format);
    field("inference", dump.inference, std::array{"auto", "matrices", "int8", "fp16", "fp32"});
    field("has_weights", dump.has_weights);
}

void visit_conventions(const auto& field, auto& conventions) {
    field("color", conventions.color, std::array{"hdr", "tone_mapped"});
    field("depth", conventions.depth, std::array{"standard", "reversed", "standard_infinite", "reversed_infinite"});
    field("y_axis", conventions.y_axis, std::array{"down", "up"});
    field("motion_units", conventions.motion_units, std::array{"pixels", "uv", "ndc"});
    field("motion_scale", conventions.motion_scale);
    field("motion_sentinel", conventions.motion_sentinel);
    field("motion_jittered", conventions.motion_jittered);
    field("motion_at_display_size", conventions.motion_at_display_size);
    field("motion_lacks_objects", conventions.motion_lacks_objects);
}

void visit_options(const auto& field, auto& options) {
    field("stage", options.stage, std::array{"fragment", "compute"});
    field("motion", options.motion, std::array{"camera", "image", "objects"});
    field("alpha", options.alpha, std::array{"opaque", "upscaled", "untouched"});
    field("precision", options.precision, std::array{"fp32", "fp16"});
    field("fetch", options.fetch, std::array{"gather", "plain"});
    field("passes", options.passes, std::array{"auto", "one", "two"});
    field("still_camera", options.still_camera, std::array{"detected", "never"});
    field("output", options.output, std::array{"final_blit", "off_screen"});
    field("reactive_mask", options.reactive_mask);
    field("exposure_image", options.exposure_image);
    field("sharpen", options.sharpen);
}

void visit_frame(const auto& field, auto& frame) {
    field("render_size", frame.given.render_size);
    field("jitter", frame.given.jitter);
    field("exposure", frame.given.exposure);
    field("pre_exposure", frame.given.pre_exposure);
    field("sharpness", frame.given.sharpness);
    field("view", frame.given.view);
    field("projection", frame.given.projection);
    field("previous_view", frame.given.previous_view);
    field("previous_projection", frame.given.previous_projection);
    field("reset", frame.given.reset);
    field("options", frame.options);
    field("off_screen", frame.off_screen);
    field("exposure_texel", frame.exposure_texel);
    field("refusal", frame.refusal);
}

void visit_place(const auto& field, auto& place) {
    field("format", place.format);
    field("size", place.size);
    field("offset", place.offset);
}

}  // namespace vernier::tools
