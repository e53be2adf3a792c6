// Shader modules and pipelines. Vulkan lets a game leave dangling whichever pointers a pipeline ignores, so each is
// followed only under the specification's conditions for it.
#include <algorithm>

#include "layer/log.hpp"
#include "layer/tracking/hooks.hpp"
#include "layer/tracking/owned.hpp"
#include "layer/tracking/records.hpp"
#include "layer/tracking/shaders.hpp"

namespace vernier::layer {
namespace {

VKAPI_ATTR VkResult VKAPI_CALL create_shader(VkDevice handle, const VkShaderModuleCreateInfo* info,
                                             const VkAllocationCallbacks* allocator, VkShaderModule* made) {
    const Device& device = device_of(handle);
    const VkResult result = device.vk.vkCreateShaderModule(handle, info, allocator, made);
    if (result == VK_SUCCESS) device.records->shaders.add(*made, describe_shader(device, *info));
    return result;
}

void add_slots(Pipeline& pipeline, const std::vector<Slot>& slots) {
    pipeline.slots.insert(pipeline.slots.end(), slots.begin(), slots.end());
    std::sort(pipeline.slots.begin(), pipeline.slots.end());
    pipeline.slots.erase(std::unique(pipeline.slots.begin(), pipeline.slots.end()), pipeline.slots.end());
}

const VkShaderModuleCreateInfo* code_in(const VkPipelineShaderStageCreateInfo& stage) {
    return find_in_chain<VkShaderModuleCreateInfo>(stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
}

// Returns its shader, if that is known.
std::shared_ptr<const Shader> add_stage(const Device& device, const VkPipelineShaderStageCreateInfo& stage,
                                        Pipeline& pipeline) {
    const VkShaderModuleCreateInfo* code = code_in(stage);
    auto shader = code != nullptr ? describe_shader(device, *code) : device.records->shaders.find(stage.module);
    if (!shader) return nullptr;
    if ((stage.stage & (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_MESH_BIT_EXT)) != 0) {
        pipeline.vertex_hash = shader->hash;
        pipeline.vertex_reads_constants = shader->reads_constants;
    }
    if (stage.stage == VK_SHADER_STAGE_FRAGMENT_BIT) pipeline.fragment_hash = shader->hash;
    if (stage.stage == VK_SHADER_STAGE_COMPUTE_BIT) pipeline.compute_hash = shader->hash;
    pipeline.has_push_constants |= shader->has_push_constants;
    pipeline.reads_pixel_position |= shader->reads_pixel_position;
    add_slots(pipeline, shader->slots);
    pipeline.uv_slots.insert(pipeline.uv_slots.end(), shader->uv_slots.begin(), shader->uv_slots.end());
    return shader;
}

// Each library has the defaults for the parts that it lacks.
void add_library(const Pipeline& library, Pipeline& pipeline) {
    pipeline.vertex_hash |= library.vertex_hash;
    pipeline.fragment_hash |= library.fragment_hash;
    add_slots(pipeline, library.slots);
    pipeline.uv_slots.insert(pipeline.uv_slots.end(), library.uv_slots.begin(), library.uv_slots.end());
    pipeline.has_push_constants |= library.has_push_constants;
    pipeline.reads_pixel_position |= library.reads_pixel_position;
    pipeline.vertex_reads_constants |= library.vertex_reads_constants;
    pipeline.blends |= library.blends;
    pipeline.dynamic_blending |= library.dynamic_blending;
    pipeline.depth.test |= library.depth.test;
    pipeline.depth.write |= library.depth.write;
    if (library.depth.compare != VK_COMPARE_OP_ALWAYS) pipeline.depth.compare = library.depth.compare;
    pipeline.dynamic_depth_test |= library.dynamic_depth_test;
    pipeline.dynamic_depth_write |= library.dynamic_depth_write;
    pipeline.dynamic_depth_compare |= library.dynamic_depth_compare;
    pipeline.is_patched |= library.is_patched;
    pipeline.topology = std::max(pipeline.topology, library.topology);
    pipeline.dynamic_topology |= library.dynamic_topology;
    pipeline.signed_depth |= library.signed_depth;
    pipeline.dynamic_signed_depth |= library.dynamic_signed_depth;
    if (library.fixed_viewport) pipeline.fixed_viewport = library.fixed_viewport;
    pipeline.viewport = std::max(pipeline.viewport, library.viewport);
    if (library.fixed_scissor) pipeline.fixed_scissor = library.fixed_scissor;
    pipeline.scissor = std::max(pipeline.scissor, library.scissor);
}

// Reads one create info. With a profile it makes the viewport and scissor dynamic, and may patch the vertex shader. It
// must outlive the driver's call.
class GraphicsPipelineReader {
public:
    std::shared_ptr<Pipeline> pipeline = std::make_shared<Pipeline>();

    void read(const Device& device, VkGraphicsPipelineCreateInfo& info) {
        if (info.pDynamicState != nullptr) dynamic_info_ = *info.pDynamicState;
        dynamic_.assign(dynamic_info_.pDynamicStates, dynamic_info_.pDynamicStates + dynamic_info_.dynamicStateCount);
        const VkGraphicsPipelineLibraryFlagsEXT parts = read_libraries(device, info);
        const bool geometry = (parts & VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT) != 0;
        const bool fragments = (parts & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT) != 0;
        const bool output = (parts & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT) != 0;

        VkShaderStageFlags stages = 0;
        std::shared_ptr<const Shader> vertex_shader;
        for (const auto& stage : std::span(info.pStages, geometry || fragments ? info.stageCount : 0)) {
            auto shader = add_stage(device, stage, *pipeline);
            if (stage.stage == VK_SHADER_STAGE_VERTEX_BIT) vertex_shader = std::move(shader);
            stages |= stage.stage;
        }
        if ((parts & VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT) != 0 &&
            (stages & VK_SHADER_STAGE_MESH_BIT_EXT) == 0) {
            read_vertex_input(info);
        }
        if (geometry && discards_everything(info)) return;
        if (geometry) read_viewport(device, info);
        if (geometry) read_scissor(device, info);
        if (geometry) read_depth_range(info);
        if (geometry && vertex_shader && (stages & ~VK_SHADER_STAGE_FRAGMENT_BIT) == VK_SHADER_STAGE_VERTEX_BIT)
            attempt("patch a pipeline", [&] { patch(device, *vertex_shader, info); });
        const VkImageAspectFlags aspects = fragments || output ? target_aspects(device, info, output) : 0;
        if (fragments && (aspects & VK_IMAGE_ASPECT_DEPTH_BIT) != 0) read_depth(info.pDepthStencilState);
        if (output && (aspects & VK_IMAGE_ASPECT_COLOR_BIT) != 0) read_blending(info.pColorBlendState);
    }

private:
    [[nodiscard]] bool is_dynamic(VkDynamicState state) const {
        return std::ranges::find(dynamic_, state) != dynamic_.end();
    }

    [[nodiscard]] bool discards_everything(const VkGraphicsPipelineCreateInfo& info) const {
        return !is_dynamic(VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE) && info.pRasterizationState != nullptr &&
               info.pRasterizationState->rasterizerDiscardEnable == VK_TRUE;
    }

    // Returns the parts that the info itself describes.
    VkGraphicsPipelineLibraryFlagsEXT read_libraries(const Device& device, const VkGraphicsPipelineCreateInfo& info) {
        const auto* linked = find_in_chain<VkPipelineLibraryCreateInfoKHR>(
            info.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
        const uint32_t count = linked != nullptr ? linked->libraryCount : 0;
        for (uint32_t index = 0; index < count; ++index) {
            if (const auto library = device.records->pipelines.find(linked->pLibraries[index]))
                add_library(*library, *pipeline);
        }
        const auto* own = find_in_chain<VkGraphicsPipelineLibraryCreateInfoEXT>(
            info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
        if (own != nullptr) return own->flags;
        return count > 0 || (info.flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) != 0 ? 0 : ~0U;
    }

    static VkImageAspectFlags target_aspects(const Device& device, const VkGraphicsPipelineCreateInfo& info,
                                             bool has_output) {
        VkImageAspectFlags aspects = 0;
        if (const auto pass = device.records->render_passes.find(info.renderPass)) {
            for (const RenderPass::Use& use : pass->subpasses[info.subpass])
                aspects |= aspects_of(pass->attachments[use.attachment].format);
        } else if (!has_output) {
            aspects = VK_IMAGE_ASPECT_DEPTH_BIT;  // not yet known, so the state must be given
        } else if (const auto* formats = find_in_chain<VkPipelineRenderingCreateInfo>(
                       info.pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO)) {
            if (formats->depthAttachmentFormat != VK_FORMAT_UNDEFINED) aspects |= VK_IMAGE_ASPECT_DEPTH_BIT;
            for (const VkFormat format : std::span(formats->pColorAttachmentFormats, formats->colorAttachmentCount))
                aspects |= format != VK_FORMAT_UNDEFINED ? VK_IMAGE_ASPECT_COLOR_BIT : 0;
        }
        return aspects;
    }

    void read_vertex_input(const VkGraphicsPipelineCreateInfo& info) {
        pipeline->dynamic_topology = is_dynamic(VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY);
        if (!pipeline->dynamic_topology && info.pInputAssemblyState != nullptr)
            pipeline->topology = info.pInputAssemblyState->topology;
    }

    void read_depth_range(const VkGraphicsPipelineCreateInfo& info) {
        pipeline->dynamic_signed_depth = is_dynamic(VK_DYNAMIC_STATE_DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT);
        if (pipeline->dynamic_signed_depth || info.pViewportState == nullptr) return;
        const auto* control = find_in_chain<VkPipelineViewportDepthClipControlCreateInfoEXT>(
            info.pViewportState->pNext, VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT);
        pipeline->signed_depth = control != nullptr && control->negativeOneToOne == VK_TRUE;
    }

    static bool has_views(const Device& device, const VkGraphicsPipelineCreateInfo& info) {
        if (const auto pass = device.records->render_passes.find(info.renderPass)) return pass->has_views;
        const auto* rendering =
            find_in_chain<VkPipelineRenderingCreateInfo>(info.pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
        return rendering != nullptr && rendering->viewMask != 0;
    }

    void patch(const Device& device, const Shader& vertex_shader, VkGraphicsPipelineCreateInfo& info) {
        if (vertex_shader.patched.empty() || has_views(device, info)) return;
        stages_.assign(info.pStages, info.pStages + info.stageCount);
        auto& stage = *std::ranges::find(stages_, VK_SHADER_STAGE_VERTEX_BIT, &VkPipelineShaderStageCreateInfo::stage);
        if (const VkShaderModuleCreateInfo* code = code_in(stage)) {
            if (code != stage.pNext) return;  // the game's chain is not ours to relink
            stage.pNext = code->pNext;
        }
        stage.module = patched_.emplace(device, vertex_shader.patched).handle;
        info.pStages = stages_.data();
        pipeline->is_patched = true;
    }

    void read_viewport(const Device& device, VkGraphicsPipelineCreateInfo& info) {
        if (is_dynamic(VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT)) {
            pipeline->viewport = Pipeline::Viewport::kDynamicWithCount;
            return;
        }
        if (info.pViewportState == nullptr || info.pViewportState->viewportCount != 1) return;
        if (!is_dynamic(VK_DYNAMIC_STATE_VIEWPORT)) {
            pipeline->fixed_viewport = *info.pViewportState->pViewports;
            if (!device.has_profile) return;
            make_dynamic(VK_DYNAMIC_STATE_VIEWPORT, info);
        }
        pipeline->viewport = Pipeline::Viewport::kDynamic;
    }

    void read_scissor(const Device& device, VkGraphicsPipelineCreateInfo& info) {
        if (is_dynamic(VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT)) {
            pipeline->scissor = Pipeline::Viewport::kDynamicWithCount;
            return;
        }
        if (info.pViewportState == nullptr || info.pViewportState->scissorCount != 1) return;
        if (!is_dynamic(VK_DYNAMIC_STATE_SCISSOR)) {
            pipeline->fixed_scissor = *info.pViewportState->pScissors;
            if (!device.has_profile) return;
            make_dynamic(VK_DYNAMIC_STATE_SCISSOR, info);
        }
        pipeline->scissor = Pipeline::Viewport::kDynamic;
    }

    void make_dynamic(VkDynamicState state, VkGraphicsPipelineCreateInfo& info) {
        dynamic_.push_back(state);
        dynamic_info_.dynamicStateCount = static_cast<uint32_t>(dynamic_.size());
        dynamic_info_.pDynamicStates = dynamic_.data();
        info.pDynamicState = &dynamic_info_;
    }

    void read_depth(const VkPipelineDepthStencilStateCreateInfo* state) {
        pipeline->dynamic_depth_test = is_dynamic(VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE);
        pipeline->dynamic_depth_write = is_dynamic(VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE);
        pipeline->dynamic_depth_compare = is_dynamic(VK_DYNAMIC_STATE_DEPTH_COMPARE_OP);
        if (state != nullptr)
            pipeline->depth = {state->depthTestEnable != 0, state->depthWriteEnable != 0, state->depthCompareOp};
    }

    void read_blending(const VkPipelineColorBlendStateCreateInfo* state) {
        pipeline->dynamic_blending = is_dynamic(VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT);
        if (pipeline->dynamic_blending || state == nullptr) return;
        for (const auto& attachment : std::span(state->pAttachments, state->attachmentCount))
            pipeline->blends |= attachment.blendEnable != 0;
    }

    VkPipelineDynamicStateCreateInfo dynamic_info_{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO};
    std::vector<VkDynamicState> dynamic_;
    std::vector<VkPipelineShaderStageCreateInfo> stages_;
    std::optional<OwnedShader> patched_;
};

VKAPI_ATTR VkResult VKAPI_CALL create_graphics_pipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                                         const VkGraphicsPipelineCreateInfo* given,
                                                         const VkAllocationCallbacks* allocator, VkPipeline* made) {
    const Device& device = device_of(handle);
    std::vector infos(given, given + count);
    std::vector<GraphicsPipelineReader> readers(count);
    for (uint32_t index = 0; index < count; ++index) readers[index].read(device, infos[index]);
    // Whatever the result, some may have been made.
    const VkResult result = device.vk.vkCreateGraphicsPipelines(handle, cache, count, infos.data(), allocator, made);
    for (uint32_t index = 0; index < count; ++index) {
        if (made[index] != VK_NULL_HANDLE) device.records->pipelines.add(made[index], readers[index].pipeline);
    }
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL create_compute_pipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                                        const VkComputePipelineCreateInfo* infos,
                                                        const VkAllocationCallbacks* allocator, VkPipeline* made) {
    const Device& device = device_of(handle);
    const VkResult result = device.vk.vkCreateComputePipelines(handle, cache, count, infos, allocator, made);
    for (uint32_t index = 0; index < count; ++index) {
        if (made[index] == VK_NULL_HANDLE) continue;
        auto pipeline = std::make_shared<Pipeline>();
        add_stage(device, infos[index].stage, *pipeline);
        device.records->pipelines.add(made[index], std::move(pipeline));
    }
    return result;
}

}  // namespace

Hooks pipeline_hooks() {
    return {
        VNR_HOOK(vkCreateShaderModule, create_shader),
        VNR_FORGETTING_HOOK(vkDestroyShaderModule, shaders),
        VNR_HOOK(vkCreateGraphicsPipelines, create_graphics_pipelines),
        VNR_HOOK(vkCreateComputePipelines, create_compute_pipelines),
        VNR_FORGETTING_HOOK(vkDestroyPipeline, pipelines),
    };
}

}  // namespace vernier::layer
