#include "render/renderer.hpp"

#include <algorithm>
#include <bit>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <map>

#include "gpu/commands.hpp"
#include "render/pipelines.hpp"
#include "shaders/particle_frag.h"
#include "shaders/particle_vert.h"
#include "shaders/shadow_frag.h"
#include "shaders/shadow_vert.h"
#include "shaders/sky_frag.h"
#include "shaders/sky_vert.h"
#include "shaders/surface_frag.h"
#include "shaders/surface_vert.h"
#include "vernier/vernier.hpp"

namespace vernier::tools::render {
namespace {

constexpr VkFormat kColorFormat = VK_FORMAT_R16G16B16A16_SFLOAT;
constexpr VkFormat kMotionFormat = VK_FORMAT_R16G16_SFLOAT;
constexpr VkFormat kReactiveFormat = VK_FORMAT_R16_SFLOAT;
constexpr VkFormat kDepthFormat = VK_FORMAT_D32_SFLOAT;
constexpr VkFormat kShadowFormat = VK_FORMAT_D16_UNORM;
constexpr uint32_t kShadowMapSide = 2048;
// As many as vkCmdUpdateBuffer can carry. Further ones are not drawn.
constexpr size_t kMaxParticles = 65536 / sizeof(Particle);
// A perfect mirror would make the sun's highlight infinitely bright.
constexpr float kSmallestRoughness = 0.1F;

std::vector<VkFormat> target_formats() { return {kColorFormat, kMotionFormat, kReactiveFormat, kDepthFormat}; }

gpu::Image make_depth_target(const gpu::Device& device, VkFormat format, Size size) {
    return {
        device,
        {format, size.width, size.height, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT}};
}

struct GpuTexture {
    gpu::Image image;
    vk::UniqueSampler sampler;
};

GpuTexture upload_texture(const gpu::Device& device, const Texture& texture) {
    const Size size = texture.texels.size();
    const auto levels = static_cast<uint32_t>(std::bit_width(std::max(size.width, size.height)));
    gpu::Image image(device, {VK_FORMAT_R8G8B8A8_SRGB, size.width, size.height, VK_IMAGE_USAGE_SAMPLED_BIT, levels});
    image.upload(texture.texels.bytes(), kRestingLayout);

    const auto mode = [](Wrap wrap) {
        using Mode = vk::SamplerAddressMode;
        return wrap == Wrap::kRepeat  ? Mode::eRepeat
               : wrap == Wrap::kClamp ? Mode::eClampToEdge
                                      : Mode::eMirroredRepeat;
    };
    vk::SamplerCreateInfo sampler({}, texture.magnify_nearest ? vk::Filter::eNearest : vk::Filter::eLinear,
                                  vk::Filter::eLinear, vk::SamplerMipmapMode::eLinear, mode(texture.wrap_u),
                                  mode(texture.wrap_v));
    return {std::move(image), vk::Device(device.handle()).createSamplerUnique(sampler.setMaxLod(VK_LOD_CLAMP_NONE))};
}

GpuTexture make_shadow_map(const gpu::Device& device) {
    // The border is at depth 0, infinitely far from the sun, so whatever lies outside the map is lit.
    const auto border = vk::SamplerAddressMode::eClampToBorder;
    const auto sampler = vk::SamplerCreateInfo({}, vk::Filter::eLinear, vk::Filter::eLinear, {}, border, border)
                             .setCompareEnable(VK_TRUE)
                             .setCompareOp(vk::CompareOp::eGreaterOrEqual);
    return {make_depth_target(device, kShadowFormat, {kShadowMapSide, kShadowMapSide}),
            vk::Device(device.handle()).createSamplerUnique(sampler)};
}

glm::mat4 shadow_matrix(const Sphere& shadowed, glm::vec3 to_sun) {
    const float r = shadowed.radius;
    const glm::vec3 up = std::abs(to_sun.y) < 0.99F ? glm::vec3(0, 1, 0) : glm::vec3(1, 0, 0);
    // Near and far are swapped, for reversed depth.
    return glm::orthoRH_ZO(-r, r, -r, r, r, -r) * glm::lookAt(shadowed.centre, shadowed.centre - r * to_sun, up);
}

glsl::FrameConstants frame_constants(const Scene& scene, const View& view, Size size) {
    const Camera& camera = view.now.camera;
    glm::mat4 jittered = camera.projection();
    check(vnr_jitter_projection(&jittered[0][0], {view.jitter.x, view.jitter.y}, {size.width, size.height}, VNR_Y_UP));
    return {.world_to_jittered_clip = jittered * camera.view(),
            .world_to_clip = camera.projection() * camera.view(),
            .world_to_previous_clip = view.previous.camera.projection() * view.previous.camera.view(),
            .jittered_clip_to_direction = glm::inverse(jittered * glm::mat4(glm::mat3(camera.view()))),
            .world_to_shadow = shadow_matrix(scene.shadowed, view.lighting.to_sun),
            .eye = camera.position,
            .mip_bias = view.mip_bias,
            .to_sun = view.lighting.to_sun,
            .shadow_texel_size = 2 * scene.shadowed.radius / kShadowMapSide,
            .sunlight = view.lighting.sunlight,
            .haze = scene.haze,
            .zenith = view.lighting.zenith,
            .width = static_cast<float>(size.width),
            .horizon = view.lighting.horizon,
            .height = static_cast<float>(size.height),
            .lamp_position = glm::vec4(scene.lamp.position, 1),
            .lamp_intensity = glm::vec4(scene.lamp.intensity, 0)};
}

// The new contents travel in the command buffer, so frames in flight need no copies of their own.
void update(vk::CommandBuffer commands, const gpu::Buffer& buffer, const void* contents, size_t size) {
    gpu::full_barrier(commands);
    commands.updateBuffer(buffer.handle(), 0, size, contents);
    gpu::full_barrier(commands);
}

}  // namespace

gpu::Image make_color_target(const gpu::Device& device, VkFormat format, Size size) {
    return {device,
            {format, size.width, size.height, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT}};
}

void clear_to_black(VkCommandBuffer commands, const gpu::Image& image) {
    image.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vk::CommandBuffer(commands).clearColorImage(image.handle(), vk::ImageLayout::eTransferDstOptimal,
                                                std::array{0.0F, 0.0F, 0.0F, 1.0F},
                                                vk::ImageSubresourceRange(vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1));
    image.transition(commands, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, kRestingLayout);
}

Targets::Targets(const gpu::Device& device, Size pixels)
    : size(pixels),
      color(make_color_target(device, kColorFormat, size)),
      motion(make_color_target(device, kMotionFormat, size)),
      reactive(make_color_target(device, kReactiveFormat, size)),
      depth(make_depth_target(device, kDepthFormat, size)),
      framebuffer(std::make_unique<Framebuffer>(
          device, std::vector<const gpu::Image*>{&color, &motion, &reactive, &depth}, vk::AttachmentLoadOp::eClear)) {}

Targets::~Targets() = default;

class Renderer::Passes {
public:
    Passes(const gpu::Device& device, const Scene& scene)
        : scene_(scene),
          layout_(device),
          white_(upload_texture(device, {Texels({1, 1}, UINT8_MAX)})),
          shadow_map_(make_shadow_map(device)),
          shadow_framebuffer_(device, {&shadow_map_.image}, vk::AttachmentLoadOp::eClear),
          frame_constants_(device, sizeof(glsl::FrameConstants),
                           VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT),
          frame_set_(layout_.make_set(frame_constants_, {{*shadow_map_.sampler, &shadow_map_.image}})),
          particles_(device, kMaxParticles * sizeof(Particle),
                     VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT),
          sky_pipeline_(
              layout_.make_pipeline({target_formats(), shaders::kSkyVert.module(), shaders::kSkyFrag.module()})),
          particle_pipeline_(layout_.make_pipeline(
              {.formats = target_formats(),
               .vertex_shader = shaders::kParticleVert.module(),
               .fragment_shader = shaders::kParticleFrag.module(),
               .vertices = {0, sizeof(Particle), vk::VertexInputRate::eInstance},
               .attributes = {{0, 0, vk::Format::eR32G32B32A32Sfloat, offsetof(Particle, position)},
                              {1, 0, vk::Format::eR32G32B32A32Sfloat, offsetof(Particle, radiance)}},
               .blends = true})) {
        for (const Texture& texture : scene.textures) {
            textures_.push_back(upload_texture(device, texture));
        }
        for (const Material& material : scene.materials) {
            materials_.push_back(upload_material(device, material));
        }
        for (const Object& object : scene.objects) {
            if (!object.mesh.indices.empty()) {
                objects_.push_back(
                    {&object,
                     {device, std::as_bytes(std::span(object.mesh.vertices)), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT},
                     {device, std::as_bytes(std::span(object.mesh.indices)), VK_BUFFER_USAGE_INDEX_BUFFER_BIT}});
            }
        }
    }

