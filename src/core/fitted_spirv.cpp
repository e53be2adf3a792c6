#include "core/fitted_spirv.hpp"

#include <algorithm>
#include <initializer_list>

#include "core/pipeline_key.hpp"
#include "techniques/common/shared.h"

namespace vernier {
namespace {

// What an id stands for.
enum class Role : uint8_t {
    kOther,
    kAbsentVariable,  // a target that the pipeline lacks
    kDropped,         // a pointer into one, or its loaded image
    kOutputVariable,
    kOutputImage,  // loaded from that variable
    kSwitchOff,    // a specialization constant that is to be a plain one
    kSwitchOn,
};

class Fitter {
public:
    Fitter(Spirv source, const Fitting& fitting, HeapArray<uint32_t>& words)
        : source_(source), fitting_(fitting), id_bound_(source[kSpirvIdBoundWord]), words_(words) {}

    vnr_result run(const vnr_callbacks& callbacks) {
        VNR_TRY(roles_.create(callbacks, size_t{id_bound_} + 1));
        for (const Instruction instruction : Instructions(source_)) {
            note_role(instruction);
        }
        write_module();  // which only counts words, until there is somewhere to put them
        VNR_TRY(words_.create(callbacks, size_));
        has_room_ = true;
        write_module();
        return VNR_OK;
    }

    [[nodiscard]] Spirv result() const { return {&words_[0], size_}; }

private:
    Role& role(uint32_t id) { return roles_[std::min(id, id_bound_)]; }
    bool is_absent(uint32_t id) { return role(id) == Role::kAbsentVariable || role(id) == Role::kDropped; }
    bool is_switch(uint32_t id) { return role(id) == Role::kSwitchOff || role(id) == Role::kSwitchOn; }
    [[nodiscard]] bool draws() const { return fitting_.stage == VNR_STAGE_FRAGMENT; }
    [[nodiscard]] bool changes_format() const { return fitting_.output_format != spv::ImageFormatRgba16f; }
    [[nodiscard]] uint32_t new_image_type() const { return id_bound_; }
    [[nodiscard]] uint32_t new_pointer_type() const { return id_bound_ + 1; }

    [[nodiscard]] std::optional<uint32_t> target_number(uint32_t variable, uint32_t storage_class) const {
        if (storage_class == spv::StorageClassOutput) {
            return decoration_of(source_, variable, spv::DecorationLocation);
        }
        if (storage_class != spv::StorageClassUniformConstant ||
            decoration_of(source_, variable, spv::DecorationDescriptorSet) != 0U) {
            return std::nullopt;
        }
        const uint32_t binding = decoration_of(source_, variable, spv::DecorationBinding).value_or(0);
        return binding >= VNR_FIRST_STORAGE_BINDING ? std::optional(binding - VNR_FIRST_STORAGE_BINDING) : std::nullopt;
    }

    void note_role(const Instruction& instruction) {
        const spv::Op opcode = instruction.opcode();
        const uint32_t result = instruction.operand(1);
        const uint32_t from = instruction.operand(2);
        if (opcode == spv::OpTypeFloat && instruction.operand(1) == 32) {
            float_type_ = instruction.operand(0);
        } else if (instruction.decorates_with(spv::DecorationSpecId) && fitting_.switches != nullptr &&
                   instruction.operand(2) < fitting_.switches->count) {
            const bool on = fitting_.switches->values[instruction.operand(2)] != 0;
            role(instruction.operand(0)) = on ? Role::kSwitchOn : Role::kSwitchOff;
        } else if (opcode == spv::OpVariable) {
            const uint32_t target = target_number(result, from).value_or(kMaxTargets);
            if (target == fitting_.output_target) {
                role(result) = Role::kOutputVariable;
            } else if (target < kMaxTargets && (fitting_.absent_targets >> target & 1U) != 0) {
                role(result) = Role::kAbsentVariable;
            }
        } else if ((opcode == spv::OpAccessChain || (opcode == spv::OpLoad && !draws())) && is_absent(from)) {
            role(result) = Role::kDropped;
        } else if (opcode == spv::OpLoad && role(from) == Role::kOutputVariable) {
            role(result) = Role::kOutputImage;
        }
    }

    void put(uint32_t word) {
        if (has_room_) {
            words_[size_] = word;
        }
        ++size_;
    }

    void put(spv::Op opcode, std::initializer_list<uint32_t> operands) {
        put(static_cast<uint32_t>(operands.size() + 1) << spv::WordCountShift | opcode);
        std::ranges::for_each(operands, [this](uint32_t word) { put(word); });
    }

    void copy(Spirv words) {
        std::ranges::for_each(words, [this](uint32_t word) { put(word); });
    }

    void copy_with_type(const Instruction& instruction, uint32_t type) {
        put(instruction.words[0]);
        put(type);
        copy(instruction.words.subspan(2));
    }

