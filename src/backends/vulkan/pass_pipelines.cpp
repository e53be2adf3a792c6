#include "backends/vulkan/pass_pipelines.hpp"

#include <utility>

#include "backends/vulkan/output_hook.hpp"
#include "core/binding_numbers.hpp"
#include "core/error.hpp"
#include "core/fitted_spirv.hpp"
#include "core/plan.hpp"

namespace vernier::vulkan {
namespace {

Spirv vertex_module(const Pass& pass, const Variant& variant) {
    return pass.vertex_shader == nullptr ? Spirv{} : pass.vertex_shader->module(variant);
}

vnr_result create_module(const Device& device, Spirv spirv, OwnedShaderModule& shader_module) {
    const VkShaderModuleCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = spirv.size_bytes(), .pCode = spirv.data()};
    return shader_module.create(device, info, "create a shader module");
}

vnr_result create_fitted_module(const Device& device, Spirv spirv, const Fitting& fitting,
                                OwnedShaderModule& shader_module) {
    HeapArray<uint32_t> room;
    Spirv fitted;
    VNR_TRY(fit_spirv(spirv, fitting, device.callbacks, room, fitted));
    return create_module(device, fitted, shader_module);
}

VkPipelineShaderStageCreateInfo stage_info(VkShaderStageFlagBits stage, const OwnedShaderModule& shader_module,
                                           const VkSpecializationInfo& specialization) {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = shader_module.get(),
            .pName = "main",
            .pSpecializationInfo = &specialization};
}

// A variant's switches and, if it has matrices, their shape.
class SpecializationData {
public:
    SpecializationData(const Variant& variant, const MatrixShape& shape) {
        const Specializations switches(variant);
        for (uint32_t id = 0; id < switches.count; ++id) {
            add(id, switches.values[id]);
        }
        if (variant.matrices) {
            add(VNR_MATRIX_M_ID, shape.m);
            add(VNR_MATRIX_N_ID, shape.n);
            add(VNR_MATRIX_K_ID, shape.k);
            add(VNR_SUBGROUP_SIZE_ID, shape.subgroup_size);
        }
    }

    [[nodiscard]] VkSpecializationInfo info() const {
        return {count_, map_.data(), count_ * sizeof(uint32_t), values_.data()};
    }

private:
    static constexpr size_t kRoom = VNR_MAX_SPECIALIZATIONS + 4;

    void add(uint32_t id, uint32_t value) {
        map_[count_] = {id, count_ * uint32_t{sizeof(uint32_t)}, sizeof(uint32_t)};
        values_[count_++] = value;
    }

    std::array<VkSpecializationMapEntry, kRoom> map_{};
    std::array<uint32_t, kRoom> values_{};
    uint32_t count_ = 0;
};

bool uses_matrices(Spirv spirv) {
    constexpr uint32_t kCooperativeMatrixCapability = 6022;  // which older SPIR-V headers lack
    const auto declares_it = [](const Instruction& instruction) {
        return instruction.opcode() == spv::OpCapability && instruction.operand(0) == kCooperativeMatrixCapability;
    };
    return declares_it(find_instruction(spirv, declares_it));
}

}  // namespace

Descriptor descriptor_of(const Pass& pass, const Binding& binding) {
    const uint32_t number = binding_number(binding);
    if (binding.image->is_buffer()) {
        return {number, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};
    }
    if (!binding.writes()) {
        return {number, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER};
    }
    return pass.stage == VNR_STAGE_COMPUTE ? Descriptor{number, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE} : Descriptor{};
}

Pipeline* PassPipelines::find(const Variant& variant) const {
    return pipelines_.find(
        [&](const Pipeline& known) { return known.key == PipelineKey(*pass_, variant, known.used_switches); });
}

void PassPipelines::forget_framebuffers() {
    pipelines_.for_each([](Pipeline& pipeline) { pipeline.framebuffers = {}; });
}

