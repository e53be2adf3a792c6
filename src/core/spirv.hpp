// Reads the little of a SPIR-V module that the library needs to know.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <spirv/unified1/spirv.hpp>

#include "core/technique.hpp"

namespace vernier {

inline constexpr size_t kSpirvHeaderWords = 5;
inline constexpr size_t kSpirvIdBoundWord = 3;

struct Instruction {
    Spirv words;

    [[nodiscard]] spv::Op opcode() const { return static_cast<spv::Op>(words[0] & spv::OpCodeMask); }
    // Counts the words after the opcode from 0. Past the end it is 0, which is no id.
    [[nodiscard]] uint32_t operand(size_t index) const { return index + 1 < words.size() ? words[index + 1] : 0; }
    [[nodiscard]] bool decorates_with(spv::Decoration decoration) const {
        return opcode() == spv::OpDecorate && operand(1) == static_cast<uint32_t>(decoration);
    }
    // As an argument of a function.
    [[nodiscard]] bool passes(uint32_t id) const {
        return opcode() == spv::OpFunctionCall && std::ranges::count(words.subspan(1), id) != 0;
    }
};

// The instructions of a module that is_spirv, for a range-based for.
class Instructions {
public:
    explicit Instructions(Spirv spirv) : rest_(spirv.subspan(kSpirvHeaderWords)) {}

    struct End {};
    [[nodiscard]] Instructions begin() const { return *this; }
    static End end() { return {}; }
    bool operator==(End /*end*/) const { return rest_.empty(); }
    Instruction operator*() const { return {rest_.first(rest_[0] >> spv::WordCountShift)}; }
    void operator++() { rest_ = rest_.subspan(rest_[0] >> spv::WordCountShift); }

private:
    Spirv rest_;
};

// Whether the words are a header and whole instructions. That makes them safe to read here, not valid.
bool is_spirv(Spirv spirv);

// The first that suits, or an OpNop.
template <typename Predicate>
Instruction find_instruction(Spirv spirv, const Predicate& suits) {
    static constexpr std::array<uint32_t, 1> kNop{spv::OpNop};
    for (const Instruction instruction : Instructions(spirv)) {
        if (suits(instruction)) {
            return instruction;
        }
    }
    return {kNop};
}

Instruction find_type(Spirv spirv, uint32_t id);

// The bytes up to the end of a type's last member.
uint64_t size_of_type(Spirv spirv, uint32_t id);

// The operand of one of an id's decorations.
std::optional<uint32_t> decoration_of(Spirv spirv, uint32_t id, spv::Decoration decoration);

// Whether any code reads, indexes or passes on a variable. A module that is not optimised declares others too.
bool is_accessed(Spirv spirv, uint32_t variable);

// A bit for each constant_id of a switch that the module has.
uint32_t used_switches(Spirv spirv);

// The default of an integer specialization constant.
std::optional<uint32_t> default_of(Spirv spirv, uint32_t constant_id);

}  // namespace vernier
