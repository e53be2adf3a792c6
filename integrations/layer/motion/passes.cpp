#include "layer/motion/passes.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "motion_passes.inc"

namespace vernier::layer {
namespace {

// As in passes.comp and records.glsl.
enum MotionPass : uint8_t { kDescribe, kMatch, kClaimSmall, kClaimLarge, kResolve, kMotionPassCount };
constexpr uint32_t kGroupThreads = 64, kBlockSide = 8;
constexpr VkDeviceSize kObjectBytes = 192, kMostTiles = 1 << 19;
constexpr VkDeviceSize kBytesBeforeOwners = 16 + kObjectBytes * 2 * kMostObjects + kMostTiles * 8;
constexpr std::array kBindingTypes{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,        VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                   VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,        VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                   VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,         VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                                   VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,         VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                   VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER};

constexpr uint32_t kTileGroups = 2048;  // enough to fill a large GPU

struct FrameRecord {
    glm::mat4 to_last_clip;
    VkRect2D scene;
    float snap, depth_step;
    uint32_t draw_count, object_count, current_object_count, triangle_count;
    VkBool32 shows_matches;
    // Not for the shaders. The upscale may be recorded before the scene, so the groups too are known only now.
    std::array<VkDispatchIndirectCommand, kMotionPassCount> groups;
};
constexpr VkDeviceSize kDrawsOffset = 256;  // which fits any device's alignment
static_assert(sizeof(FrameRecord) <= kDrawsOffset);

float depth_step_of(VkFormat format) {
    if (format == VK_FORMAT_D32_SFLOAT || format == VK_FORMAT_D32_SFLOAT_S8_UINT) return 0;
    return format == VK_FORMAT_D16_UNORM || format == VK_FORMAT_D16_UNORM_S8_UINT ? 0x1p-16F : 0x1p-24F;
}

}  // namespace

struct MotionPasses::Bindings {
    explicit Bindings(const MotionPasses& passes)
        : table(passes.device_, kDrawsOffset + sizeof(DrawRecord) * 2 * kMostObjects,
                VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                    VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT),
          set(passes.layout_) {}

    OwnedBuffer table;
    ComputeSet set;
};

// The images that last only for a frame.
struct MotionPasses::Canvas {
    static constexpr VkImageUsageFlags kStorage = VK_IMAGE_USAGE_STORAGE_BIT;

    Canvas(const Device& device, VkExtent2D its_size, bool shows_matches)
        : size(its_size),
          claims(device, VK_FORMAT_R32_UINT, size, kStorage | VK_IMAGE_USAGE_TRANSFER_DST_BIT),
          picture(device, VK_FORMAT_R16G16B16A16_SFLOAT, shows_matches ? size : VkExtent2D{1, 1},
                  kStorage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT),
          claims_view(device, claims.handle(), VK_FORMAT_R32_UINT, kStorage),
          picture_view(device, picture.handle(), VK_FORMAT_R16G16B16A16_SFLOAT, kStorage) {}

