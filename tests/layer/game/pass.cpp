#include "pass.hpp"

#include <algorithm>

namespace test_game {

VkImageLayout Attachment::layout() const {
    if (!image.is_depth()) {
        return VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    }
    return use == Use::kTest ? image.resting_layout() : VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
}

VkAttachmentDescription Attachment::description() const {
    return {.format = image.format,
            .samples = VK_SAMPLE_COUNT_1_BIT,
            .loadOp = use == Use::kClear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
            .storeOp = use == Use::kTestAndDiscard ? VK_ATTACHMENT_STORE_OP_DONT_CARE : VK_ATTACHMENT_STORE_OP_STORE,
            .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
            .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
            .initialLayout = use == Use::kClear ? VK_IMAGE_LAYOUT_UNDEFINED : image.resting_layout(),
            .finalLayout = image.resting_layout()};
}

Pass::Pass(Gpu& gpu, bool dynamic_rendering, VkExtent2D size, std::vector<Attachment> attachments)
    : gpu_(gpu), area_{{}, size}, attachments_(std::move(attachments)) {
    for (const Attachment& attachment : attachments_) {
        (attachment.image.is_depth() ? depth_format_ : color_formats_.emplace_back()) = attachment.image.format;
    }
    if (!dynamic_rendering) {
        make_render_pass();
    }
}

void Pass::make_render_pass() {
    std::vector<VkAttachmentDescription> descriptions;
    std::vector<VkAttachmentReference> references;
    std::vector<VkImageView> views;
    for (const Attachment& attachment : attachments_) {
        references.push_back({static_cast<uint32_t>(views.size()), attachment.layout()});
        descriptions.push_back(attachment.description());
        views.push_back(attachment.image.view);
    }
    const VkSubpassDescription subpass{
        .colorAttachmentCount = static_cast<uint32_t>(color_formats_.size()),
        .pColorAttachments = references.data(),
        .pDepthStencilAttachment = depth_format_ == VK_FORMAT_UNDEFINED ? nullptr : &references.back()};
    constexpr VkPipelineStageFlags kInside = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
    constexpr VkPipelineStageFlags kOutside = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    constexpr VkAccessFlags kAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    const VkSubpassDependency dependencies[] = {{VK_SUBPASS_EXTERNAL, 0, kOutside, kInside, kAccess, kAccess},
                                                {0, VK_SUBPASS_EXTERNAL, kInside, kOutside, kAccess, kAccess}};
    const auto count = static_cast<uint32_t>(views.size());
    render_pass_ = gpu_.make(vkCreateRenderPass, vkDestroyRenderPass,
                             {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, count, descriptions.data(), 1,
                              &subpass, 2, dependencies});
    framebuffer_ = gpu_.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                             {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, render_pass_, count, views.data(),
                              area_.extent.width, area_.extent.height, 1});
}

VkViewport Pass::viewport() const {
    return {0, 0, static_cast<float>(area_.extent.width), static_cast<float>(area_.extent.height), 0, 1};
}

void Pass::set_viewport(VkCommandBuffer commands) const {
    const VkViewport whole = viewport();
    vkCmdSetViewport(commands, 0, 1, &whole);
}

