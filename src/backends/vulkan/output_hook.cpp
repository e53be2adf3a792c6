#include "backends/vulkan/output_hook.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bitset>

#include "core/backend_context.hpp"
#include "core/binding_numbers.hpp"
#include "core/error.hpp"
#include "core/registry.hpp"
#include "core/spirv.hpp"

namespace vernier::vulkan {
namespace {

Spirv module_at(const vnr_vk_output_hook& hook, uint32_t index) {
    return {hook.modules[index].words, hook.modules[index].word_count};
}

bool is_our_mark(uint32_t mark) {
    return mark != 0 && std::ranges::any_of(built_in_upscalers(), [&](const Technique* technique) {
               return std::ranges::any_of(technique->passes,
                                          [&](const Pass& pass) { return pass.shader->hook_mark == mark; });
           });
}

// With --nan-clamp, glslang writes NClamp in place of every FClamp.
bool clamps_without_dropping_nan(const Instruction& instruction) {
    return instruction.opcode() == spv::OpExtInst && instruction.operand(3) == GLSLstd450FClamp;
}

vnr_result check_module(const vnr_vk_output_hook& hook, uint32_t index) {
    if (hook.modules[index].words == nullptr || !is_spirv(module_at(hook, index))) {
        return fail(VNR_ERROR_OUTPUT_HOOK, "output_hook.modules[%u] is not SPIR-V; word_count counts 32-bit words.",
                    index);
    }
    const Spirv spirv = module_at(hook, index);
    if (!is_our_mark(default_of(spirv, VNR_HOOK_MARK_ID).value_or(0))) {
        return fail(VNR_ERROR_OUTPUT_HOOK,
                    "output_hook.modules[%u] was not compiled from a hook source of this version of Vernier.", index);
    }
    for (const Instruction instruction : Instructions(spirv)) {
        if (clamps_without_dropping_nan(instruction)) {
            return fail(VNR_ERROR_OUTPUT_HOOK,
                        "output_hook.modules[%u] was compiled without --nan-clamp, so a NaN would stay in the history.",
                        index);
        }
    }
    return VNR_OK;
}

vnr_result check_constants(const vnr_vk_output_hook& hook, Spirv spirv, const Instruction& variable) {
    const uint32_t block = find_type(spirv, variable.operand(0)).operand(2);
    const uint64_t bytes = size_of_type(spirv, block);
    return bytes <= hook.constant_bytes
               ? VNR_OK
               : fail(VNR_ERROR_OUTPUT_HOOK,
                      "The hook has %llu bytes of push constants, but output_hook.constant_bytes is %u.",
                      static_cast<unsigned long long>(bytes), hook.constant_bytes);
}

vnr_result check_resources(const vnr_vk_output_hook& hook, const Pass& pass, Spirv spirv) {
    // Each is crossed off once it is seen, so that a binding of the hook's cannot pass for one of ours.
    std::bitset<kBindingNumbers> ours;
    ours[VNR_CONSTANTS_BINDING] = true;
    for (const Binding& binding : pass.bindings) {
        ours[binding_number(binding)] = true;
    }
    for (const Instruction instruction : Instructions(spirv)) {
        if (instruction.opcode() == spv::OpVariable && instruction.operand(2) == spv::StorageClassPushConstant) {
            VNR_TRY(check_constants(hook, spirv, instruction));
        }
        if (!instruction.decorates_with(spv::DecorationBinding) || !is_accessed(spirv, instruction.operand(0))) {
            continue;
        }
        const uint32_t binding = instruction.operand(2);
        const uint32_t set = decoration_of(spirv, instruction.operand(0), spv::DecorationDescriptorSet).value_or(0);
        if (set == 0 && binding < ours.size() && ours[binding]) {
            ours[binding] = false;
        } else if (set != VNR_VK_HOOK_SET) {
            return fail(VNR_ERROR_OUTPUT_HOOK,
                        "The hook has binding %u in set %u; its set must be VNR_VK_HOOK_SET (%d).", binding, set,
                        VNR_VK_HOOK_SET);
        } else if (hook.set_layout == VK_NULL_HANDLE) {
            return fail(VNR_ERROR_OUTPUT_HOOK, "The hook has bindings, but output_hook.set_layout is null.");
        }
    }
    return VNR_OK;
}

vnr_result check_pass(const vnr_vk_output_hook& hook, const Technique& technique, const Pass& pass,
                      const Variant& variant) {
    const Shader& shader = *pass.shader;
    if (shader.hook_mark == 0) {
        return fail(VNR_ERROR_UNSUPPORTED, "output_hook is set, but %s takes none.", technique.info.id);
    }
    const Spirv spirv = find_hook_module(hook, shader, variant);
    if (spirv.empty()) {
        constexpr std::array kPrecisionFlags{"", " -DVNR_HALF_MEDIUMP", " -DVNR_HALF_FLOAT16"};
        return fail(VNR_ERROR_OUTPUT_HOOK, "output_hook.modules lacks one that %s needs with these options: %s.%s%s%s.",
                    technique.info.id, shader.name, pass.stage == VNR_STAGE_FRAGMENT ? "frag" : "comp",
                    kPrecisionFlags[static_cast<size_t>(shader.precision(variant))],
                    shader.fetches_plainly(variant) ? " -DVNR_PLAIN_FETCH" : "");
    }
    return check_resources(hook, pass, spirv);
}

}  // namespace

vnr_result check_hook(const vnr_vk_output_hook& hook, const Setup& setup) {
    if (hook.module_count == 0) {
        const bool unset = hook.modules == nullptr && hook.constant_bytes == 0 && hook.set_layout == VK_NULL_HANDLE;
        return unset ? VNR_OK : fail(VNR_ERROR_OUTPUT_HOOK, "output_hook is partly set, but its module_count is 0.");
    }
    VNR_TRY(require(hook.modules, "output_hook.modules"));
    if (hook.constant_bytes > VNR_VK_MAX_HOOK_CONSTANT_BYTES || hook.constant_bytes % 4 != 0) {
        return fail(VNR_ERROR_VALUE, "output_hook.constant_bytes is %u; it must be a multiple of 4, up to %d.",
                    hook.constant_bytes, VNR_VK_MAX_HOOK_CONSTANT_BYTES);
    }
    for (uint32_t index = 0; index < hook.module_count; ++index) {
        VNR_TRY(check_module(hook, index));
    }
    for (const Variant& variant : setup.variants()) {
        for (const Pass& pass : setup.technique().passes) {
            if (pass.runs_in(variant) && pass.writes(kHostOutput, variant)) {
                VNR_TRY(check_pass(hook, setup.technique(), pass, variant));
            }
        }
    }
    return VNR_OK;
}

Spirv find_hook_module(const vnr_vk_output_hook& hook, const Shader& shader, const Variant& variant) {
    const uint32_t form = static_cast<uint32_t>(shader.precision(variant)) +
                          (shader.fetches_plainly(variant) ? VNR_HOOK_FORM_PLAIN_FETCH : 0);
    for (uint32_t index = 0; index < hook.module_count; ++index) {
        const Spirv spirv = module_at(hook, index);
        if (default_of(spirv, VNR_HOOK_MARK_ID) == shader.hook_mark && default_of(spirv, VNR_HOOK_FORM_ID) == form) {
            return spirv;
        }
    }
    return {};
}

vnr_result check_hook_frame(const vnr_vk_output_hook& hook, const vnr_vk_frame& frame) {
    VNR_TRY(check_hook_constants(hook.constant_bytes, frame.hook_constants));
    if (hook.set_layout != VK_NULL_HANDLE && frame.hook_set == VK_NULL_HANDLE) {
        return require(nullptr, "hook_set");
    }
    if (hook.set_layout == VK_NULL_HANDLE && frame.hook_set != VK_NULL_HANDLE) {
        return fail(VNR_ERROR_OUTPUT_HOOK, "hook_set is set, but output_hook.set_layout is null.");
    }
    return VNR_OK;
}

}  // namespace vernier::vulkan
