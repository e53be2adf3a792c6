#include "pass_list/precision_flow.hpp"

#include <spirv-tools/libspirv.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <map>
#include <spirv/unified1/spirv.hpp>
#include <stdexcept>

namespace vernier::tests {
namespace {

enum Mark : uint8_t {
    kExact = 1,
    kNarrowed = 2,  // it, or something that it was computed from, was mediump or 16-bit
    kFetched = 4,   // it depends on a fetch, and so is no constant
    kExactImage = 8,
};

// A struct's members are told apart. The elements of vectors and arrays are not.
struct Marks {
    uint8_t whole = 0;
    std::map<uint32_t, Marks> members;

    bool operator==(const Marks&) const = default;

    void add(const Marks& other) {
        whole |= other.whole;
        for (const auto& [index, member] : other.members) {
            members[index].add(member);
        }
    }
};

struct Instruction {
    spv::Op opcode;
    uint32_t type, result;
    std::vector<uint32_t> ids;       // its other operands that are ids
    std::vector<uint32_t> literals;  // the first word of each of the rest
    std::string text;
};

std::vector<Instruction> parse(std::span<const uint32_t> words) {
    const auto add = [](void* all, const spv_parsed_instruction_t* parsed) {
        Instruction instruction{static_cast<spv::Op>(parsed->opcode), parsed->type_id, parsed->result_id};
        for (const spv_parsed_operand_t& operand : std::span(parsed->operands, parsed->num_operands)) {
            const uint32_t* word = parsed->words + operand.offset;
            if (operand.type == SPV_OPERAND_TYPE_ID) {
                instruction.ids.push_back(*word);
            } else if (operand.type == SPV_OPERAND_TYPE_LITERAL_STRING) {
                instruction.text = reinterpret_cast<const char*>(word);
            } else if (operand.type != SPV_OPERAND_TYPE_TYPE_ID && operand.type != SPV_OPERAND_TYPE_RESULT_ID) {
                instruction.literals.push_back(*word);
            }
        }
        static_cast<std::vector<Instruction>*>(all)->push_back(std::move(instruction));
        return SPV_SUCCESS;
    };
    std::vector<Instruction> instructions;
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_1);
    const spv_result_t result =
        spvBinaryParse(context, &instructions, words.data(), words.size(), nullptr, add, nullptr);
    spvContextDestroy(context);
    if (result != SPV_SUCCESS || std::ranges::count(instructions, spv::OpFunction, &Instruction::opcode) != 1) {
        throw std::runtime_error("not a module with one function");
    }
    return instructions;
}

bool fetches(spv::Op opcode) { return opcode >= spv::OpImageSampleImplicitLod && opcode <= spv::OpImageRead; }

bool leaves_no_position(const Instruction& instruction) {
    const std::set<uint32_t> kinds{GLSLstd450FAbs, GLSLstd450Fract, GLSLstd450Log2, GLSLstd450PackHalf2x16};
    return instruction.opcode == spv::OpExtInst && kinds.contains(instruction.literals[0]);
}

class Flow {
public:
    Flow(std::span<const uint32_t> words, const ExactImages& exact_images) : instructions_(parse(words)) {
        for (const Instruction& instruction : instructions_) {
            declare(instruction, exact_images);
        }
        // Marks only grow, so a loop's settle after a few rounds.
        std::map<uint32_t, Marks> before;
        do {
            before = marks_;
            std::ranges::for_each(instructions_, [this](const Instruction& instruction) { step(instruction); });
        } while (before != marks_);
    }

    PrecisionReport report() {
        PrecisionReport report;
        for (const Instruction& instruction : instructions_) {
            const auto fault = [&](const char* what) {
                report.faults.push_back("%" + std::to_string(instruction.result) + " " + what);
            };
            const auto takes = [&](uint8_t mask, uint8_t value) {
                return std::ranges::any_of(instruction.ids,
                                           [&](uint32_t id) { return (marks_[id].whole & mask) == value; });
            };
            const uint8_t own = marks_[instruction.result].whole;
            const bool narrow = is_narrow(instruction);
            if (narrow && (own & (kExact | kExactImage)) != 0) {
                fault("holds a position, depth or motion in less than 32 bits");
            } else if ((own & kExact) != 0 && computes(instruction) && takes(kNarrowed | kFetched, kNarrowed)) {
                fault("combines a position with a constant of less than 32 bits");
            }
            report.narrow_values += narrow ? 1 : 0;
            report.exact_fetches += fetches(instruction.opcode) && takes(kExact, kExact) ? 1 : 0;
        }
        return report;
    }

private:
    void declare(const Instruction& instruction, const ExactImages& exact_images) {
        const auto decorates = [&](uint32_t decoration) {
            return instruction.opcode == spv::OpDecorate && instruction.literals[0] == decoration;
        };
        definitions_[instruction.result] = &instruction;
        if (decorates(spv::DecorationRelaxedPrecision)) {
            relaxed_.insert(instruction.ids[0]);
        } else if ((decorates(spv::DecorationBinding) && exact_images.bindings.contains(instruction.literals[1])) ||
                   (instruction.opcode == spv::OpName && exact_images.names.contains(instruction.text))) {
            marks_[instruction.ids[0]].whole = kExactImage;
        } else if (instruction.opcode == spv::OpVariable && instruction.literals[0] == spv::StorageClassInput) {
            marks_[instruction.result].whole = kExact;
        }
    }

