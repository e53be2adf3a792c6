#include "core/timeline.hpp"

#include <algorithm>
#include <cmath>

#include "core/clip_depth.hpp"
#include "core/debug_views.hpp"
#include "core/error.hpp"
#include "core/jitter.hpp"
#include "core/resolution.hpp"

namespace vernier {
namespace {

vnr_result check_region(const Region& region, const char* name) {
    const vnr_size image = region.image_size;
    const vnr_size size = region.stored_size();
    if (fits(size, image) && region.offset.x <= image.width - size.width &&
        region.offset.y <= image.height - size.height) {
        return VNR_OK;
    }
    return fail(VNR_ERROR_RECTANGLE, "%s.size is %ux%u, too small for a %ux%u%s rectangle at %s.offset (%u, %u).", name,
                image.width, image.height, size.width, size.height, region.rotation.quarter ? " rotated" : "", name,
                region.offset.x, region.offset.y);
}

// A filter or a gather reads two texels on each axis, so it could not keep to such a rectangle.
vnr_result check_not_a_sliver(const Region& region, const char* name) {
    const vnr_size size = region.size;
    if ((size.width > 1 || region.image_size.width == 1) && (size.height > 1 || region.image_size.height == 1)) {
        return VNR_OK;
    }
    return fail(VNR_ERROR_RECTANGLE, "%s's rectangle is %ux%u; where it is one pixel across, its image must be too.",
                name, size.width, size.height);
}

bool declares(const Choice& choice, const Image& image) {
    const vnr_options& options = choice.options();
    return holds(image.condition, {.motion_image = options.motion != VNR_MOTION_CAMERA,
                                   .reactive_mask = options.reactive_mask,
                                   .exposure_image = options.exposure_image,
                                   .ui_image = choice.base().ui_image,
                                   .ui_found = choice.base().ui_found});
}

bool is_of_last_frame(HostImage image) { return image == kPreviousColorImage || image == kPreviousUiImage; }

// Whether those of the last frame are needed depends on the history: see set_moment.
bool may_be_missing(HostImage image, const Variant& variant) {
    const bool only_analysed = image == kDepthImage || image == kMotionImage || image == kExposureImage;
    return image == kOpaqueColorImage || is_of_last_frame(image) || (variant.same_frames && only_analysed);
}

vnr_result set_regions(const Setup& setup, const Choice& choice, const Placements& placements, Frame& frame) {
    for (const Image* image : kHostImages) {
        const std::optional<Placement>& placement = placements[image->host];
        if (!placement && setup.needs(choice, image->host) && !may_be_missing(image->host, frame.variant)) {
            return fail(VNR_ERROR_MISSING_IMAGE, "%s is missing, and %s needs it with these options.", image->name,
                        setup.technique().info.id);
        }
        if (placement && !declares(choice, *image)) {
            return fail(VNR_ERROR_UNUSED_IMAGE, "%s was given, but the options do not declare it.", image->name);
        }
        const vnr_size size = rectangle_size(setup, frame, image->host);
        Region& region = frame.host_regions[image->host];
        region = placement ? Region{placement->offset, size, placement->image_size} : Region{{}, size, size};
        region.rotation = image == &kHostOutput ? frame.capacity.rotation : Rotation{};
        VNR_TRY(check_region(region, image->name));
        const bool is_picture_input = image != &kHostOutput && image != &kHostExposure;
        const bool filters = setup.technique().product == Product::kPicture || setup.interpolates();
        if (filters && is_picture_input && setup.needs(choice, image->host)) {
            VNR_TRY(check_not_a_sliver(region, image->name));
        }
        frame.is_given[image->host] = placement.has_value();
    }
    if (frame.host_regions[kExposureImage].offset != vnr_offset{}) {
        return fail(VNR_ERROR_RECTANGLE, "exposure.offset must be zero: the exposure is the image's first texel.");
    }
    if (setup.history_follows_output()) {
        const vnr_offset offset = frame.host_regions[kOutputImage].offset;
        const vnr_offset limit = frame.capacity.history_offset;
        if (offset.x > limit.x || offset.y > limit.y) {
            return fail(VNR_ERROR_RECTANGLE, "output.offset is (%u, %u), more than max_output_offset (%u, %u).",
                        offset.x, offset.y, limit.x, limit.y);
        }
        frame.history_offset = offset;
    }
    return VNR_OK;
}

vnr_result read_exposure(float given, const char* field, float& value) {
    value = given == 0 ? 1.0F : given;
    return std::isfinite(value) && value > 0
               ? VNR_OK
               : fail(VNR_ERROR_EXPOSURE, "%s is %g; it must be positive and finite.", field, given);
}

vnr_result set_exposure(const vnr_frame& given, Frame& frame) {
    if (frame.variant.tone_mapped) {
        return VNR_OK;
    }
    float exposure = 1.0F;
    if (!frame.variant.exposure_image) {
        VNR_TRY(read_exposure(given.exposure, "exposure", exposure));
    }
    VNR_TRY(read_exposure(given.pre_exposure, "pre_exposure", frame.pre_exposure));
    frame.exposure_scale = exposure / frame.pre_exposure;
    return std::isnormal(frame.exposure_scale)
               ? VNR_OK
               : fail(VNR_ERROR_EXPOSURE, "exposure / pre_exposure (%g / %g) does not fit a float.", exposure,
                      frame.pre_exposure);
}

vnr_result set_sharpness(const Choice& choice, float sharpness, Frame& frame) {
    if (!(sharpness >= 0.0F && sharpness <= 1.0F)) {
        return fail(VNR_ERROR_VALUE, "sharpness is %g; it must lie between 0 and 1.", sharpness);
    }
    if (sharpness > 0.0F && !choice.options().sharpen) {
        return fail(VNR_ERROR_OPTIONS, "sharpness is %g, but options.sharpen is not set.", sharpness);
    }
    frame.sharpness = sharpness;
    return VNR_OK;
}

vnr_result set_moment(const Setup& setup, float moment, CheckedFrame& checked) {
    Frame& frame = checked.frame;
    if (!setup.interpolates()) {
        return VNR_OK;
    }
    if (!(moment >= 0.0F && moment <= 1.0F)) {
        return fail(VNR_ERROR_VALUE, "moment is %g; it must lie between 0 and 1.", moment);
    }
    frame.moment = moment == 0.0F ? 0.5F : moment;
    if (!checked.can_show_previous) {
        frame.moment = 1.0F;
    }
    for (const Image* image : {&kHostPreviousColor, &kHostPreviousUi}) {
        if (!frame.is_given[image->host] && holds(image->condition, frame.variant)) {
            if (!frame.reset) {
                return fail(VNR_ERROR_MISSING_IMAGE, "%s is missing, and this frame is not a reset.", image->name);
            }
            frame.moment = 1.0F;
        }
    }
    return VNR_OK;
}

// Setup builds the off-screen form, unasked, for ratio 1 alone.
vnr_result check_in_place(const Setup& setup, const Choice& choice, const Frame& frame) {
    if (!setup.technique().info.works_in_place) {
        return fail(VNR_ERROR_UNSUPPORTED, "output is the same image as color, and %s cannot work in place.",
                    setup.technique().info.id);
    }
    const bool native =
        frame.render_size == frame.display_size && frame.capacity.render_size == frame.capacity.display_size;
    if (!native && !choice.base().off_screen) {
        return fail(VNR_ERROR_OPTIONS,
                    "output is the same image as color; except at native size, that needs options.output to be "
                    "VNR_OUTPUT_OFF_SCREEN.");
    }
    return VNR_OK;
}

bool reads_unwritten_history(const Technique& technique, const Variant& last, const Variant& variant) {
    const auto is_unwritten = [&](const Binding& binding) {
        return binding.previous && has_binding(technique, variant, binding) &&
               !has_image(technique, last, *binding.image);
    };
    return last != variant && std::ranges::any_of(technique.passes, [&](const Pass& pass) {
               return pass.runs_in(variant) && std::ranges::any_of(pass.bindings, is_unwritten);
           });
}

// Whether the history that `last` left lies where `frame` will look for it, and is complete.
bool continues(const Technique& technique, const Frame& last, const Frame& frame) {
    return last.display_size == frame.display_size && last.history_offset == frame.history_offset &&
           last.variant.exposure_image == frame.variant.exposure_image &&
           last.variant.metered_exposure == frame.variant.metered_exposure &&
           !reads_unwritten_history(technique, last.variant, frame.variant);
}

void set_motion_decoding(const vnr_conventions& conventions, Frame& frame) {
    vec2 uv_per_unit = splat(1.0F);
    if (conventions.motion_units == VNR_MOTION_IN_PIXELS) {
        uv_per_unit = splat(1.0F) / to_vec2(frame.host_regions[kMotionImage].size);
    } else if (conventions.motion_units == VNR_MOTION_IN_NDC) {
        uv_per_unit = {0.5F, uv_per_ndc_y(conventions.y_axis)};
    }
    const vec2 display = to_vec2(frame.display_size);
    frame.motion_scale = vec2{conventions.motion_scale.x, conventions.motion_scale.y} * uv_per_unit * display;
    frame.motion_sentinel = conventions.motion_sentinel;
    frame.motion_lacks_objects = conventions.motion_lacks_objects;
    if (conventions.motion_jittered) {
        frame.motion_bias =
            (frame.jitter / to_vec2(frame.render_size) - frame.previous_jitter / to_vec2(frame.previous_render_size)) *
            display;
    }
}

// Leaves `matrix` as it is if the host's is all zero.
void read_matrix(std::span<const float, 16> given, std::array<float, 16>& matrix) {
    if (std::any_of(given.begin(), given.end(), [](float value) { return value != 0; })) {
        std::copy(given.begin(), given.end(), matrix.begin());
    }
}

// Leaves a projection whose clip.z / clip.w is the depth texel.
void read_projection(const Setup& setup, std::span<const float, 16> given, std::array<float, 16>& projection) {
    std::array<float, 16> converted{};
    std::ranges::copy(given, converted.begin());
    if (setup.platform().signed_clip_depth) {
        unsign_clip_depth(converted);
    }
    read_matrix(converted, projection);
}

// `last` is null after a reset. Its camera is zero if it came without matrices.
vnr_result find_move(const Setup& setup, const vnr_frame& given, const CheckedFrame* last, CheckedFrame& checked,
                     CameraMove& move) {
    const Camera& camera = checked.camera;
    const vnr_conventions& conventions = setup.conventions();
    VNR_TRY(check_camera(camera, conventions.depth, ""));
    Camera previous = last == nullptr || last->camera == Camera{} ? camera : last->camera;
    read_matrix(given.previous_view, previous.view);
    read_projection(setup, given.previous_projection, previous.projection);
    VNR_TRY(check_camera(previous, conventions.depth, "previous_"));
    move = CameraMove(camera, previous, conventions.y_axis).then(last == nullptr ? CameraMove{} : last->neglected);
    if (setup.interpolates()) {
        checked.frame.forward_reprojection = CameraMove(previous, camera, conventions.y_axis).reprojection();
    }
    return VNR_OK;
}

vnr_result set_camera(const Setup& setup, const Choice& choice, const vnr_frame& given, const CheckedFrame* last,
                      CheckedFrame& checked) {
    read_matrix(given.view, checked.camera.view);
    read_projection(setup, given.projection, checked.camera.projection);
    if (!setup.needs(choice, kDepthImage)) {
        return VNR_OK;
    }
    Frame& frame = checked.frame;
    // Interpolation follows perspective better with matrices, but can do without.
    const bool has_matrices = checked.camera.view != Camera{}.view && checked.camera.projection != Camera{}.projection;
    if (!frame.variant.camera_motion && !(setup.interpolates() && has_matrices)) {
        // This frame has no use for matrices, but the next one's options may: any that are kept must be sound.
        const bool kept = setup.choices().size() > 1 && checked.camera != Camera{};
        return kept ? check_camera(checked.camera, setup.conventions().depth, "") : VNR_OK;
    }
    CameraMove move;
    VNR_TRY(find_move(setup, given, last, checked, move));
    const bool still = last != nullptr && move.is_negligible(frame.display_size);
    frame.variant.still_camera = choice.variant({.still_camera = still}).still_camera;
    if (frame.variant.still_camera) {
        checked.neglected = move;
    } else {
        frame.reprojection = move.reprojection();
    }
    return VNR_OK;
}

// All but still_camera, which depends on whether the frame is a reset.
vnr_result set_variant(const Setup& setup, const Choice& choice, const vnr_frame& given, const Placements& placements,
                       Frame& frame) {
    const bool in_place = placements[kOutputImage].value_or(Placement{}).is_color_image;
    if (in_place) {
        VNR_TRY(check_in_place(setup, choice, frame));
    }
    // A smaller display size can bring a frame near a ratio that the context has no single pass for.
    const Technique& technique = setup.technique();
    const bool near_native = is_near_native(technique, frame.render_size, frame.display_size) &&
                             has_near_native_form(technique, frame.capacity.render_size, frame.capacity.display_size);
    frame.variant = choice.variant({.near_native = near_native,
                                    .in_place = in_place,
                                    .sharpened = frame.sharpness > 0.0F,
                                    .no_exposure = given.exposure == 0.0F});
    return VNR_OK;
}

}  // namespace

vnr_result set_sizes(const Setup& setup, const vnr_frame& given, Frame& frame) {
    const Capacity& capacity = setup.capacity();
    frame.capacity = capacity;
    frame.display_size = or_default(given.display_size, capacity.display_size);
    frame.render_size = or_default(given.render_size, capacity.render_size);
    VNR_TRY(check_size(frame.display_size, "display_size", capacity.display_size, "the context's"));
    VNR_TRY(check_size(frame.render_size, "render_size", capacity.render_size, "max_render_size"));
    return setup.interpolates() ? VNR_OK : check_ratio(frame.render_size, "render_size", frame.display_size);
}

vnr_size rectangle_size(const Setup& setup, const Frame& frame, HostImage image) {
    const Product product = setup.technique().product;
    if (image == kMotionImage || (image == kOutputImage && product == Product::kMotion)) {
        return setup.conventions().motion_at_display_size ? frame.display_size : frame.render_size;
    }
    if (image == kExposureImage) {
        return {1, 1};
    }
    const bool is_finished = image == kOutputImage
                                 ? product != Product::kMask
                                 : image > kOutputImage || (image == kColorImage && setup.interpolates());
    return is_finished ? frame.display_size : frame.render_size;
}

vnr_result Timeline::check_further_moment(const Setup& setup, const vnr_frame& given, const Placements& placements,
                                          CheckedFrame& checked) const {
    if (!setup.interpolates() || !last_) {
        return fail(VNR_ERROR_OPTIONS, "same_frames is set, but the context has not interpolated a frame.");
    }
    checked = *last_;
    // With the host's own numbers, the FrameRing can tell when there are too many.
    if (++checked.moments > kMaxMoments && given.frame_number == 0) {
        return fail(VNR_ERROR_TOO_MANY_FRAMES,
                    "same_frames is set, but without a frame_number a frame has at most %u moments.", kMaxMoments);
    }
    checked.frame.variant.same_frames = true;
    if (placements[kOutputImage].value_or(Placement{}).is_color_image) {
        VNR_TRY(check_in_place(setup, setup.choices()[checked.choice], checked.frame));
    }
    VNR_TRY(set_regions(setup, setup.choices()[checked.choice], placements, checked.frame));
    return set_moment(setup, given.moment, checked);
}

vnr_result Timeline::check(const Setup& setup, const vnr_frame& given, const Placements& placements,
                           CheckedFrame& checked) const {
    checked = {};
    Frame& frame = checked.frame;
    VNR_TRY(check_reserved(given, "vnr_frame"));
    if (given.same_frames) {
        return check_further_moment(setup, given, placements, checked);
    }
    const Choice* choice = nullptr;
    VNR_TRY(setup.find_choice(given.options, choice));
    checked.choice = static_cast<size_t>(choice - setup.choices().data());
    VNR_TRY(set_sizes(setup, given, frame));
    VNR_TRY(set_regions(setup, *choice, placements, frame));
    VNR_TRY(check_jitter(given.jitter));
    frame.jitter = {given.jitter.x, given.jitter.y};
    VNR_TRY(set_sharpness(*choice, given.sharpness, frame));
    VNR_TRY(set_variant(setup, *choice, given, placements, frame));
    VNR_TRY(set_debug_view(setup, given.debug_view, frame));
    VNR_TRY(set_exposure(given, frame));

    const bool fits_last = last_ && continues(setup.technique(), last_->frame, frame);
    const bool has_past = fits_last && !given.reset;
    checked.can_show_previous = has_past || (fits_last && last_->frame.pre_exposure == frame.pre_exposure);
    const CheckedFrame* last = has_past ? &*last_ : nullptr;
    VNR_TRY(set_camera(setup, *choice, given, last, checked));
    checked.asked_for_reset = given.reset;
    frame.reset = last == nullptr;
    const Frame& previous = frame.reset ? frame : last->frame;
    frame.frames_since_reset = frame.reset ? 0 : previous.frames_since_reset + 1;
    frame.previous_variant = previous.variant;
    frame.previous_render_size = previous.render_size;
    frame.previous_jitter = previous.jitter;
    frame.previous_exposure_scale = previous.exposure_scale;
    frame.previous_pre_exposure = previous.pre_exposure;
    frame.bottom_up = setup.conventions().y_axis == VNR_Y_DOWN;
    set_motion_decoding(setup.conventions(), frame);
    return set_moment(setup, given.moment, checked);
}

}  // namespace vernier
