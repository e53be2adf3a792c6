#include "renderer.hpp"

#include <array>

#include "game_shaders.inc"

namespace test_game {
namespace {

using enum Attachment::Use;

constexpr VkExtent2D kShadowSize{64, 64};
constexpr uint32_t kTextureLevels = 7;
constexpr uint32_t kExoticOffsets = 33;
constexpr uint32_t kBoxVertices = 36, kQuadVertices = 6;
constexpr VkClearValue kSky{.color = {.float32 = {0.3F, 0.5F, 1, 0}}};
const Object kNoObject[1];

VkExtent2D half_size(const Options& options) { return {scene_size(options).width / 2, scene_size(options).height / 2}; }

std::vector<Attachment> surface_attachments(const Options& options, const Targets& targets) {
    std::vector<Attachment> attachments{{targets.albedo}, {targets.normal}, {targets.velocity}, {targets.depth}};
    attachments[2].clear.color.float32[0] = options.cast != 0 ? kNoVelocity : 0;
    if (!options.velocity) {
        attachments.erase(attachments.begin() + 2);
    }
    return attachments;
}

}  // namespace

Targets::Targets(Gpu& gpu, const Options& options) {
    constexpr VkFormat kHdr = VK_FORMAT_R16G16B16A16_SFLOAT;
    constexpr VkFormat kBytes = VK_FORMAT_R8G8B8A8_UNORM;
    constexpr VkImageUsageFlags kStorage = VK_IMAGE_USAGE_STORAGE_BIT;
    constexpr VkImageUsageFlags kCopied = VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    const VkExtent2D scene = scene_size(options);
    shadow = gpu.make_image("shadow", VK_FORMAT_D32_SFLOAT, kShadowSize, 0);
    albedo = gpu.make_image("albedo", kBytes, scene, options.inspect ? kCopied : 0);
    normal = gpu.make_image("normal", kHdr, scene, 0);
    velocity = gpu.make_image("velocity", VK_FORMAT_R16G16_SFLOAT, scene, kCopied);
    depth = gpu.make_image("depth", VK_FORMAT_D32_SFLOAT, scene, 0);
    lit = gpu.make_image("lit", kHdr, scene, kStorage | kCopied, 1,
                         options.typeless ? VK_FORMAT_R16G16B16A16_UNORM : VK_FORMAT_UNDEFINED);
    half_depth = gpu.make_image("half depth", VK_FORMAT_D32_SFLOAT, half_size(options), 0);
    smoke = gpu.make_image("smoke <b>&", kHdr, half_size(options), 0);
    stretched = gpu.make_image("stretched", kHdr, options.size, kStorage | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    graded = gpu.make_image("graded", kBytes, options.size, kStorage);
    finished = gpu.make_image("finished", kBytes, options.size, kCopied);
    constexpr VkImageUsageFlags kFilled = VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    texture = gpu.make_image("texture", kBytes, {64, 64}, kFilled, kTextureLevels);
    if (options.glass != 0) {
        behind = gpu.make_image("behind", kHdr, scene, kFilled | kCopied);
        small_behind = gpu.make_image("small behind", kHdr, half_size(options), kFilled | kCopied);
    }
}

Renderer::Renderer(Gpu& gpu, const Options& options, VkBuffer constants, Upscaling* upscaling)
    : targets(gpu, options),
      gpu_(gpu),
      options_(options),
      constants_(constants),
      upscaling_(upscaling),
      shadow_pass_(gpu, options.dynamic_rendering, kShadowSize, {{targets.shadow}}),
      surface_pass_(gpu, options.dynamic_rendering, scene_size(options), surface_attachments(options, targets)),
      light_pass_(gpu, options.dynamic_rendering, scene_size(options),
                  {{targets.lit, kClear, kSky}, {targets.depth, kTest}}),
      smoke_pass_(gpu, options.dynamic_rendering, half_size(options), {{targets.smoke}, {targets.half_depth}}),
      blend_pass_(
          gpu, options.dynamic_rendering, scene_size(options),
          {{targets.lit, kLoad}, {targets.depth, upscaling != nullptr || options.gizmo ? kTest : kTestAndDiscard}}),
      stretch_pass_(gpu, options.dynamic_rendering, options.size, {{targets.stretched}}),
      final_pass_(gpu, options.dynamic_rendering, options.size, {{targets.finished}}) {
    make_layouts();
    make_materials();
    if (options.exotic != UINT32_MAX) {
        make_exotic_set();
    }
}

void Renderer::make_layouts() {
    VkSamplerCreateInfo sampler{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
    nearest_ = gpu_.make(vkCreateSampler, vkDestroySampler, sampler);
    sampler.magFilter = sampler.minFilter = VK_FILTER_LINEAR;
    sampler.mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR;
    sampler.maxLod = VK_LOD_CLAMP_NONE;
    linear_ = gpu_.make(vkCreateSampler, vkDestroySampler, sampler);

    constexpr uint32_t kSets = 32;
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    std::vector<VkDescriptorPoolSize> sizes;
    for (uint32_t binding = 0; binding <= 5; ++binding) {
        const VkDescriptorType image_type =
            binding == 5 ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        const VkDescriptorType type = binding == 0 ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC : image_type;
        bindings.push_back({binding, type, 1, VK_SHADER_STAGE_ALL});
        sizes.push_back({type, kSets});
    }
    const auto count = static_cast<uint32_t>(bindings.size());
    set_layout_ = gpu_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                            {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, count, bindings.data()});
    pool_ = gpu_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                      {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, kSets, count, sizes.data()});
    const VkPushConstantRange pushed{VK_SHADER_STAGE_ALL, 0, sizeof(Object)};
    layout_ = gpu_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                        {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout_, 1, &pushed});
}

