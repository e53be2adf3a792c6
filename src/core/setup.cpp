#include "core/setup.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>

#include "core/debug_views.hpp"
#include "core/error.hpp"
#include "core/foreign.hpp"
#include "core/inference.hpp"
#include "core/registry.hpp"
#include "core/resolution.hpp"

namespace vernier {
namespace {

constexpr uint32_t kDefaultFramesInFlight = 4;

bool same(const vnr_conventions& a, const vnr_conventions& b) {
    return a.color == b.color && a.depth == b.depth && a.y_axis == b.y_axis && a.motion_units == b.motion_units &&
           a.motion_scale.x == b.motion_scale.x && a.motion_scale.y == b.motion_scale.y &&
           a.motion_sentinel == b.motion_sentinel && a.motion_jittered == b.motion_jittered &&
           a.motion_at_display_size == b.motion_at_display_size && a.motion_lacks_objects == b.motion_lacks_objects;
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

vnr_result choose_technique(const vnr_context_desc& desc, const Technique*& technique) {
    VNR_TRY(check_enum(desc.interpolation, VNR_INTERPOLATION_COLOR, "interpolation"));
    VNR_TRY(check_enum(desc.ui, VNR_UI_FOUND, "ui"));
    if (desc.interpolation != VNR_INTERPOLATION_NONE) {
        const Technique* upscaler = technique_of(desc.upscaler);
        const ForeignTechnique* foreign = upscaler == nullptr ? nullptr : as_foreign(*upscaler);
        technique = foreign == nullptr ? nullptr : foreign->interpolator;
        return technique != nullptr ? VNR_OK : find_helper(Product::kMoment, technique);
    }
    return desc.ui == VNR_UI_NONE
               ? find_technique(desc.upscaler, technique)
               : fail(VNR_ERROR_OPTIONS, "ui is set, but only a context with interpolation takes it.");
}

}  // namespace

vnr_result Setup::init(const vnr_context_desc& desc, const Technique* technique, const Platform& platform) {
    if (technique == nullptr) {
        VNR_TRY(choose_technique(desc, technique));
    }
    *this = {};
    debug_views_ = desc.debug_views;
    technique_ = debug_views_ && technique->with_debug_views != nullptr ? technique->with_debug_views : technique;
    platform_ = platform;
    capacity_.rotation = platform.rotation;
    timers_ = desc.timers;
    conventions_ = desc.conventions;
    VNR_TRY(check_reserved(desc, "vnr_context_desc"));
    VNR_TRY(complete(conventions_));
    VNR_TRY(set_network(desc));

    const uint32_t moments = interpolates() ? kMaxMoments : 1;
    if (desc.frames_in_flight > kMaxFramesInFlight / moments) {
        return fail(VNR_ERROR_VALUE, "frames_in_flight is %u, more than %u.", desc.frames_in_flight,
                    kMaxFramesInFlight / moments);
    }
    frames_in_flight_ = moments * (desc.frames_in_flight == 0 ? kDefaultFramesInFlight : desc.frames_in_flight);

    if (desc.other_option_count > VNR_MAX_OTHER_OPTIONS) {
        return fail(VNR_ERROR_VALUE, "other_option_count is %u, more than %d.", desc.other_option_count,
                    VNR_MAX_OTHER_OPTIONS);
    }
    VNR_TRY(add_choice(desc.options, desc));
    for (uint32_t index = 0; index < desc.other_option_count; ++index) {
        VNR_TRY(require(desc.other_options, "other_options"));
        VNR_TRY(add_choice(desc.other_options[index], desc));
    }
    VNR_TRY(set_sizes(desc));
    find_variants();
    if (capacity_.rotation.quarter && capacity_.single_pass &&
        !std::ranges::all_of(variants(), &Variant::single_pass)) {
        std::ranges::for_each(choices_, &Choice::set_turns_and_changes_passes);
        find_variants();
    }
    find_uses();
    capacity_.history_offset = history_follows_output_ ? desc.max_output_offset : vnr_offset{};
    return VNR_OK;
}

// A context that does not upscale may be given an upscaler's descriptor.
vnr_result Setup::set_network(const vnr_context_desc& desc) {
    const Network* network = technique_->network;
    if (technique_->product == Product::kPicture && (desc.weights != nullptr || desc.weights_size != 0)) {
        if (network == nullptr) {
            return fail(VNR_ERROR_WEIGHTS, "weights is set, but %s takes none.", technique_->info.id);
        }
        if (desc.weights_size == 0) {
            return fail(VNR_ERROR_WEIGHTS, "weights is empty: weights_size is 0.");
        }
        VNR_TRY(require(desc.weights, "weights"));
        given_weights_ = {static_cast<const char*>(desc.weights), desc.weights_size};
    }
    capacity_.weight_bytes = network == nullptr ? 0 : static_cast<uint32_t>(network->packed_bytes);
    return choose_inference(desc.inference, *technique_, platform_, inference_);
}

vnr_result Setup::add_choice(const vnr_options& options, const vnr_context_desc& desc) {
    Choice& choice = choices_[choice_count_++];
    VNR_TRY(choice.init(options, conventions_, *technique_, platform_));
    if (interpolates()) {
        choice.set_interpolation(desc.interpolation, desc.ui);
    }
    if (technique_->network != nullptr) {
        choice.set_inference(inference_.form);
    }
    return VNR_OK;
}

void Setup::add_variant(const Variant& variant) {
    if (std::ranges::count(variants(), variant) == 0) {
        variants_[variant_count_++] = variant;
        capacity_.single_pass |= variant.single_pass;
    }
}

// Timeline::check keeps frames within the same bounds.
void Setup::find_variants() {
    const bool native = capacity_.render_size == capacity_.display_size;
    const bool near_native = has_near_native_form(*technique_, capacity_.render_size, capacity_.display_size);
    variant_count_ = 0;
    for (const Choice& choice : choices()) {
        for (size_t number = 0; number < kCircumstanceCount; ++number) {
            const std::bitset<sizeof(Circumstances)> bits(number);
            const Circumstances circumstances{bits[0], bits[1], bits[2], bits[3], bits[4]};
            const bool reachable = circumstances.in_place ? native && circumstances.near_native == near_native
                                                          : near_native || !circumstances.near_native;
            if (!reachable) {
                continue;
            }
            Variant variant = choice.variant(circumstances);
            add_variant(variant);
            variant.same_frames = interpolates();
            add_variant(variant);
            for (const vnr_debug_view kind : {VNR_DEBUG_VIEW_MOTION, VNR_DEBUG_VIEW_REJECTION}) {
                if (debug_views_ && has_debug_view(*technique_, kind)) {
                    add_variant(showing(kind, variant));
                }
            }
        }
    }
}

Setup Setup::at_native_size() const {
    Setup native = *this;
    native.capacity_.render_size = capacity_.display_size;
    native.find_variants();
    return native;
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
    use->read_back = binding.image == technique_->ui_verdict;
    use->sampled |= !binding.writes();
    use->filtered |= binding.access == Access::kLinear;
    use->drawn |= binding.writes() && pass.stage == VNR_STAGE_FRAGMENT;
    use->stored |= binding.writes() && pass.stage == VNR_STAGE_COMPUTE;
}

void Setup::find_uses() {
    for (const Variant& variant : variants()) {
        for (const Pass& pass : technique_->passes) {
            for (const Binding& binding : pass.bindings) {
                if (pass.runs_in(variant) && has_binding(*technique_, variant, binding)) {
                    note_use(pass, binding);
                }
            }
        }
    }
    for (const ImageUse& use : own_images()) {
        history_follows_output_ |= use.drawn && use.image->follows_output(capacity_.single_pass);
    }
}

vnr_result Setup::set_sizes(const vnr_context_desc& desc) {
    capacity_.display_size = desc.display_size;
    capacity_.render_size = or_default(desc.max_render_size, desc.display_size);
    VNR_TRY(check_size(capacity_.display_size, "display_size"));
    VNR_TRY(check_size(capacity_.render_size, "max_render_size"));
    if (!interpolates()) {
        VNR_TRY(check_ratio(capacity_.render_size, "max_render_size", capacity_.display_size));
    }

    const vnr_offset offset = desc.max_output_offset;
    const vnr_size stored = capacity_.rotation.swap(desc.display_size);
    if (offset.x > VNR_MAX_SIZE - stored.width || offset.y > VNR_MAX_SIZE - stored.height) {
        return fail(VNR_ERROR_SIZE, "max_output_offset (%u, %u) plus display_size is more than VNR_MAX_SIZE.", offset.x,
                    offset.y);
    }
    return VNR_OK;
}

vnr_result Setup::find_choice(const vnr_options* options, const Choice*& choice) const {
    choice = choices_.data();
    if (options == nullptr) {
        return VNR_OK;
    }
    VNR_TRY(check_reserved(*options, "options"));
    for (const Choice& candidate : choices()) {
        if (same(candidate.options(), *options)) {
            choice = &candidate;
            return VNR_OK;
        }
    }
    return fail(VNR_ERROR_OPTIONS, "options equal neither the context's options nor one of its other_options.");
}

bool Setup::has_stage(vnr_stage stage) const {
    const std::span<const Variant> all = variants();
    return std::any_of(all.begin(), all.end(), [&](const Variant& variant) { return variant.stage == stage; });
}

bool Setup::has_buffers() const {
    return std::ranges::any_of(own_images(), [](const ImageUse& use) { return use.image->is_buffer(); });
}

bool Setup::may_run(const Pass& pass) const {
    const std::span<const Variant> all = variants();
    return std::any_of(all.begin(), all.end(), [&](const Variant& variant) { return pass.runs_in(variant); });
}

bool Setup::needs(const Choice& choice, HostImage image) const {
    return host_uses_[image].any() && has_image(*technique_, choice.base(), *kHostImages[image]);
}

bool Setup::differs_only_in_size(const Setup& other) const {
    Platform turned = platform_;
    turned.rotation = other.platform_.rotation;
    return technique_ == other.technique_ && frames_in_flight_ == other.frames_in_flight_ && timers_ == other.timers_ &&
           debug_views_ == other.debug_views_ && turned == other.platform_ &&
           inference_.form == other.inference_.form && same(conventions_, other.conventions_) &&
           std::ranges::equal(choices(), other.choices(), [this](const Choice& a, const Choice& b) {
               return same(a.options(), b.options()) && (!interpolates() || a.base() == b.base());
           });
}

}  // namespace vernier