    VkExtent2D size;
    OwnedImage claims, picture;
    OwnedView claims_view, picture_view;
};

MotionPasses::MotionPasses(const Device& device, std::shared_ptr<const TriangleStore> store, uint32_t frame_triangles,
                           bool shows_matches)
    : device_(device),
      store_(std::move(store)),
      shows_matches_(shows_matches),
      work_(device, kBytesBeforeOwners + sizeof(uint32_t) * frame_triangles, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
            OwnedBuffer::Place::kDevice),
      sampler_(device),
      layout_(device, kBindingTypes) {
    sampler_.create(device.vk.vkCreateSampler, VkSamplerCreateInfo{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO},
                    "create a sampler");
    for (uint32_t pass = 0; pass < kMotionPassCount; ++pass) {
        const VkSpecializationMapEntry entry{0, 0, sizeof pass};
        const VkSpecializationInfo choice{1, &entry, sizeof pass, &pass};
        layout_.build(*pipelines_.emplace_back(std::make_unique<OwnedPipeline>(device)), kMotionPasses, &choice);
    }
}

MotionPasses::~MotionPasses() = default;

MotionPasses::Run::Run(std::shared_ptr<MotionPasses> passes)
    : passes_(std::move(passes)), bindings_(passes_->spare_bindings_.take(*passes_)) {}

void MotionPasses::Run::bind(const MotionTargets& targets) const {
    const VkDescriptorBufferInfo buffers[] = {{bindings_->table.handle(), 0, kDrawsOffset},
                                              {bindings_->table.handle(), kDrawsOffset, VK_WHOLE_SIZE},
                                              {passes_->store_->handle(), 0, VK_WHOLE_SIZE},
                                              {passes_->work_.handle(), 0, VK_WHOLE_SIZE}};
    const VkDescriptorImageInfo images[] = {
        {VK_NULL_HANDLE, canvas_->claims_view.handle, VK_IMAGE_LAYOUT_GENERAL},
        {VK_NULL_HANDLE, targets.motion, VK_IMAGE_LAYOUT_GENERAL},
        {VK_NULL_HANDLE, canvas_->picture_view.handle, VK_IMAGE_LAYOUT_GENERAL},
        {passes_->sampler_.handle, targets.depth, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL},
        {passes_->sampler_.handle, targets.color, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}};
    bindings_->set.write(buffers, images);
}

void MotionPasses::Run::record(const CommandBuffer& commands, const MotionTargets& targets) {
    const Device& device = passes_->device_;
    {
        const std::scoped_lock lock(passes_->mutex_);
        std::shared_ptr<const Canvas>& canvas = passes_->canvas_;
        if (!canvas || canvas->size.width != targets.depth_size.width ||
            canvas->size.height != targets.depth_size.height)
            canvas = std::make_shared<Canvas>(device, targets.depth_size, passes_->shows_matches_);
        canvas_ = canvas;
    }
    scene_ = targets.scene;
    depth_step_ = depth_step_of(targets.depth_format);
    submit({});
    bind(targets);

    for (const OwnedImage* image : {&canvas_->claims, &canvas_->picture}) {
        change_layout(device, commands.handle, image->handle(), kFirstColorLevel, VK_IMAGE_LAYOUT_UNDEFINED,
                      VK_IMAGE_LAYOUT_GENERAL);
    }
    const VkClearColorValue unclaimed{.uint32 = {UINT32_MAX}};
    device.vk.vkCmdClearColorImage(commands.handle, canvas_->claims.handle(), VK_IMAGE_LAYOUT_GENERAL, &unclaimed, 1,
                                   &kFirstColorLevel);
    bindings_->set.bind(commands.handle);
    for (uint32_t pass = 0; pass < kMotionPassCount; ++pass) {
        full_barrier(device, commands.handle);
        device.vk.vkCmdBindPipeline(commands.handle, VK_PIPELINE_BIND_POINT_COMPUTE, passes_->pipelines_[pass]->handle);
        device.vk.vkCmdDispatchIndirect(commands.handle, bindings_->table.handle(),
                                        offsetof(FrameRecord, groups) + pass * sizeof(VkDispatchIndirectCommand));
    }
    full_barrier(device, commands.handle);
}

void MotionPasses::Run::show_matches(const CommandBuffer& commands, VkImage output, VkExtent2D size) const {
    if (!passes_->shows_matches_) return;
    const VkImageSubresourceLayers level{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageBlit region{level, {{}, blit_corner(scene_.extent)}, level, {{}, blit_corner(size)}};
    full_barrier(passes_->device_, commands.handle);
    commands.vk->vkCmdBlitImage(commands.handle, canvas_->picture.handle(), VK_IMAGE_LAYOUT_GENERAL, output,
                                VK_IMAGE_LAYOUT_GENERAL, 1, &region, VK_FILTER_NEAREST);
}

void MotionPasses::Run::submit(const DrawTable& table) const {
    const auto groups_for = [](uint32_t items, uint32_t side) { return (items + side - 1) / side; };
    const int grid_bits = static_cast<int>(passes_->device_.properties.limits.subPixelPrecisionBits);
    FrameRecord frame{.to_last_clip = table.to_last_clip,
                      .scene = scene_,
                      .snap = std::ldexp(1.0F, -grid_bits),
                      .depth_step = depth_step_,
                      .draw_count = static_cast<uint32_t>(table.draws.size()),
                      .object_count = table.object_count,
                      .current_object_count = table.current_object_count,
                      .triangle_count = table.triangle_count,
                      .shows_matches = passes_->shows_matches_ ? VK_TRUE : VK_FALSE};
    if (table.triangle_count != 0) {
        frame.groups[kDescribe] = frame.groups[kMatch] = {groups_for(table.object_count, kGroupThreads), 1, 1};
        frame.groups[kClaimSmall] = {groups_for(table.triangle_count, kGroupThreads), 1, 1};
        frame.groups[kClaimLarge] = {kTileGroups, 1, 1};
    }
    if (table.triangle_count != 0 || passes_->shows_matches_) {
        frame.groups[kResolve] = {groups_for(scene_.extent.width, kBlockSide),
                                  groups_for(scene_.extent.height, kBlockSide), 1};
    }
    const std::span<std::byte> bytes = bindings_->table.bytes();
    std::memcpy(bytes.data(), &frame, sizeof frame);
    std::ranges::copy(std::as_bytes(std::span(table.draws)), bytes.begin() + kDrawsOffset);
}

}  // namespace vernier::layer