VkPipeline Pass::make_pipeline(VkPipelineLayout layout, const PipelineDesc& desc) const {
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    for (const auto& [stage, words] :
         {std::pair{VK_SHADER_STAGE_VERTEX_BIT, desc.vertex}, std::pair{VK_SHADER_STAGE_FRAGMENT_BIT, desc.fragment}}) {
        if (!words.empty()) {
            stages.push_back({VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage,
                              gpu_.make_shader(words), "main"});
        }
    }
    const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                     nullptr,
                                                     0,
                                                     static_cast<uint32_t>(desc.bindings.size()),
                                                     desc.bindings.data(),
                                                     static_cast<uint32_t>(desc.attributes.size()),
                                                     desc.attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0,
        desc.strips ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, desc.strips};
    const VkViewport whole = viewport();
    const VkPipelineViewportStateCreateInfo viewports{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &whole, 1, &area_};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                       nullptr, 0, VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth{VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                      nullptr,
                                                      0,
                                                      desc.depth_test != VK_COMPARE_OP_NEVER,
                                                      desc.depth_write,
                                                      desc.depth_test};
    const VkColorComponentFlags channels = desc.blend && attachments_[0].use == Attachment::Use::kLoad ? 7 : 15;
    const std::vector<VkPipelineColorBlendAttachmentState> blends(
        color_formats_.size(), {desc.blend, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, VK_BLEND_OP_ADD,
                                VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, VK_BLEND_OP_ADD, channels});
    const auto colors = static_cast<uint32_t>(blends.size());
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = colors,
                                                    .pAttachments = blends.data()};
    const VkDynamicState state = VK_DYNAMIC_STATE_VIEWPORT;
    const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 1,
                                                   &state};
    const VkPipelineRenderingCreateInfo rendering{
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, colors, color_formats_.data(), depth_format_};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = render_pass_ == VK_NULL_HANDLE ? &rendering : nullptr,
                                            .stageCount = static_cast<uint32_t>(stages.size()),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewports,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blend,
                                            .pDynamicState = desc.fixed_viewport ? nullptr : &dynamic,
                                            .layout = layout,
                                            .renderPass = render_pass_};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateGraphicsPipelines(gpu_.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "create a pipeline");
    gpu_.at_end([device = gpu_.device, pipeline] { vkDestroyPipeline(device, pipeline, nullptr); });
    return pipeline;
}

void Pass::begin_rendering(VkCommandBuffer commands, bool has_secondary) const {
    std::vector<VkRenderingAttachmentInfo> infos;
    for (const Attachment& attachment : attachments_) {
        const VkAttachmentDescription description = attachment.description();
        attachment.image.change_layout(commands, description.initialLayout, attachment.layout());
        infos.push_back({.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                         .imageView = attachment.image.view,
                         .imageLayout = attachment.layout(),
                         .loadOp = description.loadOp,
                         .storeOp = description.storeOp,
                         .clearValue = attachment.clear});
    }
    const VkRenderingInfo info{
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .flags = has_secondary ? VkFlags{VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT} : 0,
        .renderArea = area_,
        .layerCount = 1,
        .colorAttachmentCount = static_cast<uint32_t>(color_formats_.size()),
        .pColorAttachments = infos.data(),
        .pDepthAttachment = depth_format_ == VK_FORMAT_UNDEFINED ? nullptr : &infos.back()};
    vkCmdBeginRendering(commands, &info);
}

void Pass::record(VkCommandBuffer commands, const std::function<void(VkCommandBuffer)>& draw,
                  VkCommandBuffer secondary) const {
    const bool has_secondary = secondary != VK_NULL_HANDLE;
    if (render_pass_ == VK_NULL_HANDLE) {
        begin_rendering(commands, has_secondary);
    } else {
        std::vector<VkClearValue> clears(attachments_.size());
        std::ranges::transform(attachments_, clears.begin(), &Attachment::clear);
        const VkRenderPassBeginInfo begin{
            VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr,      render_pass_, framebuffer_, area_,
            static_cast<uint32_t>(clears.size()),     clears.data()};
        vkCmdBeginRenderPass(
            commands, &begin,
            has_secondary ? VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS : VK_SUBPASS_CONTENTS_INLINE);
    }

    if (has_secondary) {
        const VkCommandBufferInheritanceRenderingInfo formats{
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
            .colorAttachmentCount = static_cast<uint32_t>(color_formats_.size()),
            .pColorAttachmentFormats = color_formats_.data(),
            .depthAttachmentFormat = depth_format_,
            .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
        const VkCommandBufferInheritanceInfo inherited{VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
                                                       render_pass_ == VK_NULL_HANDLE ? &formats : nullptr,
                                                       render_pass_};
        const VkCommandBufferBeginInfo begin{
            VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
            VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT | VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT, &inherited};
        check(vkBeginCommandBuffer(secondary, &begin), "begin a command buffer");
    }
    set_viewport(has_secondary ? secondary : commands);
    draw(has_secondary ? secondary : commands);
    if (has_secondary) {
        check(vkEndCommandBuffer(secondary), "end a command buffer");
        vkCmdExecuteCommands(commands, 1, &secondary);
    }

    if (render_pass_ != VK_NULL_HANDLE) {
        vkCmdEndRenderPass(commands);
        return;
    }
    vkCmdEndRendering(commands);
    for (const Attachment& attachment : attachments_) {
        attachment.image.change_layout(commands, attachment.layout(), attachment.image.resting_layout());
    }
}

}  // namespace test_game
