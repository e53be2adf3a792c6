#include "core/spirv.hpp"

namespace vernier {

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
        if ((opcode == spv::OpLoad || opcode == spv::OpAccessChain) && instruction.operand(2) == variable) {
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
