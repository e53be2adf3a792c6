// The Vulkan objects that the renderer's passes are made of. Only source files include it: Vulkan-Hpp is slow.
// Between passes every image is in kRestingLayout.
#pragma once

#include <glm/mat4x4.hpp>
#include <span>
#include <vector>
#include <vulkan/vulkan.hpp>

#include "gpu/resources.hpp"
#include "render/targets.hpp"

namespace vernier::tools::render {

namespace glsl {
using glm::mat4;
using glm::vec2;
using glm::vec3;
using glm::vec4;
#include "render/shaders/constants.glsl"
}  // namespace glsl

// Colour images, then perhaps a depth image, with the render pass that draws to them.
class Framebuffer {
public:
    Framebuffer(const gpu::Device& device, const std::vector<const gpu::Image*>& images, vk::AttachmentLoadOp load);

    // Clears, if it does, to zero. Clip-space y points up.
    void begin(vk::CommandBuffer commands) const { begin(commands, size_); }
    // For the top left corner alone.
    void begin(vk::CommandBuffer commands, Size size) const;

    [[nodiscard]] vk::RenderPass pass() const { return *pass_; }

private:
    vk::UniqueRenderPass pass_;
    vk::UniqueFramebuffer framebuffer_;
    Size size_;
};

struct PipelineDesc {
    std::vector<VkFormat> formats;  // Of the framebuffer's images.
    std::span<const uint32_t> vertex_shader;
    std::span<const uint32_t> fragment_shader;
    std::vector<vk::Bool32> switches;  // The fragment shader's specialization constants, by id.
    vk::VertexInputBindingDescription vertices;
    std::vector<vk::VertexInputAttributeDescription> attributes;
    bool culls_back_faces = false;
    bool blends = false;  // As premultiplied colour, leaving depth as it is. Depth is reversed.
};

template <typename Constants>
gpu::Buffer make_constants(const gpu::Device& device, const Constants& values) {
    return {device, std::as_bytes(std::span(&values, 1)), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT};
}

struct DescriptorSet {
    vk::UniqueDescriptorPool pool;
    vk::DescriptorSet set;
};

// Every pass has the same layout: push constants, and two sets that each hold a uniform buffer and two textures.
class Layout {
public:
    explicit Layout(const gpu::Device& device);

    [[nodiscard]] vk::UniquePipeline make_pipeline(const PipelineDesc& desc) const;
    // `constants` takes binding 0, and one or two textures follow.
    [[nodiscard]] DescriptorSet make_set(const gpu::Buffer& constants,
                                         const std::vector<std::pair<vk::Sampler, const gpu::Image*>>& textures) const;

    void bind(vk::CommandBuffer commands, uint32_t index, const DescriptorSet& set) const;
    template <typename Constants>
    void push(vk::CommandBuffer commands, const Constants& constants) const {
        static_assert(sizeof(Constants) <= kPushConstantBytes);
        commands.pushConstants(*pipeline_layout_, kStages, 0, sizeof(constants), &constants);
    }

private:
    static constexpr uint32_t kPushConstantBytes = 128;
    static constexpr auto kStages = vk::ShaderStageFlagBits::eVertex | vk::ShaderStageFlagBits::eFragment;

    vk::Device device_;
    vk::UniqueDescriptorSetLayout set_layout_;
    vk::UniquePipelineLayout pipeline_layout_;
};

}  // namespace vernier::tools::render
