#include "backends/vulkan/pass_pipelines.hpp"

#include "backends/vulkan/barriers.hpp"
#include "core/error.hpp"
#include "core/plan.hpp"
#include "techniques/common/shared.h"

namespace vernier::vulkan {
namespace {

vnr_result create_module(const Device& device, Spirv spirv, OwnedShaderModule& shader_module) {
    const VkShaderModuleCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = spirv.size_bytes(), .pCode = spirv.data()};
    return shader_module.create(device, info, "create a shader module");
}

VkPipelineShaderStageCreateInfo stage_info(VkShaderStageFlagBits stage, const OwnedShaderModule& shader_module,
                                           const VkSpecializationInfo& specialization) {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = shader_module.get(),
            .pName = "main",
            .pSpecializationInfo = &specialization};
}

constexpr std::array<VkSpecializationMapEntry, VNR_MAX_SPECIALIZATIONS> kSpecializationMap = [] {
    std::array<VkSpecializationMapEntry, VNR_MAX_SPECIALIZATIONS> map{};
    for (uint32_t id = 0; id < map.size(); ++id) {
        map[id] = {id, id * uint32_t{sizeof(uint32_t)}, sizeof(uint32_t)};
    }
    return map;
}();

}  // namespace

Descriptor descriptor_of(const Pass& pass, const Binding& binding) {
    if (!binding.writes()) {
        return {binding.slot, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER};
    }
    if (pass.stage == VNR_STAGE_COMPUTE) {
        return {VNR_FIRST_STORAGE_BINDING + binding.slot, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};
    }
    return {};
}

vnr_result PassPipelines::create(const Device& device, const Setup& setup, const Pass& pass,
                                 const OutputSetup& output) {
    const bool draws = pass.stage == VNR_STAGE_FRAGMENT;
    OwnedShaderModule shader;
    OwnedShaderModule vertex_shader;
    VNR_TRY(create_layouts(device, pass));
    VNR_TRY(create_module(device, pass.shader->module(), shader));
    if (draws) {
        VNR_TRY(create_module(device, pass.vertex_shader->module(), vertex_shader));
        VNR_TRY(create_render_pass(device, pass, output));
    }

    for (size_t index = 0; index < setup.variants().size(); ++index) {
        const Variant& variant = setup.variants()[index];
        if (!pass.runs_in(variant)) {
            continue;
        }
        const Specializations constants(variant);
        const VkSpecializationInfo specialization{constants.count, kSpecializationMap.data(),
                                                  constants.count * sizeof(uint32_t), constants.values.data()};
        const Stages stages{
            stage_info(draws ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_COMPUTE_BIT, shader, specialization),
            stage_info(VK_SHADER_STAGE_VERTEX_BIT, vertex_shader, specialization)};
        VNR_TRY(draws ? create_graphics_pipeline(device, stages, pipelines_[index])
                      : create_compute_pipeline(device, stages, pipelines_[index]));
    }
    return VNR_OK;
}

vnr_result PassPipelines::create_layouts(const Device& device, const Pass& pass) {
    const bool draws = pass.stage == VNR_STAGE_FRAGMENT;
    const VkShaderStageFlags stage = draws ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_COMPUTE_BIT;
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

    VkDescriptorSetLayout set = set_layout_.get();
    const VkPipelineLayoutCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set};
    return layout_.create(device, info, "create a pipeline layout");
}

// Layouts change in barriers outside the render pass. Every pixel of the render area is drawn, so nothing is loaded.
vnr_result PassPipelines::create_render_pass(const Device& device, const Pass& pass, const OutputSetup& output) {
    const vnr_vk_state state = target_state(VNR_STAGE_FRAGMENT);
    std::array<VkAttachmentDescription, kMaxTargets> attachments{};
    std::array<VkAttachmentReference, kMaxTargets> references{};
    std::array<uint32_t, kMaxTargets> own_targets{};
    uint32_t own_target_count = 0;
    const VkAttachmentReference* output_reference = nullptr;
    for (const Binding& binding : pass.bindings) {
        if (!binding.writes()) {
            continue;
        }
        const bool is_output = binding.image == &kHostOutput;
        attachments[binding.slot] = {.format = is_output ? output.format->format : to_vulkan(binding.image->format),
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                     .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .initialLayout = state.layout,
                                     .finalLayout = state.layout};
        references[binding.slot] = {binding.slot, state.layout};
        ++target_count_;
        if (is_output) {
            output_reference = &references[binding.slot];
        } else {
            own_targets[own_target_count++] = binding.slot;
        }
    }

    // The UI's subpass holds the output alone, so that its pipelines need neither write masks nor independentBlend.
    has_ui_subpass_ = output.ui_subpass && output_reference != nullptr;
    const std::array<VkSubpassDescription, 2> subpasses{{
        {.colorAttachmentCount = target_count_, .pColorAttachments = references.data()},
        {.colorAttachmentCount = 1,
         .pColorAttachments = output_reference,
         .preserveAttachmentCount = own_target_count,
         .pPreserveAttachments = own_targets.data()},
    }};
    const VkSubpassDependency before_ui{0,
                                        VNR_VK_UI_SUBPASS,
                                        state.stages,
                                        state.stages,
                                        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                        state.access,
                                        VK_DEPENDENCY_BY_REGION_BIT};
    const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .attachmentCount = target_count_,
                                      .pAttachments = attachments.data(),
                                      .subpassCount = has_ui_subpass_ ? 2U : 1U,
                                      .pSubpasses = subpasses.data(),
                                      .dependencyCount = has_ui_subpass_ ? 1U : 0U,
                                      .pDependencies = &before_ui};
    return render_pass_.create(device, info, "create a render pass");
}

vnr_result PassPipelines::create_graphics_pipeline(const Device& device, const Stages& stages,
                                                   OwnedPipeline& pipeline) const {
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
    targets.fill({.colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                                    VK_COLOR_COMPONENT_A_BIT});
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = target_count_,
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
                                            .renderPass = render_pass()};
    VkPipeline handle = VK_NULL_HANDLE;
    const VkResult result = device.vk().vkCreateGraphicsPipelines(device.handle(), device.pipeline_cache(), 1, &info,
                                                                  device.allocator(), &handle);
    return pipeline.adopt(device, result, handle, "create a graphics pipeline");
}

vnr_result PassPipelines::create_compute_pipeline(const Device& device, const Stages& stages,
                                                  OwnedPipeline& pipeline) const {
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages[0], .layout = layout()};
    VkPipeline handle = VK_NULL_HANDLE;
    const VkResult result = device.vk().vkCreateComputePipelines(device.handle(), device.pipeline_cache(), 1, &info,
                                                                 device.allocator(), &handle);
    return pipeline.adopt(device, result, handle, "create a compute pipeline");
}

}  // namespace vernier::vulkan