// No shader sees it.
void Renderer::make_exotic_set() {
    const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, kExoticOffsets};
    const VkDescriptorPoolSize size{binding.descriptorType, kExoticOffsets};
    VkDescriptorSetLayout set_layout =
        gpu_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                  {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1, &binding});
    VkDescriptorPool pool = gpu_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                      {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size});
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                           &set_layout};
    check(vkAllocateDescriptorSets(gpu_.device, &info, &exotic_set_), "allocate a descriptor set");
    exotic_layout_ = gpu_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                               {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout});
}

void Renderer::make_materials() {
    const auto make = [&](const Pass& pass, const PipelineDesc& desc, const Inputs& inputs) {
        return Material{pass.make_pipeline(layout_, desc), make_set(inputs)};
    };
    using Words = std::span<const uint32_t>;
    constexpr VkCompareOp kNearer = VK_COMPARE_OP_GREATER;
    shadow_ = make(shadow_pass_, {kShadow, {}, kNearer, true}, {});
    surface_ = make(surface_pass_, {kBox, options_.textured ? Words(kTextured) : Words(kSurface), kNearer, true},
                    {&targets.texture});
    light_ = make(light_pass_, {kScreen, kLight, VK_COMPARE_OP_LESS},  // which leaves the sky out
                  {&targets.albedo, &targets.normal, nullptr, &targets.shadow});
    fog_ = make_compute(kFog, {.depth = &targets.depth, .storage = &targets.lit});
    halve_depth_ = make(smoke_pass_, {kScreen, kHalveDepth, VK_COMPARE_OP_ALWAYS, true}, {.depth = &targets.depth});
    smoke_ = make(smoke_pass_, {kSprite, kPuff, kNearer, false, true}, {});
    add_smoke_ = make(blend_pass_, {.vertex = kScreen, .fragment = kAddSmoke, .blend = true}, {&targets.smoke});
    spark_ = make(blend_pass_, {kSprite, kPuff, kNearer, false, true, true}, {});
    if (options_.divisor > 1) {
        stretch_ = make(stretch_pass_, {kScreen, kStretch}, {&targets.lit});
    }
    grade_ = make_compute(
        kGrade, {.first = options_.divisor > 1 ? &targets.stretched : &targets.lit, .storage = &targets.graded});
    if (options_.focus != UINT32_MAX) {
        focus_ = make_compute(kFocus, {.first = &targets.lit, .depth = &targets.depth, .storage = &targets.graded});
    }
    if (options_.glass != 0) {
        glass_ = make(blend_pass_, {.vertex = kScreen, .fragment = kGlass, .blend = true}, {&targets.behind});
    }
    if (options_.cast != 0) {
        cast_.emplace(gpu_, options_, surface_pass_, layout_, std::array<Words, 3>{kSkin, kBody, kLace});
    }
    if (options_.veil) {
        veil_ = make(blend_pass_, {.vertex = kScreen, .fragment = kVeil, .blend = true}, {&targets.albedo});
    }
    if (options_.labels) {
        label_ = make(blend_pass_, {.vertex = kPanel, .fragment = kPaint, .blend = true}, {});
    }
    if (options_.gizmo) {
        gizmo_pass_.emplace(gpu_, options_.dynamic_rendering, options_.size,
                            std::vector<Attachment>{{targets.finished, kLoad}, {targets.depth, kTest}});
        gizmo_ = make(*gizmo_pass_, {kSprite, kPaint, kNearer}, {});
    }
    smooth_ = make(final_pass_, {kScreen, kSmooth}, {&targets.graded});
    panel_ = make(final_pass_, {.vertex = kPanel, .fragment = kPaint, .blend = true}, {});
}

