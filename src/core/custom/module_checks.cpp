// Compares a module's interface with its pass, since a driver given a mismatch may crash or draw nothing.
#include <algorithm>
#include <array>
#include <bitset>

#include "core/custom/checks.hpp"
#include "core/error.hpp"
#include "core/spirv.hpp"
#include "techniques/common/shared.h"

namespace vernier::custom {
namespace {

struct StorageFormat {
    spv::ImageFormat format;
    const char* qualifier;
};

// By vnr_format, after the host's output.
constexpr std::array<StorageFormat, VNR_FORMAT_RGBA32F + 1> kStorageFormats{{{spv::ImageFormatRgba16f, "rgba16f"},
                                                                             {spv::ImageFormatR8, "r8"},
                                                                             {spv::ImageFormatRg8, "rg8"},
                                                                             {spv::ImageFormatRgba8, "rgba8"},
                                                                             {spv::ImageFormatRgb10A2, "rgb10_a2"},
                                                                             {spv::ImageFormatR16f, "r16f"},
                                                                             {spv::ImageFormatRg16f, "rg16f"},
                                                                             {spv::ImageFormatRgba16f, "rgba16f"},
                                                                             {spv::ImageFormatR32f, "r32f"},
                                                                             {spv::ImageFormatRgba32f, "rgba32f"}}};

class ModuleCheck {
public:
    ModuleCheck(const vnr_custom_upscaler& desc, const vnr_custom_pass& pass, spv::ExecutionModel model)
        : desc_(desc),
          pass_(pass),
          model_(model),
          field_(is_vertex() ? "vertex_shader" : "shader"),
          spirv_(words_of(is_vertex() ? pass.vertex_shader : pass.shader)) {}

    vnr_result run() {
        if (spirv_.data() == nullptr || !is_spirv(spirv_)) {
            return fail(VNR_ERROR_VALUE,
                        "%s is not SPIR-V: its header is wrong, or word_count is not its 32-bit words.", field_);
        }
        VNR_TRY(check_entry_point());
        for (const Instruction instruction : Instructions(spirv_)) {
            if (instruction.opcode() == spv::OpVariable) {
                VNR_TRY(check_variable(instruction));
            } else if (instruction.opcode() == spv::OpSpecConstant) {
                VNR_TRY(check_constant(instruction.operand(1)));
            }
        }
        return is_vertex() ? VNR_OK : check_all_found();
    }

    [[nodiscard]] bool has_inputs() const { return has_inputs_; }

    vnr_result read_group_size(vnr_size& size) const {
        constexpr uint32_t kLongestSide = 1024;  // of any device
        const auto is_variable_size = [&](const Instruction& found) {
            return found.opcode() == spv::OpSpecConstantComposite &&
                   decoration_of(spirv_, found.operand(1), spv::DecorationBuiltIn) == spv::BuiltInWorkgroupSize;
        };
        const Instruction mode = find_instruction(spirv_, [](const Instruction& found) {
            return found.opcode() == spv::OpExecutionMode && found.operand(1) == spv::ExecutionModeLocalSize;
        });
        size = {mode.operand(2), mode.operand(3)};
        if (std::min(size.width, size.height) == 0 || std::max(size.width, size.height) > kLongestSide ||
            mode.operand(4) != 1 || find_instruction(spirv_, is_variable_size).opcode() != spv::OpNop) {
            return fail(VNR_ERROR_VALUE, "shader needs a literal LocalSize, with x and y from 1 to %u and z 1.",
                        kLongestSide);
        }
        return VNR_OK;
    }

private:
    [[nodiscard]] bool is_vertex() const { return model_ == spv::ExecutionModelVertex; }
    [[nodiscard]] bool draws() const { return pass_.stage == VNR_STAGE_FRAGMENT; }

