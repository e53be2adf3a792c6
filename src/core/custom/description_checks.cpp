#include <array>
#include <bitset>
#include <cmath>
#include <cstdio>
#include <string_view>

#include "core/custom/checks.hpp"
#include "core/error.hpp"
#include "core/geometry.hpp"
#include "core/resolution.hpp"
#include "techniques/common/shared.h"

namespace vernier::custom {
namespace {

using ImageSet = std::bitset<VNR_IMAGE_OWN + VNR_MAX_CUSTOM_IMAGES>;

vnr_result check_name(const char* name, const char* field) {
    VNR_TRY(require(name, field));
    const size_t length = std::string_view(name).size();
    return length >= 1 && length <= VNR_MAX_CUSTOM_NAME
               ? VNR_OK
               : fail(VNR_ERROR_VALUE, "%s has %zu bytes; it must have 1 to %d.", field, length, VNR_MAX_CUSTOM_NAME);
}

vnr_result check_count(uint32_t count, uint32_t least, uint32_t most, const char* field) {
    return count >= least && count <= most
               ? VNR_OK
               : fail(VNR_ERROR_SIZE, "%s is %u; it must lie between %u and %u.", field, count, least, most);
}

vnr_result check_info(const vnr_upscaler& info) {
    VNR_TRY(check_name(info.id, "info.id"));
    VNR_TRY(check_name(info.name, "info.name"));
    const std::string_view id = info.id;
    if (id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") != std::string_view::npos ||
        id.find('.') == std::string_view::npos || id.front() == '.' || id.back() == '.') {
        return fail(VNR_ERROR_VALUE, "info.id is \"%s\", not \"maker.name\" in a-z, 0-9, '-' and '_'.", info.id);
    }
    if (id.starts_with("vernier.")) {
        return fail(VNR_ERROR_VALUE, "info.id is \"%s\", but \"vernier.\" is kept for built-in upscalers.", info.id);
    }
    if (info.works_in_place || info.meters_exposure || info.takes_weights) {
        return fail(VNR_ERROR_UNSUPPORTED,
                    "info.works_in_place, info.meters_exposure and info.takes_weights must be false.");
    }
    return check_enum(info.reactive_mask, VNR_REACTIVE_COVERAGE, "info.reactive_mask");
}

vnr_result check_image(const vnr_custom_image& image) {
    VNR_TRY(check_reserved(image, "vnr_custom_image"));
    VNR_TRY(check_name(image.name, "An image's name"));
    if (image.format < VNR_FORMAT_R8 || image.format > VNR_FORMAT_RGBA32F) {
        return fail(VNR_ERROR_FORMAT, "Image \"%s\" has format %d, which is no vnr_format.", image.name, image.format);
    }
    VNR_TRY(check_enum(image.sizing, VNR_SIZING_FIXED, "An image's sizing"));
    return image.sizing == VNR_SIZING_FIXED ? check_size(image.fixed_size, "An image's fixed_size") : VNR_OK;
}

vnr_result check_binding(const vnr_custom_upscaler& desc, const vnr_binding& binding) {
    VNR_TRY(check_reserved(binding, "vnr_binding"));
    VNR_TRY(check_enum(binding.access, VNR_ACCESS_TARGET, "a binding's access"));
    VNR_TRY(check_count(binding.image, 0, VNR_IMAGE_OWN + desc.image_count - 1, "a binding's image"));
    const bool writes = binding.access == VNR_ACCESS_TARGET;
    VNR_TRY(writes ? check_count(binding.slot, 0, VNR_MAX_CUSTOM_TARGETS - 1, "a target's slot")
                   : check_count(binding.slot, 1, VNR_FIRST_STORAGE_BINDING - 1, "a sampled image's slot"));
    const vnr_custom_image* own = own_image(desc, binding.image);
    if (own == nullptr && writes != (binding.image == VNR_IMAGE_OUTPUT)) {
        return fail(VNR_ERROR_VALUE, "slot %u: the output can only be a target, and the host's inputs only be sampled.",
                    binding.slot);
    }
    if (binding.image == VNR_IMAGE_OPAQUE_COLOR || (own == nullptr && binding.image > VNR_IMAGE_OUTPUT)) {
        return fail(VNR_ERROR_VALUE,
                    "slot %u samples the opaque colour or an input of interpolation, which no upscaler gets.",
                    binding.slot);
    }
    if (binding.previous && (writes || own == nullptr || !own->history)) {
        return fail(VNR_ERROR_VALUE, "slot %u: `previous` is only for sampling an image with `history`.", binding.slot);
    }
    if (binding.image == VNR_IMAGE_REACTIVE && desc.info.reactive_mask == VNR_REACTIVE_NONE) {
        return fail(VNR_ERROR_VALUE, "slot %u samples the reactive mask, but info.reactive_mask is NONE.",
                    binding.slot);
    }
    return VNR_OK;
}

bool same_size(const vnr_custom_upscaler& desc, uint32_t image, uint32_t other) {
    const auto described = [&](uint32_t target) {
        return target == VNR_IMAGE_OUTPUT ? vnr_custom_image{.sizing = VNR_SIZING_DISPLAY} : *own_image(desc, target);
    };
    const vnr_custom_image a = described(image);
    const vnr_custom_image b = described(other);
    return a.sizing == b.sizing && (a.sizing != VNR_SIZING_FIXED || a.fixed_size == b.fixed_size);
}

ImageSet targets_of(const vnr_custom_pass& pass) {
    ImageSet targets;
    for (const vnr_binding& binding : bindings_of(pass)) {
        targets[binding.image] = targets[binding.image] || binding.access == VNR_ACCESS_TARGET;
    }
    return targets;
}

vnr_result check_targets(const vnr_custom_upscaler& desc, const vnr_custom_pass& pass) {
    const ImageSet images = targets_of(pass);
    const bool draws = pass.stage == VNR_STAGE_FRAGMENT;
    const vnr_binding* first = nullptr;
    for (const vnr_binding& binding : bindings_of(pass)) {
        if (binding.access != VNR_ACCESS_TARGET) {
            continue;
        }
        first = first == nullptr ? &binding : first;
        if (binding.slot >= images.count()) {
            return fail(VNR_ERROR_VALUE, "target %u: targets are different images, numbered from 0 without gaps.",
                        binding.slot);
        }
        if (draws && !same_size(desc, first->image, binding.image)) {
            return fail(VNR_ERROR_VALUE, "targets %u and %u of a draw differ in size.", first->slot, binding.slot);
        }
    }
    if (draws && desc.info.keeps_alpha && images[VNR_IMAGE_OUTPUT] && images.count() > 1) {
        return fail(VNR_ERROR_UNSUPPORTED, "with info.keeps_alpha the output must be a draw's only target.");
    }
    return first != nullptr ? VNR_OK : fail(VNR_ERROR_VALUE, "it has no target.");
}

vnr_result check_pass(const vnr_custom_upscaler& desc, const vnr_custom_pass& pass) {
    VNR_TRY(check_reserved(pass, "vnr_custom_pass"));
    VNR_TRY(check_enum(pass.stage, VNR_STAGE_COMPUTE, "stage"));
    VNR_TRY(
        check_count(pass.binding_count, 1, VNR_FIRST_STORAGE_BINDING - 1 + VNR_MAX_CUSTOM_TARGETS, "binding_count"));
    VNR_TRY(require(pass.bindings, "bindings"));
    std::bitset<VNR_FIRST_STORAGE_BINDING + VNR_MAX_CUSTOM_TARGETS> taken;
    bool has_input = false;  // which a backend can bind in place of an absent one
    for (const vnr_binding& binding : bindings_of(pass)) {
        VNR_TRY(check_binding(desc, binding));
        const bool writes = binding.access == VNR_ACCESS_TARGET;
        const uint32_t place = binding.slot + (writes ? VNR_FIRST_STORAGE_BINDING : 0);
        if (taken[place]) {
            return fail(VNR_ERROR_VALUE, "two %s have slot %u.", writes ? "targets" : "sampled images", binding.slot);
        }
        taken[place] = true;
        has_input |= !writes && (binding.image <= VNR_IMAGE_DEPTH || binding.image >= VNR_IMAGE_OWN);
    }
    VNR_TRY(check_targets(desc, pass));
    return has_input ? VNR_OK : fail(VNR_ERROR_VALUE, "it samples neither colour, depth nor an image of its own.");
}

// `written` is what earlier passes of the frame write, and `all_written` what any does.
vnr_result check_turn(const vnr_custom_upscaler& desc, const vnr_custom_pass& pass, const ImageSet& written,
                      const ImageSet& all_written) {
    if (written[VNR_IMAGE_OUTPUT]) {
        return fail(VNR_ERROR_VALUE, "it follows the pass that writes the output, which must be the last.");
    }
    for (const vnr_binding& binding : bindings_of(pass)) {
        const vnr_custom_image* own = own_image(desc, binding.image);
        if (own == nullptr || binding.access == VNR_ACCESS_TARGET) {
            continue;
        }
        if (!binding.previous && targets_of(pass)[binding.image]) {
            return fail(VNR_ERROR_VALUE, "it samples \"%s\", which it also writes.", own->name);
        }
        if (!(binding.previous ? all_written : written)[binding.image]) {
            return fail(VNR_ERROR_VALUE, "it samples \"%s\", which no %spass of its stage writes.", own->name,
                        binding.previous ? "" : "earlier ");
        }
    }
    return VNR_OK;
}

vnr_result check_order(const vnr_custom_upscaler& desc, vnr_stage stage) {
    const std::span passes(desc.passes, desc.pass_count);
    ImageSet all_written;
    for (const vnr_custom_pass& pass : passes) {
        all_written |= pass.stage == stage ? targets_of(pass) : ImageSet{};
    }
    if (all_written.any() && !all_written[VNR_IMAGE_OUTPUT]) {
        return fail(VNR_ERROR_VALUE, "No %s pass writes the output.",
                    stage == VNR_STAGE_FRAGMENT ? "fragment" : "compute");
    }
    ImageSet written;
    for (const vnr_custom_pass& pass : passes) {
        if (pass.stage == stage) {
            VNR_TRY(in_pass(pass, check_turn(desc, pass, written, all_written)));
            written |= targets_of(pass);
        }
    }
    return VNR_OK;
}

}  // namespace

vnr_result in_pass(const vnr_custom_pass& pass, vnr_result result) {
    if (result == VNR_OK) {
        return VNR_OK;
    }
    std::array<char, 256> fault{};
    std::snprintf(fault.data(), fault.size(), "%s", vnr_error_message());
    return fail(result, "Pass \"%s\": %s", pass.name, fault.data());
}

vnr_result check_description(const vnr_custom_upscaler& desc) {
    VNR_TRY(check_reserved(desc, "vnr_custom_upscaler"));
    VNR_TRY(check_info(desc.info));
    VNR_TRY(check_count(desc.image_count, 0, VNR_MAX_CUSTOM_IMAGES, "image_count"));
    VNR_TRY(check_count(desc.pass_count, 1, VNR_MAX_PASSES, "pass_count"));
    VNR_TRY(check_count(desc.constant_bytes, 0, VNR_MAX_CUSTOM_CONSTANT_BYTES, "constant_bytes"));
    if (desc.constant_bytes != 0 && desc.plan == nullptr) {
        return fail(VNR_ERROR_NULL, "plan is null, so nothing would fill the constants.");
    }
    if (!std::isfinite(desc.mip_bias)) {
        return fail(VNR_ERROR_VALUE, "mip_bias is not finite.");
    }
    for (uint32_t index = 0; index < desc.image_count; ++index) {
        VNR_TRY(require(desc.images, "images"));
        VNR_TRY(check_image(desc.images[index]));
    }
    VNR_TRY(require(desc.passes, "passes"));
    for (const vnr_custom_pass& pass : std::span(desc.passes, desc.pass_count)) {
        VNR_TRY(check_name(pass.name, "A pass's name"));
        VNR_TRY(in_pass(pass, check_pass(desc, pass)));
    }
    VNR_TRY(check_order(desc, VNR_STAGE_FRAGMENT));
    return check_order(desc, VNR_STAGE_COMPUTE);
}

}  // namespace vernier::custom
