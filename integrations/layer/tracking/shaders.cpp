#include "layer/tracking/shaders.hpp"

#include <xxhash.h>

#include <algorithm>
#include <spirv/unified1/spirv.hpp>
#include <unordered_map>

#include "layer/log.hpp"

namespace vernier::layer {
namespace {

// `functions` are a module's last words. An image that is passed to a function is not followed.
std::vector<Slot> find_uv_slots(std::span<const uint32_t> functions, const std::unordered_map<uint32_t, Slot>& slots) {
    std::unordered_map<uint32_t, Slot> images = slots;  // and what is loaded from them
    std::vector<Slot> sampled, measured;
    for (size_t at = 0, length = 0; at + 3 < functions.size(); at += length) {
        const uint32_t operation = functions[at] & spv::OpCodeMask;
        length = std::max(functions[at] >> spv::WordCountShift, 1U);
        const bool carries = operation == spv::OpLoad || operation == spv::OpAccessChain ||
                             operation == spv::OpSampledImage || operation == spv::OpImage;
        const bool samples = operation >= spv::OpImageSampleImplicitLod && operation <= spv::OpImageDrefGather &&
                             operation != spv::OpImageFetch;
        const bool measures = operation == spv::OpImageQuerySizeLod || operation == spv::OpImageQuerySize;
        const auto image = carries || samples || measures ? images.find(functions[at + 3]) : images.end();
        if (image == images.end()) continue;
        const Slot slot = image->second;
        if (carries) images[functions[at + 2]] = slot;
        if (samples && std::ranges::count(sampled, slot) == 0) sampled.push_back(slot);
        if (measures) measured.push_back(slot);
    }
    std::erase_if(sampled, [&](Slot slot) { return std::ranges::count(measured, slot) != 0; });
    return sampled;
}

std::vector<bool> ids_among(std::span<const uint32_t> words, uint32_t bound) {
    std::vector<bool> named(bound);
    for (const uint32_t word : words) {
        if (word < bound) named[word] = true;
    }
    return named;
}

std::vector<uint32_t> patched_module(const Device& device, std::span<const uint32_t> words) {
    std::vector<uint32_t> patched;
    if (device.patch_vertex_shader != nullptr)
        attempt("patch a shader", [&] { patched = device.patch_vertex_shader(words); });
    return patched;
}

}  // namespace

// A shader that is not optimised declares all that its headers do, so a variable counts only if some word of a
// function names it.
std::shared_ptr<const Shader> describe_shader(const Device& device, const VkShaderModuleCreateInfo& info) {
    constexpr size_t kBoundWord = 3, kHeaderWords = 5;
    constexpr uint32_t kMaxBound = 1 << 22;  // SPIR-V's limit
    auto shader = std::make_shared<Shader>();
    shader->hash = XXH3_64bits(info.pCode, info.codeSize);
    const std::span words(info.pCode, info.codeSize / sizeof(uint32_t));
    if (words.size() < kHeaderWords || words[kBoundWord] > kMaxBound) return shader;
    shader->patched = patched_module(device, words);

    std::unordered_map<uint32_t, Slot> slots;
    std::vector<std::pair<uint32_t, uint32_t>> variables;  // with their storage classes
    uint32_t pixel_position = 0;
    size_t at = kHeaderWords;
    for (size_t length = 0; at + 3 < words.size(); at += length) {
        const uint32_t operation = words[at] & spv::OpCodeMask;
        length = words[at] >> spv::WordCountShift;
        if (length == 0 || operation == spv::OpFunction) break;
        if (operation == spv::OpVariable) variables.emplace_back(words[at + 2], words[at + 3]);
        if (operation != spv::OpDecorate) continue;
        if (words[at + 2] == spv::DecorationDescriptorSet) slots[words[at + 1]].set = words[at + 3];
        if (words[at + 2] == spv::DecorationBinding) slots[words[at + 1]].binding = words[at + 3];
        if (words[at + 2] == spv::DecorationBuiltIn && words[at + 3] == spv::BuiltInFragCoord)
            pixel_position = words[at + 1];
    }
    const auto functions = words.subspan(std::min(at, words.size()));
    shader->uv_slots = find_uv_slots(functions, slots);
    const std::vector<bool> named = ids_among(functions, words[kBoundWord]);
    for (const auto& [id, storage] : variables) {
        if (id >= named.size() || !named[id]) continue;
        if (slots.contains(id)) shader->slots.push_back(slots[id]);
        shader->reads_pixel_position |= id == pixel_position;
        shader->has_push_constants |= storage == spv::StorageClassPushConstant;
        shader->reads_constants |= storage == spv::StorageClassPushConstant || storage == spv::StorageClassUniform ||
                                   storage == spv::StorageClassStorageBuffer;
    }
    return shader;
}

}  // namespace vernier::layer