    // Of a scalar, a vector, an array or a pointer: the scalar, or else the struct or image.
    [[nodiscard]] const Instruction& element_of(uint32_t type) const {
        const Instruction& defined = *definitions_.at(type);
        const bool wraps = defined.opcode == spv::OpTypeVector || defined.opcode == spv::OpTypeArray ||
                           defined.opcode == spv::OpTypePointer;
        return wraps ? element_of(defined.ids[0]) : defined;
    }

    [[nodiscard]] bool is_narrow(const Instruction& instruction) const {
        if (instruction.type == 0 || instruction.opcode == spv::OpConstant ||
            instruction.opcode == spv::OpConstantComposite) {
            return false;
        }
        const Instruction& element = element_of(instruction.type);
        const bool is_number = element.opcode == spv::OpTypeFloat || element.opcode == spv::OpTypeInt;
        return relaxed_.contains(instruction.result) || (is_number && element.literals[0] < 32);
    }

    // As opposed to putting values side by side.
    static bool computes(const Instruction& instruction) {
        return instruction.opcode == spv::OpExtInst ||
               (instruction.opcode >= spv::OpSNegate && instruction.opcode <= spv::OpDot);
    }

    // The part of a composite that some indices lead to.
    Marks& part_of(Marks& marks, uint32_t type, std::span<const uint32_t> indices) {
        const Instruction& defined = *definitions_.at(type);
        if (defined.opcode == spv::OpTypePointer) {
            return part_of(marks, defined.ids[0], indices);
        }
        if (indices.empty()) {
            return marks;
        }
        return defined.opcode == spv::OpTypeStruct
                   ? part_of(marks.members[indices[0]], defined.ids[indices[0]], indices.subspan(1))
                   : part_of(marks, defined.ids[0], indices.subspan(1));
    }

    Marks& target_of(uint32_t pointer) {
        const Instruction& defined = *definitions_.at(pointer);
        if (defined.opcode != spv::OpAccessChain) {
            return marks_[pointer];
        }
        std::vector<uint32_t> indices;
        for (const uint32_t id : std::span(defined.ids).subspan(1)) {
            const Instruction& index = *definitions_.at(id);
            indices.push_back(index.opcode == spv::OpConstant ? index.literals[0] : 0);
        }
        return part_of(target_of(defined.ids[0]), definitions_.at(defined.ids[0])->type, indices);
    }

    Marks marks_of(const Instruction& instruction) {
        const std::vector<uint32_t>& ids = instruction.ids;
        Marks marks;
        if (instruction.opcode == spv::OpLoad) {
            marks = target_of(ids[0]);
        } else if (instruction.opcode == spv::OpCompositeExtract) {
            marks = part_of(marks_[ids[0]], definitions_.at(ids[0])->type, instruction.literals);
        } else if (instruction.opcode == spv::OpCompositeInsert) {
            marks = marks_[ids[1]];
            part_of(marks, instruction.type, instruction.literals).add(marks_[ids[0]]);
        } else if (instruction.opcode == spv::OpCompositeConstruct) {
            for (uint32_t index = 0; index < ids.size(); ++index) {
                part_of(marks, instruction.type, {&index, 1}).add(marks_[ids[index]]);
            }
        } else if (fetches(instruction.opcode)) {
            marks.whole = (marks_[ids[0]].whole & kExactImage) != 0 ? kFetched | kExact : kFetched;
        } else if (instruction.opcode == spv::OpBitcast && is_narrow(instruction)) {
            marks.whole = kFetched;  // those bits were halves already, whatever shares their vector
        } else if (instruction.opcode != spv::OpAccessChain && element_of(instruction.type).opcode != spv::OpTypeBool) {
            std::ranges::for_each(ids, [&](uint32_t id) { marks.add(marks_[id]); });
            if (leaves_no_position(instruction) && (marks.whole & kExact) != 0) {
                marks.whole = kFetched;
            }
        }
        return marks;
    }

    void step(const Instruction& instruction) {
        if (instruction.opcode == spv::OpStore) {
            target_of(instruction.ids[0]).add(marks_[instruction.ids[1]]);
        } else if (instruction.type != 0) {
            Marks marks = marks_of(instruction);
            marks.whole |= is_narrow(instruction) ? kNarrowed : 0;
            marks_[instruction.result].add(marks);
        }
    }

    std::vector<Instruction> instructions_;
    std::map<uint32_t, const Instruction*> definitions_;
    std::set<uint32_t> relaxed_;
    std::map<uint32_t, Marks> marks_;
};

}  // namespace

PrecisionReport follow_precision(std::span<const uint32_t> words, const ExactImages& exact_images) {
    return Flow(words, exact_images).report();
}

}  // namespace vernier::tests
