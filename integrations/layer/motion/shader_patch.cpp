#include "layer/motion/shader_patch.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>
#include <stdexcept>
#include <utility>

namespace vernier::layer {
namespace {

constexpr spv_target_env kEnvironment = SPV_ENV_VULKAN_1_3;  // which takes every version of SPIR-V
constexpr size_t kHeaderWords = 5;
constexpr uint32_t kPositionBytes = 16;

// What the patch needs to know of a module. Places count words.
struct Outline {
    struct EntryPoint {
        uint32_t function;
        std::vector<uint32_t> variables;
    };
    std::vector<EntryPoint> vertex_entry_points;
    bool has_feedback = false, has_capability = false;
    std::set<uint32_t> position_variables;
    std::map<uint32_t, uint32_t> position_members;  // by struct
    std::map<uint32_t, uint32_t> pointees;          // by pointer type
    std::map<uint32_t, uint32_t> output_types;      // by variable
    size_t after_entry_points = 0, at_position_decoration = 0;
    size_t place = kHeaderWords;

    // False once the rest is of no interest.
    bool note(const spv_parsed_instruction_t& instruction) {
        const uint32_t* words = instruction.words;
        const size_t start = std::exchange(place, place + instruction.num_words);
        switch (instruction.opcode) {
            case spv::OpCapability:
                has_capability |= words[1] == spv::CapabilityTransformFeedback;
                break;
            case spv::OpEntryPoint:
                after_entry_points = place;
                if (words[1] == spv::ExecutionModelVertex) {
                    const spv_parsed_operand_t& name = instruction.operands[2];
                    vertex_entry_points.push_back(
                        {words[2], {words + name.offset + name.num_words, words + instruction.num_words}});
                }
                break;
            case spv::OpExecutionMode:
                has_feedback |= words[2] == spv::ExecutionModeXfb;
                break;
            case spv::OpDecorate:
                if (words[2] != spv::DecorationBuiltIn || words[3] != spv::BuiltInPosition) break;
                position_variables.insert(words[1]);
                at_position_decoration = start;
                break;
            case spv::OpMemberDecorate:
                if (words[3] != spv::DecorationBuiltIn || words[4] != spv::BuiltInPosition) break;
                position_members[words[1]] = words[2];
                at_position_decoration = start;
                break;
            case spv::OpTypePointer:
                pointees[words[1]] = words[3];
                break;
            case spv::OpVariable:
                if (words[3] == spv::StorageClassOutput) output_types[words[2]] = pointees[words[1]];
                break;
            default:
                break;
        }
        return instruction.opcode != spv::OpFunction &&
               (after_entry_points == place || after_entry_points == 0 || !vertex_entry_points.empty());
    }

    [[nodiscard]] bool holds_position(uint32_t variable) const {
        return output_types.contains(variable) &&
               (position_variables.contains(variable) || position_members.contains(output_types.at(variable)));
    }
};

Outline outline_of(std::span<const uint32_t> words) {
    const auto note = [](void* outline, const spv_parsed_instruction_t* instruction) {
        return static_cast<Outline*>(outline)->note(*instruction) ? SPV_SUCCESS : SPV_REQUESTED_TERMINATION;
    };
    Outline outline;
    spvtools::Context context(kEnvironment);
    std::string complaint;
    context.SetMessageConsumer(
        [&](auto /*level*/, auto /*source*/, auto /*place*/, const char* text) { complaint = text; });
    if (spvBinaryParse(context.CContext(), &outline, words.data(), words.size(), nullptr, note, nullptr) < 0)
        throw std::runtime_error("SPIRV-Tools cannot read it: " + complaint);
    return outline;
}

std::vector<uint32_t> instruction_of(spv::Op operation, std::vector<uint32_t> operands) {
    operands.insert(operands.begin(), static_cast<uint32_t>(operands.size() + 1) << spv::WordCountShift | operation);
    return operands;
}

void validate(const std::vector<uint32_t>& words) {
    spvtools::SpirvTools tools(kEnvironment);
    std::string complaint;
    tools.SetMessageConsumer(
        [&](auto /*level*/, auto /*source*/, auto /*place*/, const char* text) { complaint = text; });
    // These depend on the device's features, and the patch has no bearing on them.
    spvtools::ValidatorOptions options;
    options.SetSkipBlockLayout(true);
    options.SetAllowLocalSizeId(true);
    if (!tools.Validate(words.data(), words.size(), options))
        throw std::runtime_error("SPIRV-Tools finds it invalid: " + complaint.substr(0, complaint.find('\n')));
}

}  // namespace

std::vector<uint32_t> with_position_feedback(std::span<const uint32_t> words) {
    const Outline outline = outline_of(words);
    if (outline.vertex_entry_points.empty() || outline.has_feedback) return {};

    // Entry points may share a variable, which must be decorated once.
    std::set<std::pair<size_t, std::vector<uint32_t>>> additions;
    if (!outline.has_capability)
        additions.emplace(kHeaderWords, instruction_of(spv::OpCapability, {spv::CapabilityTransformFeedback}));
    for (const auto& [function, variables] : outline.vertex_entry_points) {
        const auto found = std::ranges::find_if(variables, [&](uint32_t id) { return outline.holds_position(id); });
        if (found == variables.end()) return {};
        const auto decorate = [&](spv::Op operation, std::vector<uint32_t> operands) {
            additions.emplace(outline.at_position_decoration, instruction_of(operation, std::move(operands)));
        };
        additions.emplace(outline.after_entry_points,
                          instruction_of(spv::OpExecutionMode, {function, spv::ExecutionModeXfb}));
        decorate(spv::OpDecorate, {*found, spv::DecorationXfbBuffer, 0});
        decorate(spv::OpDecorate, {*found, spv::DecorationXfbStride, kPositionBytes});
        if (const auto member = outline.position_members.find(outline.output_types.at(*found));
            member != outline.position_members.end()) {
            decorate(spv::OpMemberDecorate, {member->first, member->second, spv::DecorationOffset, 0});
        } else {
            decorate(spv::OpDecorate, {*found, spv::DecorationOffset, 0});
        }
    }

    std::vector<uint32_t> patched;
    const uint32_t* copied = words.data();
    for (const auto& [place, instruction] : additions) {
        patched.insert(patched.end(), copied, words.data() + place);
        patched.insert(patched.end(), instruction.begin(), instruction.end());
        copied = words.data() + place;
    }
    patched.insert(patched.end(), copied, words.data() + words.size());
    validate(patched);
    return patched;
}

}  // namespace vernier::layer