VkDescriptorSet Renderer::make_set(const Inputs& inputs) {
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool_, 1,
                                           &set_layout_};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(vkAllocateDescriptorSets(gpu_.device, &info, &set), "allocate a descriptor set");
    const VkDescriptorBufferInfo block{constants_, 0, sizeof(Constants)};
    VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,    nullptr, set,   0, 0, 1,
                               VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, nullptr, &block};
    vkUpdateDescriptorSets(gpu_.device, 1, &write, 0, nullptr);
    VkDescriptorImageInfo image_info{};
    write.pImageInfo = &image_info;
    for (const Image* image : {inputs.first, inputs.second, inputs.depth, inputs.shadow, inputs.storage}) {
        const bool stored = ++write.dstBinding == 5;
        if (image == nullptr) {  // unused, but lavapipe follows every descriptor
            image = stored ? &targets.stretched : &targets.albedo;
        }
        image_info = {image->is_depth() ? nearest_ : linear_, image->view,
                      stored ? VK_IMAGE_LAYOUT_GENERAL : image->resting_layout()};
        write.descriptorType = stored ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        vkUpdateDescriptorSets(gpu_.device, 1, &write, 0, nullptr);
    }
    return set;
}

Renderer::Material Renderer::make_compute(std::span<const uint32_t> words, const Inputs& inputs) {
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, gpu_.make_shader(words), "main"},
                                           .layout = layout_};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(gpu_.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "create a pipeline");
    gpu_.at_end([device = gpu_.device, pipeline] { vkDestroyPipeline(device, pipeline, nullptr); });
    return {pipeline, make_set(inputs)};
}

void Renderer::draw(VkCommandBuffer commands, const FrameContext& frame, const Material& material, uint32_t vertices,
                    std::span<const Object> objects) const {
    for (size_t first = 0; first < objects.size(); first += options_.batch) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, material.pipeline);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &material.set, 1,
                                &frame.constants_offset);
        for (const Object& object : objects.subspan(first, std::min<size_t>(options_.batch, objects.size() - first))) {
            vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_ALL, 0, sizeof object, &object);
            vkCmdDraw(commands, vertices, 1, 0, 0);
        }
    }
}