    void cast_shadows(vk::CommandBuffer commands, const View& view) const {
        set_frame(commands, view, {kShadowMapSide, kShadowMapSide});
        shadow_framebuffer_.begin(commands);
        draw_objects(commands, view, &GpuMaterial::shadow_pipeline);
        commands.endRenderPass();
    }

    void place_particles(vk::CommandBuffer commands, const Moment& moment) {
        std::vector<Particle> particles = scene_.particles ? scene_.particles(moment.time) : std::vector<Particle>();
        particles.resize(std::min(particles.size(), kMaxParticles));
        std::ranges::stable_sort(particles, std::greater{}, [&](const Particle& particle) {
            return glm::distance(particle.position, moment.camera.position);
        });
        particle_count_ = static_cast<uint32_t>(particles.size());
        if (!particles.empty()) {
            update(commands, particles_, particles.data(), particles.size() * sizeof(Particle));
        }
    }

    void draw(vk::CommandBuffer commands, const View& view, const Targets& targets, Size size) const {
        set_frame(commands, view, size);
        targets.framebuffer->begin(commands, size);
        draw_objects(commands, view, &GpuMaterial::surface_pipeline);
        commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *sky_pipeline_);
        commands.draw(3, 1, 0, 0);
        commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *particle_pipeline_);
        commands.bindVertexBuffers(0, vk::Buffer(particles_.handle()), vk::DeviceSize{0});
        commands.draw(6, particle_count_, 0, 0);
        commands.endRenderPass();
    }