    void write_module() {
        size_ = 0;
        copy(source_.first(kSpirvIdBoundWord));
        put(new_pointer_type() + 1);
        put(source_[kSpirvIdBoundWord + 1]);
        if (fitting_.output_format == spv::ImageFormatUnknown) {
            put(spv::OpCapability, {spv::CapabilityStorageImageWriteWithoutFormat});
            if (fitting_.reads_output) {
                put(spv::OpCapability, {spv::CapabilityStorageImageReadWithoutFormat});
            }
        } else if (changes_format()) {
            put(spv::OpCapability, {spv::CapabilityStorageImageExtendedFormats});
        }
        for (const Instruction instruction : Instructions(source_)) {
            if (!is_dropped(instruction)) {
                write(instruction);
            }
        }
    }

    bool is_dropped(const Instruction& instruction) {
        switch (instruction.opcode()) {
            case spv::OpStore:
            case spv::OpImageWrite:
                return is_absent(instruction.operand(0));
            case spv::OpName:
            case spv::OpDecorate:
                return role(instruction.operand(0)) == Role::kDropped ||
                       (instruction.decorates_with(spv::DecorationSpecId) && is_switch(instruction.operand(0)));
            case spv::OpAccessChain:
            case spv::OpLoad:
                return role(instruction.operand(1)) == Role::kDropped;
            default:
                return false;
        }
    }

    void write(const Instruction& instruction) {
        const spv::Op opcode = instruction.opcode();
        const uint32_t result = instruction.operand(1);
        const uint32_t from = instruction.operand(2);
        const bool reads = opcode == spv::OpLoad || opcode == spv::OpImageRead;
        if (opcode == spv::OpEntryPoint) {
            write_entry_point(instruction);
        } else if ((opcode == spv::OpSpecConstantFalse || opcode == spv::OpSpecConstantTrue) && is_switch(result)) {
            put(role(result) == Role::kSwitchOn ? spv::OpConstantTrue : spv::OpConstantFalse,
                {instruction.operand(0), result});
        } else if (reads && (is_absent(from) || (role(from) == Role::kOutputImage && !fitting_.reads_output))) {
            put(spv::OpUndef, {instruction.operand(0), result});
        } else if (opcode == spv::OpVariable && role(result) == Role::kOutputVariable && changes_format()) {
            write_output_types();
            copy_with_type(instruction, new_pointer_type());
        } else if (opcode == spv::OpLoad && role(result) == Role::kOutputImage && changes_format()) {
            copy_with_type(instruction, new_image_type());
        } else {
            copy(instruction.words);
        }
        if (instruction.decorates_with(spv::DecorationBinding) && !fitting_.reads_output &&
            role(instruction.operand(0)) == Role::kOutputVariable &&
            !decoration_of(source_, instruction.operand(0), spv::DecorationNonReadable)) {
            put(spv::OpDecorate, {instruction.operand(0), spv::DecorationNonReadable});
        }
    }

    // No two types may be alike, and another target may have this format. Vulkan ignores Depth, so that can differ.
    void write_output_types() {
        constexpr uint32_t kDepthUnknown = 2;
        constexpr uint32_t kForStorage = 2;
        put(spv::OpTypeImage, {new_image_type(), float_type_, spv::Dim2D, kDepthUnknown, 0, 0, kForStorage,
                               static_cast<uint32_t>(fitting_.output_format)});
        put(spv::OpTypePointer, {new_pointer_type(), spv::StorageClassUniformConstant, new_image_type()});
    }

    // An absent target stays declared, but leaves the entry point's interface.
    void write_entry_point(const Instruction& instruction) {
        constexpr size_t kWordsBeforeInterface = 5;  // opcode, execution model, function, and "main"
        const Spirv head = instruction.words.first(std::min(kWordsBeforeInterface, instruction.words.size()));
        const Spirv variables = instruction.words.subspan(head.size());
        const auto absent = std::ranges::count_if(variables, [this](uint32_t id) { return is_absent(id); });
        put(head[0] - (static_cast<uint32_t>(absent) << spv::WordCountShift));
        copy(head.subspan(1));
        for (const uint32_t id : variables) {
            if (!is_absent(id)) {
                put(id);
            }
        }
    }

    Spirv source_;
    Fitting fitting_;
    uint32_t id_bound_;
    uint32_t float_type_ = 0;
    HeapArray<Role> roles_;  // by id, with one more for any id out of bounds
    HeapArray<uint32_t>& words_;
    size_t size_ = 0;
    bool has_room_ = false;
};

}  // namespace

Fitting fitting_of(const Pass& pass, const Variant& variant, spv::ImageFormat output_format) {
    const PipelineKey key(pass, variant, 0);
    Fitting fitting{.stage = pass.stage, .absent_targets = key.absent_targets};
    if (pass.stage == VNR_STAGE_COMPUTE && pass.writes(kHostOutput, variant)) {
        fitting.output_target = std::ranges::find(pass.bindings, &kHostOutput, &Binding::image)->slot;
        fitting.output_format = output_format;
        fitting.reads_output = key.keeps_alpha;
    }
    return fitting;
}

vnr_result fit_spirv(Spirv spirv, const Fitting& fitting, const vnr_callbacks& callbacks, HeapArray<uint32_t>& room,
                     Spirv& fitted) {
    Fitter fitter(spirv, fitting, room);
    VNR_TRY(fitter.run(callbacks));
    fitted = fitter.result();
    return VNR_OK;
}

}  // namespace vernier