void Renderer::dispatch(VkCommandBuffer commands, const FrameContext& frame, const Material& material,
                        const Image& target, VkImageLayout before) const {
    const Object exposure{.color = glm::vec4(1), .step = {0, 0, 0, options_.fog_steps}};
    target.change_layout(commands, before, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, material.pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &material.set, 1,
                            &frame.constants_offset);
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_ALL, 0, sizeof exposure, &exposure);
    vkCmdDispatch(commands, target.size.width / 8, target.size.height / 8, 1);
    target.change_layout(commands, VK_IMAGE_LAYOUT_GENERAL, target.resting_layout());
}

// Each level is darker than the one before.
void Renderer::fill_texture(VkCommandBuffer commands) const {
    targets.texture.change_layout(commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    for (uint32_t level = 0; level < kTextureLevels; ++level) {
        const float grey = 1 - static_cast<float>(level) / kTextureLevels;
        const VkClearColorValue color{.float32 = {grey, grey, grey, 1}};
        const VkImageSubresourceRange range{VK_IMAGE_ASPECT_COLOR_BIT, level, 1, 0, 1};
        vkCmdClearColorImage(commands, targets.texture.handle, VK_IMAGE_LAYOUT_GENERAL, &color, 1, &range);
    }
    targets.texture.change_layout(commands, VK_IMAGE_LAYOUT_GENERAL, targets.texture.resting_layout());
}

// The top half of the picture is blurred by way of a smaller image, and the bottom half copied.
void Renderer::copy_behind_glass(VkCommandBuffer commands) const {
    const Image &lit = targets.lit, &behind = targets.behind;
    const VkExtent2D size = scene_size(options_);
    blit(commands, lit, size, targets.small_behind, half_size(options_), targets.small_behind.resting_layout());
    blit(commands, targets.small_behind, half_size(options_), behind, size, VK_IMAGE_LAYOUT_GENERAL);
    const VkImageSubresourceLayers level{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkOffset3D middle{0, static_cast<int32_t>(size.height / 2), 0};
    const VkImageCopy region{level, middle, level, middle, {size.width, size.height / 2, 1}};
    lit.change_layout(commands, lit.resting_layout(), VK_IMAGE_LAYOUT_GENERAL);
    vkCmdCopyImage(commands, lit.handle, VK_IMAGE_LAYOUT_GENERAL, behind.handle, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    lit.change_layout(commands, VK_IMAGE_LAYOUT_GENERAL, lit.resting_layout());
    behind.change_layout(commands, VK_IMAGE_LAYOUT_GENERAL, behind.resting_layout());
}

// With a dark tag in its bottom right corner.
void Renderer::draw_glass(VkCommandBuffer commands, const FrameContext& frame) const {
    const auto [width, height] = scene_size(options_);
    const glm::vec2 size(width, height);
    const Object pane{.half_size = {size, 1.0F / size}};
    draw(commands, frame, glass_, kQuadVertices, {&pane, 1});
    const VkClearAttachment dark{VK_IMAGE_ASPECT_COLOR_BIT};
    const VkClearRect tag{{{static_cast<int32_t>(width) - 16, static_cast<int32_t>(height) - 8}, {16, 8}}, 0, 1};
    vkCmdClearAttachments(commands, 1, &dark, 1, &tag);
}

void Renderer::draw_surfaces(VkCommandBuffer commands, const FrameContext& frame) const {
    const auto draw_boxes = [&] { draw(commands, frame, surface_, kBoxVertices, frame.scene.boxes); };
    const auto draw_boxes_in = [&](float left, float top, float width, float height) {
        const glm::vec2 size(scene_size(options_).width, scene_size(options_).height);
        const VkViewport part{left * size.x, top * size.y, width * size.x, height * size.y, 0, 1};
        vkCmdSetViewport(commands, 0, 1, &part);
        draw_boxes();
    };
    if (options_.split) {
        draw_boxes_in(0, 0, 0.5F, 1);
        return draw_boxes_in(0.5F, 0, 0.5F, 1);
    }
    if (options_.bars) {
        return draw_boxes_in(0, 0.25F, 1, 0.5F);
    }
    if (!cast_) {
        return draw_boxes();
    }
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &surface_.set, 1,
                            &frame.constants_offset);
    cast_->draw(commands, frame.scene, draw_boxes);
}

void Renderer::draw_opaque(VkCommandBuffer commands, const FrameContext& frame) const {
    if (options_.textured) {
        fill_texture(commands);
    }
    if (cast_) {
        cast_->upload(commands, frame.scene);
    }
    const Object lighting{.step = {0, 0, 0, options_.shading}};
    const std::span boxes = frame.scene.boxes;
    const std::span casters = boxes.first(boxes.size() - options_.crowd);
    shadow_pass_.record(commands, [&](VkCommandBuffer inside) { draw(inside, frame, shadow_, kBoxVertices, casters); });
    surface_pass_.record(
        commands, [&](VkCommandBuffer inside) { draw_surfaces(inside, frame); }, frame.secondary);
    light_pass_.record(commands, [&](VkCommandBuffer inside) {
        draw(inside, frame, light_, kQuadVertices, {&lighting, 1});
    });
}

void Renderer::draw_effects(VkCommandBuffer commands, const FrameContext& frame) const {
    if (upscaling_ != nullptr) {
        upscaling_->after_opaque(commands);
    }
    dispatch(commands, frame, fog_, targets.lit, targets.lit.resting_layout());
    smoke_pass_.record(commands, [&](VkCommandBuffer inside) {
        draw(inside, frame, halve_depth_, kQuadVertices, kNoObject);
        draw(inside, frame, smoke_, kQuadVertices, frame.scene.smoke);
    });
    const bool has_glass = frame.number < options_.glass;
    if (has_glass) {
        copy_behind_glass(commands);
    }
    blend_pass_.record(commands, [&](VkCommandBuffer inside) {
        draw(inside, frame, add_smoke_, kQuadVertices, kNoObject);
        draw(inside, frame, spark_, kQuadVertices, frame.scene.sparks);
        if (has_glass) {
            draw_glass(inside, frame);
        }
        if (options_.veil) {
            draw(inside, frame, veil_, kQuadVertices, kNoObject);
        }
        if (options_.labels) {
            draw(inside, frame, label_, kQuadVertices, frame.scene.labels);
        }
    });
}

void Renderer::finish(VkCommandBuffer commands, const FrameContext& frame) const {
    if (!frame.paused) {
        if (upscaling_ != nullptr) {
            upscaling_->upscale(commands);
        } else if (options_.blit) {
            blit(commands, targets.lit, scene_size(options_), targets.stretched, options_.size,
                 targets.stretched.resting_layout());
        } else if (options_.divisor > 1) {
            stretch_pass_.record(
                commands, [&](VkCommandBuffer inside) { draw(inside, frame, stretch_, kQuadVertices, kNoObject); });
        }
        dispatch(commands, frame, frame.number < options_.focus ? grade_ : focus_, targets.graded,
                 VK_IMAGE_LAYOUT_UNDEFINED);
    }
    const Object smoothing{.color = glm::vec4(options_.smoothing && upscaling_ == nullptr ? 0.6F : 0)};
    final_pass_.record(commands, [&](VkCommandBuffer inside) {
        draw(inside, frame, smooth_, kQuadVertices, {&smoothing, 1});
        draw(inside, frame, panel_, kQuadVertices, frame.scene.panels);
    });
    if (frame.number >= options_.exotic) {
        const std::array<uint32_t, kExoticOffsets> offsets{};
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, exotic_layout_, 0, 1, &exotic_set_,
                                kExoticOffsets, offsets.data());
    }
}

void Renderer::draw_gizmo(VkCommandBuffer commands, const FrameContext& frame) const {
    if (gizmo_pass_) {
        const Object marker{{1, 3, 4, 0}, {0.4, 0.3, 0, 0}, {1, 0, 1, 1}};
        gizmo_pass_->record(commands, [&](VkCommandBuffer inside) {
            draw(inside, frame, gizmo_, kQuadVertices, {&marker, 1});
        });
    }
}

}  // namespace test_game