    [[nodiscard]] vnr_result check_entry_point() const {
        constexpr uint32_t kMain = 'm' | 'a' << 8 | 'i' << 16 | 'n' << 24;
        const auto is_main = [&](const Instruction& found) {
            return found.opcode() == spv::OpEntryPoint && found.operand(0) == static_cast<uint32_t>(model_) &&
                   found.operand(2) == kMain && found.operand(3) == 0;
        };
        if (find_instruction(spirv_, is_main).opcode() == spv::OpNop) {
            return fail(VNR_ERROR_VALUE, "%s has no %s entry point \"main\".", field_,
                        is_vertex() ? "vertex" : (draws() ? "fragment" : "compute"));
        }
        Instruction last{};
        for (const Instruction instruction : Instructions(spirv_)) {
            last = instruction;
        }
        return last.opcode() == spv::OpFunctionEnd
                   ? VNR_OK
                   : fail(VNR_ERROR_VALUE, "%s is cut short; word_count counts 32-bit words.", field_);
    }

    [[nodiscard]] vnr_result check_constant(uint32_t id) const {
        const uint32_t number = decoration_of(spirv_, id, spv::DecorationSpecId).value_or(VNR_MAX_SPECIALIZATIONS);
        return number >= VNR_MAX_SPECIALIZATIONS
                   ? VNR_OK
                   : fail(VNR_ERROR_VALUE, "%s has constant_id %u, which is not a bool; ids below %d are Vernier's.",
                          field_, number, VNR_MAX_SPECIALIZATIONS);
    }

    [[nodiscard]] bool is_plain_2d(const Instruction& image) const {
        return image.opcode() == spv::OpTypeImage && find_type(spirv_, image.operand(1)).opcode() == spv::OpTypeFloat &&
               image.operand(2) == spv::Dim2D && image.operand(4) == 0 && image.operand(5) == 0;
    }

    // Null if the pass has none.
    const vnr_binding* claim(uint32_t slot, bool target) {
        for (const vnr_binding& binding : bindings_of(pass_)) {
            if (!is_vertex() && binding.slot == slot && (binding.access == VNR_ACCESS_TARGET) == target) {
                found_[static_cast<size_t>(&binding - pass_.bindings)] = true;
                return &binding;
            }
        }
        return nullptr;
    }

    vnr_result check_variable(const Instruction& variable) {
        const uint32_t id = variable.operand(1);
        const uint32_t storage = variable.operand(2);
        if (storage == spv::StorageClassPushConstant) {
            return fail(VNR_ERROR_VALUE, "%s has push constants; use the uniform block at binding 0.", field_);
        }
        if (const std::optional<uint32_t> location = decoration_of(spirv_, id, spv::DecorationLocation)) {
            return check_location(*location, storage);
        }
        const std::optional<uint32_t> binding = decoration_of(spirv_, id, spv::DecorationBinding);
        if (!binding) {
            return VNR_OK;
        }
        if (const uint32_t set = decoration_of(spirv_, id, spv::DecorationDescriptorSet).value_or(0); set != 0) {
            return fail(VNR_ERROR_VALUE, "%s has binding %u in set %u; all must be in set 0.", field_, *binding, set);
        }
        const uint32_t pointee = find_type(spirv_, variable.operand(0)).operand(2);
        return *binding == VNR_CONSTANTS_BINDING ? check_block(pointee, storage)
                                                 : check_image(id, *binding, find_type(spirv_, pointee));
    }

    vnr_result check_location(uint32_t location, uint32_t storage) {
        if (storage == spv::StorageClassOutput) {
            return is_vertex() || claim(location, true) != nullptr
                       ? VNR_OK
                       : fail(VNR_ERROR_VALUE, "shader writes location %u, which is no target of the pass.", location);
        }
        has_inputs_ = true;
        const bool supplied = !is_vertex() && (location == 0 || pass_.vertex_shader.word_count != 0);
        return supplied ? VNR_OK
                        : fail(VNR_ERROR_VALUE, "%s reads location %u, which nothing fills.", field_, location);
    }

