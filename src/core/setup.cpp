#include "core/setup.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/registry.hpp"
#include "core/resolution.hpp"

namespace vernier {
namespace {

constexpr uint32_t kDefaultFramesInFlight = 4;

bool same(const vnr_options& a, const vnr_options& b) {
    return a.stage == b.stage && a.motion == b.motion && a.alpha == b.alpha && a.reactive_mask == b.reactive_mask &&
           a.exposure_image == b.exposure_image;
}

bool same(const vnr_conventions& a, const vnr_conventions& b) {
    return a.color == b.color && a.depth == b.depth && a.y_axis == b.y_axis && a.motion_units == b.motion_units &&
           a.motion_scale.x == b.motion_scale.x && a.motion_scale.y == b.motion_scale.y &&
           a.motion_sentinel == b.motion_sentinel && a.motion_jittered == b.motion_jittered &&
           a.motion_at_display_size == b.motion_at_display_size;
}

vnr_result complete(vnr_conventions& conventions) {
    VNR_TRY(check_reserved(conventions, "conventions"));
    VNR_TRY(check_enum(conventions.color, VNR_COLOR_TONE_MAPPED, "conventions.color"));
    VNR_TRY(check_enum(conventions.depth, VNR_DEPTH_REVERSED_INFINITE, "conventions.depth"));
    VNR_TRY(check_enum(conventions.y_axis, VNR_Y_UP, "conventions.y_axis"));
    VNR_TRY(check_enum(conventions.motion_units, VNR_MOTION_IN_NDC, "conventions.motion_units"));

    vnr_vec2& scale = conventions.motion_scale;
    if (scale.x == 0 && scale.y == 0) {
        scale = {1, 1};
    }
    if (!std::isnormal(scale.x) || !std::isnormal(scale.y)) {
        return fail(VNR_ERROR_VALUE, "conventions.motion_scale is (%g, %g); both must be finite and not zero.", scale.x,
                    scale.y);
    }
    float& sentinel = conventions.motion_sentinel;
    if (sentinel == 0) {
        sentinel = VNR_NO_MOTION;
    }
    if (!std::isfinite(sentinel) || sentinel < 0) {
        return fail(VNR_ERROR_VALUE, "conventions.motion_sentinel is %g; it must be positive and finite.", sentinel);
    }
    return VNR_OK;
}

// What the technique has no use for is dropped, so that a host can change upscaler and nothing else.
Variant variant_of(const vnr_options& options, const vnr_conventions& conventions, const vnr_upscaler& upscaler) {
    const bool tone_mapped = conventions.color == VNR_COLOR_TONE_MAPPED;
    return {
        .stage = options.stage,
        .tone_mapped = tone_mapped,
        .reversed_depth = conventions.depth == VNR_DEPTH_REVERSED || conventions.depth == VNR_DEPTH_REVERSED_INFINITE,
        .camera_motion = options.motion != VNR_MOTION_IMAGE,
        .motion_image = options.motion != VNR_MOTION_CAMERA,
        .reactive_mask = options.reactive_mask && upscaler.reactive_mask != VNR_REACTIVE_NONE,
        .exposure_image = options.exposure_image && !tone_mapped,
        .upscale_alpha = options.alpha == VNR_ALPHA_UPSCALED,
    };
}

bool is_present(const Variant& variant, HostImage image) {
    return (image != kMotionImage || variant.motion_image) && (image != kReactiveImage || variant.reactive_mask) &&
           (image != kExposureImage || variant.exposure_image);
}

}  // namespace

vnr_result Setup::init(const vnr_context_desc& desc) {
    const Technique* technique = nullptr;
    VNR_TRY(find_technique(desc.upscaler, technique));
    return init(desc, *technique);
}

vnr_result Setup::init(const vnr_context_desc& desc, const Technique& technique) {
    *this = {};
    technique_ = &technique;
    timers_ = desc.timers;
    conventions_ = desc.conventions;
    VNR_TRY(check_reserved(desc, "vnr_context_desc"));
    VNR_TRY(complete(conventions_));

    frames_in_flight_ = desc.frames_in_flight == 0 ? kDefaultFramesInFlight : desc.frames_in_flight;
    if (frames_in_flight_ > kMaxFramesInFlight) {
        return fail(VNR_ERROR_VALUE, "frames_in_flight is %u, more than %u.", frames_in_flight_, kMaxFramesInFlight);
    }

    if (desc.other_option_count > VNR_MAX_OTHER_OPTIONS) {
        return fail(VNR_ERROR_VALUE, "other_option_count is %u, more than %d.", desc.other_option_count,
                    VNR_MAX_OTHER_OPTIONS);
    }
    VNR_TRY(add_variant(desc.options));
    for (uint32_t index = 0; index < desc.other_option_count; ++index) {
        VNR_TRY(require(desc.other_options, "other_options"));
        VNR_TRY(add_variant(desc.other_options[index]));
    }
    find_uses();
    return set_capacity(desc);
}

vnr_result Setup::add_variant(vnr_options options) {
    VNR_TRY(check_reserved(options, "options"));
    VNR_TRY(check_enum(options.stage, VNR_STAGE_COMPUTE, "options.stage"));
    VNR_TRY(check_enum(options.motion, VNR_MOTION_OBJECTS, "options.motion"));
    VNR_TRY(check_enum(options.alpha, VNR_ALPHA_UPSCALED, "options.alpha"));
    options_[variant_count_] = options;
    if (technique_->product == Product::kMotion) {
        options = {.stage = options.stage};
    }
    if (options.alpha == VNR_ALPHA_UPSCALED && !technique_->info.upscales_alpha) {
        return fail(VNR_ERROR_UNSUPPORTED, "options.alpha asks for upscaled alpha, which %s does not give.",
                    technique_->info.id);
    }
    variants_[variant_count_++] = variant_of(options, conventions_, technique_->info);
    return VNR_OK;
}

void Setup::note_use(const Pass& pass, const Binding& binding) {
    ImageUse* use = nullptr;
    if (binding.image->lifetime == Lifetime::kHost) {
        use = &host_uses_[binding.image->host];
    } else {
        ImageUse* const end = own_uses_.data() + own_image_count_;
        use = std::find_if(own_uses_.data(), end, [&](const ImageUse& known) { return known.image == binding.image; });
        own_image_count_ += use == end ? 1 : 0;
    }
    use->image = binding.image;
    use->sampled |= !binding.writes();
    use->filtered |= binding.access == Access::kLinear;
    use->drawn |= binding.writes() && pass.stage == VNR_STAGE_FRAGMENT;
    use->stored |= binding.writes() && pass.stage == VNR_STAGE_COMPUTE;
}

void Setup::find_uses() {
    const std::span<const Pass> passes = technique_->passes;
    for (const Variant& variant : variants()) {
        const auto exists = [&](const Image& image) {
            if (image.lifetime == Lifetime::kHost) {
                return is_present(variant, image.host);
            }
            return std::any_of(passes.begin(), passes.end(),
                               [&](const Pass& pass) { return pass.runs_in(variant) && pass.writes(image, variant); });
        };
        for (const Pass& pass : passes) {
            for (const Binding& binding : pass.bindings) {
                if (pass.runs_in(variant) && exists(*binding.image)) {
                    note_use(pass, binding);
                }
            }
        }
    }
    for (const ImageUse& use : own_images()) {
        history_follows_output_ |= use.drawn && use.image->size == SizeRule::kOutput;
    }
}

vnr_result Setup::set_capacity(const vnr_context_desc& desc) {
    capacity_.display_size = desc.display_size;
    capacity_.render_size = or_default(desc.max_render_size, desc.display_size);
    VNR_TRY(check_size(capacity_.display_size, "display_size"));
    VNR_TRY(check_size(capacity_.render_size, "max_render_size"));
    VNR_TRY(check_ratio(capacity_.render_size, "max_render_size", capacity_.display_size));

    const vnr_offset offset = desc.max_output_offset;
    if (offset.x > VNR_MAX_SIZE - desc.display_size.width || offset.y > VNR_MAX_SIZE - desc.display_size.height) {
        return fail(VNR_ERROR_SIZE, "max_output_offset (%u, %u) plus display_size is more than VNR_MAX_SIZE.", offset.x,
                    offset.y);
    }
    capacity_.history_offset = history_follows_output_ ? offset : vnr_offset{};
    return VNR_OK;
}

vnr_result Setup::find_variant(const vnr_options* options, size_t& index) const {
    index = 0;
    if (options == nullptr) {
        return VNR_OK;
    }
    VNR_TRY(check_reserved(*options, "options"));
    for (; index < variant_count_; ++index) {
        if (same(options_[index], *options)) {
            return VNR_OK;
        }
    }
    return fail(VNR_ERROR_OPTIONS, "options equal neither the context's options nor one of its other_options.");
}

bool Setup::has_stage(vnr_stage stage) const {
    const std::span<const Variant> all = variants();
    return std::any_of(all.begin(), all.end(), [&](const Variant& variant) { return variant.stage == stage; });
}

bool Setup::may_run(const Pass& pass) const {
    const std::span<const Variant> all = variants();
    return std::any_of(all.begin(), all.end(), [&](const Variant& variant) { return pass.runs_in(variant); });
}

bool Setup::declares(size_t variant, HostImage image) const {
    const vnr_options& options = options_[variant];
    return is_present({.motion_image = options.motion != VNR_MOTION_CAMERA,
                       .reactive_mask = options.reactive_mask,
                       .exposure_image = options.exposure_image},
                      image);
}

bool Setup::needs(size_t variant, HostImage image) const {
    return host_uses_[image].any() && is_present(variants_[variant], image);
}

bool Setup::differs_only_in_size(const Setup& other) const {
    return technique_ == other.technique_ && frames_in_flight_ == other.frames_in_flight_ && timers_ == other.timers_ &&
           same(conventions_, other.conventions_) && variant_count_ == other.variant_count_ &&
           std::equal(options_.begin(), options_.end(), other.options_.begin(),
                      [](const vnr_options& a, const vnr_options& b) { return same(a, b); });
}

}  // namespace vernier
