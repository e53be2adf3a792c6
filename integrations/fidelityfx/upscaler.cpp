#include "upscaler.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/jitter.hpp"
#include "core/resolution.hpp"
#include "versions.hpp"

#ifdef VNR_FFX_DUMPS
#include "vernier/dump.h"
#endif

namespace vernier::ffx {
namespace {

// A game may work its scale out from a render size that it has not rounded.
bool is_near(vec2 a, vec2 b) {
    constexpr float kTolerance = 2e-3F;
    return std::abs(a.x - b.x) <= kTolerance * std::abs(b.x) && std::abs(a.y - b.y) <= kTolerance * std::abs(b.y);
}

// The library refuses a scale of zero. This one moves nothing either.
float usable_scale(float scale) {
    constexpr float kNoScale = 1e-12F;
    return scale == 0 ? kNoScale : scale;
}

vnr_size clamp_size(vnr_size size, vnr_size least, vnr_size most) {
    return {std::clamp(size.width, least.width, most.width), std::clamp(size.height, least.height, most.height)};
}

vnr_size larger_size(vnr_size a, vnr_size b) { return {std::max(a.width, b.width), std::max(a.height, b.height)}; }

vnr_debug_view view_in_environment(Voice& voice) {
    const char* wanted = std::getenv("VERNIER_FFX_DEBUG_VIEW");
    if (wanted == nullptr || *wanted == 0) {
        return VNR_DEBUG_VIEW_NONE;
    }
    std::string known;
    for (int view = 0; const char* name = vnr_debug_view_name(vnr_debug_view(view)); ++view) {
        if (std::string_view(wanted) == name) {
            return vnr_debug_view(view);
        }
        known += (view == 0 ? "" : ", ") + std::string(name);
    }
    voice.say(Severity::kError, "VERNIER_FFX_DEBUG_VIEW is \"" + std::string(wanted) + "\"; it takes " + known + ".");
    return VNR_DEBUG_VIEW_NONE;
}

}  // namespace

// The numbers are exactly those of AMD's library, for games that work some of them out for themselves.
Code query_upscaling(Header& desc) {
    const auto ratio_of = [](uint32_t mode) { return mode < std::size(kModeRatios) ? kModeRatios[mode] : 0.0F; };
    if (const auto* ratio = as<GetRatio>(desc)) {
        give(ratio->ratio, ratio_of(ratio->mode));
    } else if (const auto* size = as<GetRenderSize>(desc)) {
        if (ratio_of(size->mode) == 0) {
            return Code::kRuntimeError;
        }
        const vec2 scaled = to_vec2(size->display_size) / splat(ratio_of(size->mode));
        give(size->width, static_cast<uint32_t>(static_cast<uint64_t>(scaled.x)));
        give(size->height, static_cast<uint32_t>(static_cast<uint64_t>(scaled.y)));
    } else if (const auto* period = as<GetJitterPeriod>(desc)) {
        constexpr float kSamplesPerDisplayPixel = 8;
        constexpr float kLongestPeriod = 1e9F;
        const float scale = static_cast<float>(period->display_width) / static_cast<float>(period->render_width);
        give(period->period,
             static_cast<int32_t>(std::fmin(kSamplesPerDisplayPixel * (scale * scale), kLongestPeriod)));
    } else if (const auto* jitter = as<GetJitter>(desc)) {
        if (jitter->period <= 0) {
            return Code::kRuntimeError;
        }
        const auto index = static_cast<uint32_t>(jitter->index) % static_cast<uint32_t>(jitter->period);
        const vnr_vec2 offset = halton_jitter(index);
        give(jitter->x, offset.x);
        give(jitter->y, offset.y);
    } else {
        return desc.type == GetUpscalerMemory::kType ? Code::kBadParameter : Code::kUnknownType;
    }
    return Code::kOk;
}

Code Upscaler::init(const Header& desc) {
    const auto* create = as<CreateUpscaler>(desc);
    if (create == nullptr) {
        return Code::kUnknownType;
    }
    if (create->listener != nullptr) {
        voice().set_listener(create->listener, Listen::kWarnings);
    }
    const auto* backend = find_in_chain<VulkanBackend>(desc);
    if (backend == nullptr) {
        voice().say(Severity::kError, "The descriptor's chain has no ffxCreateBackendVKDesc.");
        return Code::kError;
    }
    return answer(start(*create, *backend));
}

vnr_result Upscaler::start(const CreateUpscaler& desc, const VulkanBackend& backend) {
    VNR_TRY(check_size(desc.max_display_size, "maxUpscaleSize"));
    VNR_TRY(check_size(desc.max_render_size, "maxRenderSize"));
    made_with_ = desc;
    forced_view_ = view_in_environment(voice());
    VNR_TRY(gpu_.init(backend, callbacks()));
    return read_memory(nullptr);  // which fails if the device cannot run the upscaler
}

vnr_options Upscaler::options(const Shape& shape, bool reactive_mask) const {
    return {.stage = VNR_STAGE_COMPUTE,
            .motion = VNR_MOTION_IMAGE,
            .reactive_mask = reactive_mask,
            .exposure_image = shape.exposure_image,
            .sharpen = version().upscaler->can_sharpen};
}

vnr_context_desc Upscaler::context_desc(const Shape& shape) const {
    // The game's sizes are only bounds, and may be in any ratio.
    const vnr_size display =
        larger_size(made_with_.max_display_size, shape.supersampled ? made_with_.max_render_size : vnr_size{});
    vnr_context_desc desc{
        .upscaler = version().upscaler,
        .display_size = display,
        .max_render_size = clamp_size(made_with_.max_render_size, smallest_render_size(display), display),
        .conventions = input_conventions(made_with_.flags),
        .options = options(shape, false),
        .frames_in_flight = kDispatchesInFlight,
        .debug_views = shape.debug_views};
    desc.conventions.color = shape.tone_mapped ? VNR_COLOR_TONE_MAPPED : VNR_COLOR_HDR;
    return desc;
}

vnr_result Upscaler::read_memory(MemoryUse* use) const {
    const vnr_context_desc desc = context_desc(shape_);
    const vnr_vk_context_desc vk_desc = gpu_.context_desc(shape_.output_format);
    vnr_vk_requirements needs{};
    VNR_TRY(vnr_vk_context_requirements(&gpu_.device(), &desc, &vk_desc, &needs));
    const uint64_t own_bytes = inner_output_ ? inner_output_->bytes : 0;
    give(use, {needs.persistent_memory.size + needs.scratch_memory.size + own_bytes, needs.scratch_memory.size});
    return VNR_OK;
}

Code Upscaler::configure(const Header& desc) {
    const auto* tune = as<TuneUpscaler>(desc);
    if (tune == nullptr) {
        return Code::kUnknownType;
    }
    // Each is a constant of AMD's algorithm, and ours have nothing like them.
    return tune->key < kUpscalerKeyCount ? Code::kOk : Code::kRuntimeError;
}

Code Upscaler::query(Header& desc) {
    if (const auto* memory = as<GetUpscalerMemory>(desc)) {
        return answer(memory->use == nullptr ? require(nullptr, "gpuMemoryUsageUpscaler") : read_memory(memory->use));
    }
    return query_upscaling(desc);
}

Code Upscaler::dispatch(const Header& desc) {
    if (const auto* frame = as<Upscale>(desc)) {
        return answer(upscale(*frame));
    }
    const auto* mask = as<MakeMask>(desc);
    return mask == nullptr ? Code::kUnknownType : answer(make_mask(*mask));
}

vnr_result Upscaler::view_images(const Upscale& desc, vnr_vk_frame& images) {
    VNR_TRY(frames_.view_input(desc.color, "color", images.color));
    VNR_TRY(frames_.view_input(desc.depth, "depth", images.depth));
    VNR_TRY(frames_.view_input(desc.motion, "motionVectors", images.motion));
    VNR_TRY(frames_.view_output(desc.output, "output", images.output));
    if ((made_with_.flags & CreateUpscaler::kAutoExposure) == 0) {
        VNR_TRY(frames_.view_input(desc.exposure, "exposure", images.exposure));
    }
    // Engines bind a single black texel where they have no mask.
    return fits(desc.render_size, desc.reactive.size) ? frames_.view_input(desc.reactive, "reactive", images.reactive)
                                                      : VNR_OK;
}

// Tone-mapped colour ends at 1. AMD's library clips nothing, so floats are never taken for it unless the game says so.
bool Upscaler::is_tone_mapped(const Upscale& desc, const vnr_vk_frame& images) const {
    if ((made_with_.flags & CreateUpscaler::kNonLinear) != 0 || (desc.flags & (Upscale::kSrgb | Upscale::kPq)) != 0) {
        return true;
    }
    return (made_with_.flags & CreateUpscaler::kHdr) == 0 &&
           !(is_float(images.color.format) && is_float(images.output.format));
}

vnr_debug_view Upscaler::debug_view(const Upscale& desc) const {
    const bool asked = (desc.flags & Upscale::kDebugView) != 0;
    const vnr_debug_view view = asked && forced_view_ == VNR_DEBUG_VIEW_NONE ? VNR_DEBUG_VIEW_MOTION : forced_view_;
    return vnr_upscaler_has_debug_view(version().upscaler, view) ? view : VNR_DEBUG_VIEW_NONE;
}

vnr_result Upscaler::fit_context(const Shape& shape, const MotionScale& scale) {
    const auto stays_in = [&](vnr_motion_units units) { return is_near(scale.in(units), motion_scale_.in(units)); };
    if (context_ && shape == shape_ && stays_in(motion_units_)) {
        return VNR_OK;
    }
    // With dynamic resolution, the scale is constant in one of the two units. If the first guess was wrong, the first
    // change of size shows it. No motion is stored in units of so many pixels, unless they are parts of the picture.
    constexpr float kMostPixelsPerUnit = 8;
    vnr_motion_units units = std::abs(scale.pixels.x) > kMostPixelsPerUnit ? VNR_MOTION_IN_UV : VNR_MOTION_IN_PIXELS;
    if (context_ && !stays_in(motion_units_)) {
        const vnr_motion_units other = motion_units_ == VNR_MOTION_IN_UV ? VNR_MOTION_IN_PIXELS : VNR_MOTION_IN_UV;
        if (stays_in(other)) {
            units = other;
        } else {
            voice().say(Severity::kWarning,
                        "motionVectorScale changed other than with the size, which drops the history.");
        }
    } else if (context_) {
        units = motion_units_;
    }

    vnr_context_desc desc = context_desc(shape);
    const vnr_options with_mask = options(shape, true);
    desc.other_options = &with_mask;
    desc.other_option_count = 1;
    desc.conventions.motion_units = units;
    desc.conventions.motion_scale = {scale.in(units).x, scale.in(units).y};
    const vnr_vk_context_desc vk_desc = gpu_.context_desc(shape.output_format);
    UniqueContext made;
    VNR_TRY(vnr_vk_context_create(&gpu_.device(), &desc, &vk_desc, out(made)));
#ifdef VNR_FFX_DUMPS
    vnr_dump_watch(made.get(), nullptr);  // the log hears a failure, and the game goes on
#endif
    frames_.retire(std::exchange(context_, std::move(made)));
    shape_ = shape;
    motion_units_ = units;
    motion_scale_ = scale;
    return VNR_OK;
}

vnr_result Upscaler::upscale(Upscale desc) {
    VNR_TRY(frames_.begin(desc.commands));
    desc.render_size = or_default(desc.render_size, desc.color.size);
    desc.display_size = or_default(desc.display_size, made_with_.max_display_size);
    VNR_TRY(check_size(desc.render_size, "renderSize", made_with_.max_render_size, "maxRenderSize"));
    VNR_TRY(check_size(desc.display_size, "upscaleSize", made_with_.max_display_size, "maxUpscaleSize"));
    vnr_vk_frame images{.command_buffer = desc.commands};
    VNR_TRY(view_images(desc, images));

    // Motion at display size would not line up with a picture of another size, so the library refuses that frame.
    const vnr_size render = desc.render_size;
    if ((fits(smallest_render_size(desc.display_size), render) && fits(render, desc.display_size)) ||
        (made_with_.flags & kMotionAtDisplaySize) != 0) {
        return record(desc, images);
    }
    return record_and_stretch(
        desc, images, clamp_size(desc.display_size, render, {kMaxRatio * render.width, kMaxRatio * render.height}));
}

// AMD's library takes any ratio. Ours goes as far as it can, and a filter does the rest.
vnr_result Upscaler::record_and_stretch(Upscale desc, vnr_vk_frame images, vnr_size inner_size) {
    VNR_TRY(check_holds(images.output, desc.display_size, "output"));
    const VkFormat format = format_for_copy(images.output.format);
    if (!inner_output_ || inner_output_->format != format) {
        auto made = std::make_unique<OwnImage>();
        VNR_TRY(gpu_.create_image(format, larger_size(made_with_.max_display_size, made_with_.max_render_size), *made));
        frames_.retire(std::exchange(inner_output_, std::move(made)));
    }
    const vnr_vk_image output = std::exchange(images.output, inner_output_->to_overwrite());
    const vnr_size size = std::exchange(desc.display_size, inner_size);
    VNR_TRY(record(desc, images));
    return frames_.copy(inner_output_->to_read(), output, {.source_size = inner_size, .size = size, .filtered = true});
}

vnr_result Upscaler::record(const Upscale& desc, const vnr_vk_frame& images) {
    const vnr_size display_size = desc.display_size;
    const vnr_debug_view view = debug_view(desc);
    const Shape shape{.output_format = images.output.format,
                      .tone_mapped = is_tone_mapped(desc, images),
                      .exposure_image = images.exposure.image != VK_NULL_HANDLE,
                      .debug_views = shape_.debug_views || view != VNR_DEBUG_VIEW_NONE,
                      .supersampled = shape_.supersampled || !fits(display_size, made_with_.max_display_size)};
    const vnr_size motion_size = (made_with_.flags & kMotionAtDisplaySize) != 0 ? display_size : desc.render_size;
    VNR_TRY(fit_context(
        shape, {{usable_scale(desc.motion_scale.x), usable_scale(desc.motion_scale.y)}, to_vec2(motion_size)}));

    const vnr_options chosen = options(shape, images.reactive.image != VK_NULL_HANDLE);
    const bool sharpens = desc.sharpen && chosen.sharpen && desc.sharpness > 0;
    // Without these flags a texel of 1 is white, whatever the pre-exposure.
    const bool is_unbounded = (made_with_.flags & (CreateUpscaler::kHdr | CreateUpscaler::kAutoExposure)) != 0;
    const float fixed_exposure = desc.pre_exposure != 0 ? desc.pre_exposure : 1.0F;
    const vnr_frame frame{.render_size = desc.render_size,
                          .display_size = display_size,
                          .jitter = usable_jitter(desc.jitter, voice()),
                          .exposure = is_unbounded ? 0.0F : fixed_exposure,
                          .pre_exposure = desc.pre_exposure,
                          .sharpness = sharpens ? std::min(desc.sharpness, 1.0F) : 0.0F,
                          .reset = desc.reset,
                          .options = &chosen,
                          .debug_view = view};
    return vnr_vk_record(context_.get(), &frame, &images);
}

vnr_result Upscaler::make_mask(const MakeMask& desc) {
    VNR_TRY(masks_.begin(desc.commands));
    VNR_TRY(check_size(desc.render_size, "renderSize"));
    vnr_vk_image opaque_color;
    vnr_vk_image color;
    vnr_vk_image mask;
    VNR_TRY(masks_.view_input(desc.opaque_color, "colorOpaqueOnly", opaque_color));
    VNR_TRY(masks_.view_input(desc.color, "colorPreUpscale", color));
    VNR_TRY(masks_.view_output(desc.mask, "outReactive", mask));
    VNR_TRY(check_holds(opaque_color, desc.render_size, "colorOpaqueOnly"));
    VNR_TRY(check_holds(color, desc.render_size, "colorPreUpscale"));
    VNR_TRY(check_holds(mask, desc.render_size, "outReactive"));
    return masks_.make_mask(opaque_color, color, mask, desc);
}

}  // namespace vernier::ffx