    [[nodiscard]] vnr_result check_block(uint32_t block, uint32_t storage) const {
        if (storage != spv::StorageClassUniform || !decoration_of(spirv_, block, spv::DecorationBlock)) {
            return fail(VNR_ERROR_VALUE, "binding 0 of %s is not a uniform block; images start at binding 1.", field_);
        }
        const uint64_t bytes = size_of_type(spirv_, block);
        return bytes <= desc_.constant_bytes
                   ? VNR_OK
                   : fail(VNR_ERROR_SIZE, "the uniform block of %s has %llu bytes, but constant_bytes is %u.", field_,
                          static_cast<unsigned long long>(bytes), desc_.constant_bytes);
    }

    vnr_result check_image(uint32_t variable, uint32_t number, const Instruction& image) {
        const bool stored = !draws() && number >= VNR_FIRST_STORAGE_BINDING;
        const vnr_binding* binding = claim(stored ? number - VNR_FIRST_STORAGE_BINDING : number, stored);
        if (binding == nullptr) {
            return fail(VNR_ERROR_VALUE, "%s has binding %u, which the pass does not give it.", field_, number);
        }
        if (!stored) {
            return image.opcode() == spv::OpTypeSampledImage && is_plain_2d(find_type(spirv_, image.operand(1)))
                       ? VNR_OK
                       : fail(VNR_ERROR_VALUE, "binding %u of shader is not a sampler2D.", number);
        }
        const vnr_custom_image* own = own_image(desc_, binding->image);
        const StorageFormat& wanted = kStorageFormats[own == nullptr ? 0 : own->format];
        if (!is_plain_2d(image) || image.operand(7) != static_cast<uint32_t>(wanted.format)) {
            return fail(VNR_ERROR_FORMAT, "binding %u of shader is not an image2D with the format %s.", number,
                        wanted.qualifier);
        }
        // The backend changes the output's type, but not the types of parameters.
        const auto passes_it_on = [&](const Instruction& found) { return found.passes(variable); };
        return own != nullptr || find_instruction(spirv_, passes_it_on).opcode() == spv::OpNop
                   ? VNR_OK
                   : fail(VNR_ERROR_VALUE, "shader passes the output to a function; inline it, as spirv-opt -O does.");
    }

    [[nodiscard]] vnr_result check_all_found() const {
        for (uint32_t index = 0; index < pass_.binding_count; ++index) {
            const vnr_binding& binding = pass_.bindings[index];
            const bool writes = binding.access == VNR_ACCESS_TARGET;
            if (!found_[index]) {
                return fail(VNR_ERROR_VALUE, "shader lacks %s %u, which bindings[%u] needs.",
                            writes && draws() ? "an output at location" : "binding",
                            binding.slot + (writes && !draws() ? VNR_FIRST_STORAGE_BINDING : 0), index);
            }
        }
        return VNR_OK;
    }

    const vnr_custom_upscaler& desc_;
    const vnr_custom_pass& pass_;
    spv::ExecutionModel model_;
    const char* field_;
    Spirv spirv_;
    std::bitset<kMaxBindings> found_;
    bool has_inputs_ = false;
};

}  // namespace

vnr_result check_modules(const vnr_custom_upscaler& desc, const vnr_custom_pass& pass, ShaderFacts& facts) {
    const bool has_vertex_shader = pass.vertex_shader.words != nullptr || pass.vertex_shader.word_count != 0;
    if (pass.stage == VNR_STAGE_FRAGMENT) {
        ModuleCheck check(desc, pass, spv::ExecutionModelFragment);
        VNR_TRY(check.run());
        facts.has_inputs = check.has_inputs();
        return has_vertex_shader ? ModuleCheck(desc, pass, spv::ExecutionModelVertex).run() : VNR_OK;
    }
    if (has_vertex_shader) {
        return fail(VNR_ERROR_VALUE, "a compute pass takes no vertex_shader.");
    }
    ModuleCheck check(desc, pass, spv::ExecutionModelGLCompute);
    VNR_TRY(check.run());
    return check.read_group_size(facts.group_size);
}

}  // namespace vernier::custom
