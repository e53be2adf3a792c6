#include "cli/variant.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>

#include "cli/auto_option.hpp"
#include "runner/describe.hpp"
#include "vernier/vernier.hpp"

namespace vernier::tools {
namespace {

// Each in the order of its enumerators.
constexpr std::array kStages = {"fragment", "compute"};
constexpr std::array kPrecisions = {"fp32", "fp16"};
constexpr std::array kFetches = {"gather", "plain"};
constexpr std::array kPassCounts = {"auto", "1", "2"};
constexpr std::array kOutputPasses = {"blit", "offscreen"};
constexpr std::array kAlphas = {"opaque", "upscaled", "untouched"};

using Words = std::span<const char* const>;

// No word means the default, which is the first.
template <typename Enumeration>
Enumeration enumerator(Words words, const std::string& word) {
    return static_cast<Enumeration>(word.empty() ? 0 : std::ranges::find(words, word) - words.begin());
}

void require_possible(const Variant& variant, const vnr_upscaler& upscaler) {
    if (variant.auto_exposure && variant.tone_mapped) {
        throw std::runtime_error("--auto-exposure cannot go with --tone-mapped, whose colour has no exposure");
    }
    if (variant.mediump && variant.precision != name_of(VNR_PRECISION_FP16)) {
        throw std::runtime_error("--mediump needs --precision fp16");
    }
    if (const std::optional<std::string> option = variant.beyond(upscaler)) {
        throw std::runtime_error(
            fmt::format("{} does not take {}; `vernier list` shows which upscalers do", upscaler.id, *option));
    }
}

vnr_options options_of(const Variant& variant, const vnr_upscaler& upscaler) {
    return {
        .stage = upscaler.compute_only ? VNR_STAGE_COMPUTE : enumerator<vnr_stage>(kStages, variant.stage),
        .motion = variant.camera_motion ? VNR_MOTION_CAMERA : VNR_MOTION_IMAGE,
        .alpha = enumerator<vnr_alpha>(kAlphas, variant.alpha),
        .precision = enumerator<vnr_precision>(kPrecisions, variant.precision),
        .fetch = enumerator<vnr_fetch>(kFetches, variant.fetch),
        .passes = enumerator<vnr_passes>(kPassCounts, variant.passes),
        .still_camera = variant.no_still ? VNR_STILL_CAMERA_NEVER : VNR_STILL_CAMERA_DETECTED,
        .output = enumerator<vnr_output_pass>(kOutputPasses, variant.output_pass),
        .reactive_mask = upscaler.reactive_mask != VNR_REACTIVE_NONE && !variant.camera_motion && !variant.no_reactive,
        .sharpen = variant.sharpness > 0};
}

}  // namespace

const vnr_upscaler& find_upscaler(const std::string& id) {
    if (const vnr_upscaler* found = vnr_upscaler_find(id.c_str())) return *found;
    if (names_auto(id)) throw std::runtime_error(id + " chooses on a device, so only upscale, bench and view take it");
    std::string message = "there is no upscaler \"" + id + "\"; the ids are:";
    for (const vnr_upscaler* upscaler : upscalers()) message.append(" ").append(upscaler->id);
    throw std::runtime_error(message + " " + kAutoId);
}

const char* name_of(vnr_stage stage) { return kStages.at(stage); }
const char* name_of(vnr_precision precision) { return kPrecisions.at(precision); }
const char* name_of(vnr_fetch fetch) { return kFetches.at(fetch); }
const char* name_of(vnr_alpha alpha) { return kAlphas.at(alpha); }

vnr_interpolation find_interpolation(const std::string& name) {
    return static_cast<vnr_interpolation>(VNR_INTERPOLATION_FULL + enumerator<int>(kInterpolationNames, name));
}

const char* name_of(const vnr_context_desc& context) {
    return context.interpolation == VNR_INTERPOLATION_NONE
               ? context.upscaler->id
               : kInterpolationNames.at(context.interpolation - VNR_INTERPOLATION_FULL);
}

void Variant::declare(Arguments& arguments) {
    const auto choice = [&](const char* name, std::string& value, Words words, const char* help) {
        arguments.choice(name, value, {words.begin(), words.end()}, help);
    };
    choice("--stage", stage, kStages, "The kind of shader; by default fragment, and for bench both");
    choice("--precision", precision, kPrecisions, "The arithmetic on colours; by default fp32");
    arguments.flag("--mediump", mediump, "Run fp16 as a device without shaderFloat16 does");
    choice("--fetch", fetch, kFetches, "plain uses no texture gathers; by default gather");
    choice("--passes", passes, kPassCounts, "auto, the default, takes the single pass near ratio 1");
    choice("--output-pass", output_pass, kOutputPasses, "offscreen writes the output in a pass of its own");
    arguments.flag("--no-still", no_still, "Never use the shaders for a still camera");
    arguments.number("--sharpness", sharpness, 0.0F, 1.0F, "How much to sharpen the output");
    choice("--alpha", alpha, kAlphas, "What becomes of the output's alpha");
    arguments.flag("--auto-exposure", auto_exposure, "Give no exposure, so that the upscaler meters the picture");
    arguments.flag("--tone-mapped", tone_mapped, "Use the shaders for display-range colour");
    arguments.flag("--camera-motion", camera_motion,
                   "Take motion from depth; ignore motion vectors and the reactive mask");
    arguments.flag("--no-reactive", no_reactive, "Ignore the reactive mask");
    network.declare(arguments);
}

void Variant::adopt(const vnr_auto_candidate& choice) {
    stage = name_of(choice.options.stage);
    precision = name_of(choice.options.precision);
    fetch = name_of(choice.options.fetch);
    passes = kPassCounts.at(choice.options.passes);
    if (!choice.options.sharpen) sharpness = 0;
    if (!choice.upscaler->takes_weights) network.drop_weights();
}

const char* Variant::default_upscaler(const char* usual) const {
    return network.has_weights() ? kNetworkUpscaler : usual;
}

bool Variant::wants_float16(bool choosing) const {
    const bool for_network = network.inference() != VNR_INFERENCE_AUTO && network.inference() != VNR_INFERENCE_FP32;
    if (for_network) return !mediump;
    return precision.empty() ? choosing : precision == name_of(VNR_PRECISION_FP16) && !mediump;
}

std::optional<std::string> Variant::beyond(const vnr_upscaler& upscaler) const {
    if (sharpness > 0 && !upscaler.can_sharpen) return "--sharpness";
    if (network.has_weights() && !upscaler.takes_weights) return "--weights";
    if (stage == name_of(VNR_STAGE_FRAGMENT) && upscaler.compute_only) return "--stage fragment";
    if ((alpha == name_of(VNR_ALPHA_UPSCALED) && !upscaler.upscales_alpha) ||
        (alpha == name_of(VNR_ALPHA_UNTOUCHED) && !upscaler.keeps_alpha)) {
        return "--alpha " + alpha;
    }
    return std::nullopt;
}

vnr_context_desc Variant::context_desc(const vnr_upscaler& upscaler, Size display_size, Size max_render_size,
                                       const DepthConvention& depth) const {
    require_possible(*this, upscaler);
    vnr_context_desc desc = {.upscaler = &upscaler,
                             .display_size = to_api(display_size),
                             .max_render_size = to_api(max_render_size),
                             .conventions = describe_conventions(depth),
                             .options = options_of(*this, upscaler)};
    if (tone_mapped) desc.conventions.color = VNR_COLOR_TONE_MAPPED;
    if (precision == name_of(VNR_PRECISION_FP32)) desc.inference = VNR_INFERENCE_FP32;
    network.apply_to(desc);
    return desc;
}

void SteadyFrame::declare(Arguments& arguments) {
    arguments.size("--display", display_size, "The size of the output");
    arguments.number("--scale", scale, 1.0F, 3.0F, "Display size over render size");
    arguments.flag("--still", still, kStillHelp);
}

Size SteadyFrame::render_size(const vnr_upscaler& upscaler) const {
    return render_size_at(scale, display_size, &upscaler);
}

}  // namespace vernier::tools