private:
    struct GpuMaterial {
        gpu::Buffer constants;
        DescriptorSet set;
        vk::Pipeline surface_pipeline;
        vk::Pipeline shadow_pipeline;
    };

    struct GpuObject {
        const Object* source;
        gpu::Buffer vertices;
        gpu::Buffer indices;
    };

    // Materials that need the same pipeline share it.
    vk::Pipeline mesh_pipeline(const PipelineDesc& desc) {
        vk::UniquePipeline& pipeline =
            mesh_pipelines_[{desc.fragment_shader.data(), desc.switches, desc.culls_back_faces}];
        if (!pipeline) {
            pipeline = layout_.make_pipeline(desc);
        }
        return *pipeline;
    }

    GpuMaterial upload_material(const gpu::Device& device, const Material& material) {
        const glsl::MaterialConstants values{material.base_color, material.emissive, material.alpha_cutoff,
                                             std::max(material.roughness, kSmallestRoughness), material.metallic};
        gpu::Buffer constants = make_constants(device, values);
        const GpuTexture& base = material.base_color_texture ? textures_.at(*material.base_color_texture) : white_;
        const GpuTexture& emissive = material.emissive_texture ? textures_.at(*material.emissive_texture) : white_;
        DescriptorSet set =
            layout_.make_set(constants, {{*base.sampler, &base.image}, {*emissive.sampler, &emissive.image}});

        const bool masked = material.alpha_cutoff > 0;
        const vk::VertexInputBindingDescription vertices(0, sizeof(Vertex));
        const vk::VertexInputAttributeDescription position(0, 0, vk::Format::eR32G32B32Sfloat,
                                                           offsetof(Vertex, position));
        const vk::VertexInputAttributeDescription normal(1, 0, vk::Format::eR32G32B32Sfloat, offsetof(Vertex, normal));
        const vk::VertexInputAttributeDescription uv(2, 0, vk::Format::eR32G32Sfloat, offsetof(Vertex, uv));
        const vk::VertexInputAttributeDescription color(3, 0, vk::Format::eR32G32B32A32Sfloat, offsetof(Vertex, color));
        const vk::Pipeline surface =
            mesh_pipeline({.formats = target_formats(),
                           .vertex_shader = shaders::kSurfaceVert.module(),
                           .fragment_shader = shaders::kSurfaceFrag.module(),
                           .switches = {masked, &base != &white_, &emissive != &white_, material.unlit},
                           .vertices = vertices,
                           .attributes = {position, normal, uv, color},
                           .culls_back_faces = !material.double_sided});
        const vk::Pipeline shadow = mesh_pipeline({.formats = {kShadowFormat},
                                                   .vertex_shader = shaders::kShadowVert.module(),
                                                   .fragment_shader = shaders::kShadowFrag.module(),
                                                   .switches = {masked, masked},
                                                   .vertices = vertices,
                                                   .attributes = {position, uv, color}});
        return {std::move(constants), std::move(set), surface, shadow};
    }

    void set_frame(vk::CommandBuffer commands, const View& view, Size size) const {
        const glsl::FrameConstants constants = frame_constants(scene_, view, size);
        update(commands, frame_constants_, &constants, sizeof(constants));
        layout_.bind(commands, 0, frame_set_);
    }

    void draw_objects(vk::CommandBuffer commands, const View& view, vk::Pipeline GpuMaterial::*pipeline) const {
        for (const auto& [object, vertices, indices] : objects_) {
            const GpuMaterial& material = materials_.at(object->material);
            const Motion& motion = object->motion;
            commands.bindPipeline(vk::PipelineBindPoint::eGraphics, material.*pipeline);
            layout_.bind(commands, 1, material.set);
            layout_.push(commands, motion ? glsl::ObjectConstants{motion(view.now.time), motion(view.previous.time)}
                                          : glsl::ObjectConstants{glm::mat4(1), glm::mat4(1)});
            commands.bindVertexBuffers(0, vk::Buffer(vertices.handle()), vk::DeviceSize{0});
            commands.bindIndexBuffer(indices.handle(), 0, vk::IndexType::eUint32);
            commands.drawIndexed(static_cast<uint32_t>(object->mesh.indices.size()), 1, 0, 0, 0);
        }
    }

    const Scene& scene_;
    Layout layout_;
    GpuTexture white_;
    GpuTexture shadow_map_;
    Framebuffer shadow_framebuffer_;
    gpu::Buffer frame_constants_;
    DescriptorSet frame_set_;
    gpu::Buffer particles_;
    uint32_t particle_count_ = 0;
    vk::UniquePipeline sky_pipeline_;
    vk::UniquePipeline particle_pipeline_;
    std::map<std::tuple<const uint32_t*, std::vector<vk::Bool32>, bool>, vk::UniquePipeline> mesh_pipelines_;
    std::vector<GpuTexture> textures_;
    std::vector<GpuMaterial> materials_;
    std::vector<GpuObject> objects_;
};

Renderer::Renderer(const gpu::Device& device, const Scene& scene) : passes_(std::make_unique<Passes>(device, scene)) {}
Renderer::~Renderer() = default;

void Renderer::prepare(VkCommandBuffer commands, const View& view) {
    passes_->cast_shadows(commands, view);
    passes_->place_particles(commands, view.now);
}

void Renderer::draw(VkCommandBuffer commands, const View& view, const Targets& targets, Size size) const {
    passes_->draw(commands, view, targets, size);
}

}  // namespace vernier::tools::render