vnr_result PassPipelines::add(const Device& device, const Variant& variant, const MatrixShape& shape,
                              const OutputSetup& output, RenderPasses& render_passes) {
    if (find(variant) != nullptr) {
        return VNR_OK;
    }
    const Pass& pass = *pass_;
    const bool draws = pass.stage == VNR_STAGE_FRAGMENT;
    // A host's module may not be optimised, and so may name switches that it does not use; ours tells the truth.
    const Spirv own_module = pass.shader->module(variant);
    const uint32_t used = used_switches(own_module) | (draws ? used_switches(vertex_module(pass, variant)) : 0);
    Pipeline pipeline{used, PipelineKey(pass, variant, used)};

    const bool hooked = output.has_hook() && pass.writes(kHostOutput, variant);
    OwnedShaderModule shader;
    OwnedShaderModule vertex_shader;
    VNR_TRY(create_fitted_module(device, hooked ? find_hook_module(output.hook, *pass.shader, variant) : own_module,
                                 fitting_of(pass, variant, output.format->storage), shader));
    if (draws) {
        VNR_TRY(create_module(device, vertex_module(pass, variant), vertex_shader));
        VNR_TRY(render_passes.add(device, TargetFormats(pass, variant, output.format->format), output.ui_subpass,
                                  pipeline.render_pass));
    }

    const SpecializationData constants(variant, shape);
    const VkSpecializationInfo specialization = constants.info();
    Stages stages{stage_info(shader_stage_of(pass), shader, specialization),
                  stage_info(VK_SHADER_STAGE_VERTEX_BIT, vertex_shader, specialization)};
    if (variant.matrices && uses_matrices(own_module)) {  // before SPIR-V 1.6 they need it
        stages[0].flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    }
    VNR_TRY(draws ? create_graphics_pipeline(device, stages, pipeline)
                  : create_compute_pipeline(device, stages, pipeline));
    return pipelines_.add(device.callbacks, std::move(pipeline)) == nullptr ? VNR_ERROR_OUT_OF_MEMORY : VNR_OK;
}

vnr_result PassPipelines::create_layouts(const Device& device, const Pass& pass, const OutputSetup& output) {
    pass_ = &pass;
    const bool draws = pass.stage == VNR_STAGE_FRAGMENT;
    const VkShaderStageFlags stage = shader_stage_of(pass);
    std::array<VkDescriptorSetLayoutBinding, kMaxBindings + 1> bindings{};
    uint32_t count = 0;
    bindings[count++] = {VNR_CONSTANTS_BINDING, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1,
                         draws ? stage | VK_SHADER_STAGE_VERTEX_BIT : stage};
    for (const Binding& binding : pass.bindings) {
        if (const Descriptor descriptor = descriptor_of(pass, binding); descriptor.exists()) {
            bindings[count++] = {descriptor.binding, descriptor.type, 1, stage};
        }
    }
    const VkDescriptorSetLayoutCreateInfo set_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                   .bindingCount = count,
                                                   .pBindings = bindings.data()};
    VNR_TRY(set_layout_.create(device, set_info, "create a descriptor set layout"));

    const vnr_vk_output_hook hook = pass.shader->hook_mark != 0 ? output.hook : vnr_vk_output_hook{};
    const std::array sets{set_layout_.get(), hook.set_layout};
    static_assert(VNR_VK_HOOK_SET == 1);
    const VkPushConstantRange hook_constants{stage, 0, hook.constant_bytes};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = hook.set_layout == VK_NULL_HANDLE ? 1U : 2U,
                                          .pSetLayouts = sets.data(),
                                          .pushConstantRangeCount = hook.constant_bytes == 0 ? 0U : 1U,
                                          .pPushConstantRanges = &hook_constants};
    return layout_.create(device, info, "create a pipeline layout");
}

vnr_result PassPipelines::create_graphics_pipeline(const Device& device, const Stages& stages,
                                                   Pipeline& pipeline) const {
    const VkPipelineVertexInputStateCreateInfo vertex_input{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo rasterization{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1.0F};
    const VkPipelineMultisampleStateCreateInfo multisample{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    std::array<VkPipelineColorBlendAttachmentState, kMaxTargets> targets{};
    // Without independentBlend, all targets must have one write mask.
    constexpr VkColorComponentFlags kRgb =
        VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT;
    targets.fill({.colorWriteMask = pipeline.key.keeps_alpha ? kRgb : kRgb | VK_COLOR_COMPONENT_A_BIT});
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = pipeline.render_pass->targets.count,
                                                    .pAttachments = targets.data()};
    const std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   .dynamicStateCount = 2,
                                                   .pDynamicStates = dynamic_states.data()};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .stageCount = 2,
                                            .pStages = stages.data(),
                                            .pVertexInputState = &vertex_input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &rasterization,
                                            .pMultisampleState = &multisample,
                                            .pColorBlendState = &blend,
                                            .pDynamicState = &dynamic,
                                            .layout = layout(),
                                            .renderPass = pipeline.render_pass->discarding.get()};
    VkPipeline handle = VK_NULL_HANDLE;
    const VkResult result = device.vk().vkCreateGraphicsPipelines(device.handle(), device.pipeline_cache(), 1, &info,
                                                                  device.allocator(), &handle);
    return pipeline.handle.adopt(device, result, handle, "create a graphics pipeline");
}

vnr_result PassPipelines::create_compute_pipeline(const Device& device, const Stages& stages,
                                                  Pipeline& pipeline) const {
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages[0], .layout = layout()};
    VkPipeline handle = VK_NULL_HANDLE;
    const VkResult result = device.vk().vkCreateComputePipelines(device.handle(), device.pipeline_cache(), 1, &info,
                                                                 device.allocator(), &handle);
    return pipeline.handle.adopt(device, result, handle, "create a compute pipeline");
}

}  // namespace vernier::vulkan
