#include "core/spirv.hpp"

namespace vernier {
namespace {

Instruction last_member_offset(Spirv spirv, uint32_t id) {
    Instruction last{};
    for (const Instruction found : Instructions(spirv)) {
        if (found.opcode() == spv::OpMemberDecorate && found.operand(0) == id &&
            found.operand(2) == spv::DecorationOffset && found.operand(3) >= last.operand(3)) {
            last = found;
        }
    }
    return last;
}

// `depth` stops a damaged module's type that contains itself.
uint64_t nested_size(Spirv spirv, uint32_t id, uint32_t depth) {
    constexpr uint32_t kDeepest = 16;
    const Instruction declared = find_type(spirv, id);
    switch (depth > kDeepest ? spv::OpNop : declared.opcode()) {
        case spv::OpTypeInt:
        case spv::OpTypeFloat:
            return declared.operand(1) / 8;
        case spv::OpTypeVector:
        case spv::OpTypeMatrix:
            return nested_size(spirv, declared.operand(1), depth + 1) * declared.operand(2);
        case spv::OpTypeArray: {
            const Instruction length = find_instruction(spirv, [&](const Instruction& found) {
                return found.opcode() == spv::OpConstant && found.operand(1) == declared.operand(2);
            });
            return uint64_t{decoration_of(spirv, id, spv::DecorationArrayStride).value_or(0)} * length.operand(2);
        }
        case spv::OpTypeStruct: {
            const Instruction last = last_member_offset(spirv, id);
            return last.operand(3) + nested_size(spirv, declared.operand(size_t{1} + last.operand(1)), depth + 1);
        }
        default:
            return 0;
    }
}

}  // namespace

bool is_spirv(Spirv spirv) {
    constexpr uint32_t kMostIds = 0x3FFFFF;  // among the specification's universal limits
    if (spirv.size() < kSpirvHeaderWords || spirv[0] != spv::MagicNumber || spirv[kSpirvIdBoundWord] > kMostIds) {
        return false;
    }
    size_t position = kSpirvHeaderWords;
    while (position < spirv.size() && spirv[position] >> spv::WordCountShift != 0) {
        position += spirv[position] >> spv::WordCountShift;
    }
    return position == spirv.size();
}

Instruction find_type(Spirv spirv, uint32_t id) {
    return find_instruction(spirv, [id](const Instruction& found) {
        return found.opcode() >= spv::OpTypeVoid && found.opcode() <= spv::OpTypePointer && found.operand(0) == id;
    });
}

uint64_t size_of_type(Spirv spirv, uint32_t id) { return nested_size(spirv, id, 0); }

std::optional<uint32_t> decoration_of(Spirv spirv, uint32_t id, spv::Decoration decoration) {
    for (const Instruction instruction : Instructions(spirv)) {
        if (instruction.decorates_with(decoration) && instruction.operand(0) == id) {
            return instruction.operand(2);
        }
        if (instruction.opcode() == spv::OpFunction) {
            break;
        }
    }
    return std::nullopt;
}

bool is_accessed(Spirv spirv, uint32_t variable) {
    for (const Instruction instruction : Instructions(spirv)) {
        const spv::Op opcode = instruction.opcode();
        const bool reads = opcode == spv::OpLoad || opcode == spv::OpAccessChain || opcode == spv::OpImageTexelPointer;
        if ((reads && instruction.operand(2) == variable) || instruction.passes(variable)) {
            return true;
        }
    }
    return false;
}

uint32_t used_switches(Spirv spirv) {
    uint32_t bits = 0;
    for (const Instruction instruction : Instructions(spirv)) {
        if (instruction.decorates_with(spv::DecorationSpecId) && instruction.operand(2) < VNR_MAX_SPECIALIZATIONS) {
            bits |= 1U << instruction.operand(2);
        }
    }
    return bits;
}

std::optional<uint32_t> default_of(Spirv spirv, uint32_t constant_id) {
    for (const Instruction instruction : Instructions(spirv)) {
        if (instruction.opcode() == spv::OpSpecConstant &&
            decoration_of(spirv, instruction.operand(1), spv::DecorationSpecId) == constant_id) {
            return instruction.operand(2);
        }
    }
    return std::nullopt;
}

}  // namespace vernier
