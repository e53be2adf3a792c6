// What the layer remembers of the game's objects. A record outlives its handle for as long as someone shares it.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "layer/tracking/functions.hpp"

namespace vernier::layer {

struct Image {
    VkImage handle = VK_NULL_HANDLE;
    uint32_t id = 0;  // in order of creation; unlike a handle, never used again
    VkImageType type = VK_IMAGE_TYPE_2D;
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkExtent3D extent{};
    uint32_t levels = 1, layers = 1;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    VkImageUsageFlags game_usage = 0;
    // Where the device allows it, what the game can draw or store to gains TRANSFER_SRC, and with a profile SAMPLED and
    // TRANSFER_DST. The game's views keep `game_usage`, so make your own to sample it.
    VkImageUsageFlags usage = 0;
    bool presentable = false, is_cube = false;
    std::atomic<bool> destroyed = false;
};

// Every aspect of the format: colour, or depth and stencil.
VkImageAspectFlags aspects_of(VkFormat format);
// "R8G8B8A8_UNORM"
std::string format_name(VkFormat format);

struct ImageView {
    VkImageView handle = VK_NULL_HANDLE;  // null for the end of a copy
    std::shared_ptr<const Image> image;   // never null
    VkFormat format = VK_FORMAT_UNDEFINED;
    uint32_t level = 0, layer = 0;  // the first of each

    [[nodiscard]] VkExtent2D size() const;
};

struct Memory {
    VkDeviceMemory handle = VK_NULL_HANDLE;  // null once freed
    VkDeviceSize size = 0;
    bool host_visible = false;
    std::mutex mutex;             // for the handle and the mapping
    std::byte* mapped = nullptr;  // the byte at `mapped_offset`
    VkDeviceSize mapped_offset = 0, mapped_size = 0;
};

struct Buffer {
    VkBuffer handle = VK_NULL_HANDLE;
    uint32_t id = 0;
    VkDeviceSize size = 0;
    VkBufferUsageFlags usage = 0;    // uniform and storage buffers gain TRANSFER_SRC
    std::shared_ptr<Memory> memory;  // null if sparse
    VkDeviceSize memory_offset = 0;
    std::atomic<bool> destroyed = false;
};

struct Slot {
    uint32_t set = 0, binding = 0;
    auto operator<=>(const Slot&) const = default;
};

struct Shader {
    uint64_t hash = 0;  // XXH3 of the SPIR-V
    std::vector<Slot> slots;
    std::vector<Slot> uv_slots;  // images that it samples by uv without asking their size
    bool has_push_constants = false;
    bool reads_constants = false;       // those, or a uniform or storage buffer
    bool reads_pixel_position = false;  // gl_FragCoord
    std::vector<uint32_t> patched;      // by Device::patch_vertex_shader, or empty
};

// Sixteen hexadecimal digits, as reports and profiles write it.
std::string hash_text(uint64_t hash);

struct DepthState {
    bool test = false, write = false;
    VkCompareOp compare = VK_COMPARE_OP_ALWAYS;
    bool operator==(const DepthState&) const = default;
};

// With the parts of the libraries that it was linked from.
struct Pipeline {
    uint64_t vertex_hash = 0, fragment_hash = 0, compute_hash = 0;  // 0 for none; a mesh shader counts as vertex
    std::vector<Slot> slots;                                        // that its shaders use, sorted
    std::vector<Slot> uv_slots;
    bool has_push_constants = false, reads_pixel_position = false;
    bool vertex_reads_constants = false;
    bool blends = false, dynamic_blending = false;  // CommandBuffer::blends has the outcome
    DepthState depth;                               // CommandBuffer::depth_state adds the dynamic parts
    bool dynamic_depth_test = false, dynamic_depth_write = false, dynamic_depth_compare = false;
    bool is_patched = false;  // its vertex shader, by Device::patch_vertex_shader
    VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    bool signed_depth = false;  // clip-space z runs from -w to w
    bool dynamic_topology = false, dynamic_signed_depth = false;
    std::optional<VkViewport> fixed_viewport;
    // Which command sets it, as the driver sees the pipeline. With a profile, a fixed one is made kDynamic.
    enum class Viewport : uint8_t { kNotSet, kDynamic, kDynamicWithCount } viewport = Viewport::kNotSet;
    std::optional<VkRect2D> fixed_scissor;
    Viewport scissor = Viewport::kNotSet;  // likewise
};

// One attachment of a pass.
struct Target {
    enum class Role : uint8_t { kColor, kDepth, kResolve, kOther };  // kOther: an input, or another subpass's

    Role role = Role::kOther;
    // Null in a secondary command buffer that was not told its framebuffer, or that continues dynamic rendering.
    std::shared_ptr<const ImageView> view;
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkImageLayout final_layout = VK_IMAGE_LAYOUT_UNDEFINED;  // once the pass has ended or is interrupted
    VkAttachmentLoadOp load = VK_ATTACHMENT_LOAD_OP_LOAD;
    bool stored = true;
    VkClearValue clear{};
};

struct RenderPass {
    struct Use {
        uint32_t attachment;
        Target::Role role;
    };
    std::vector<Target> attachments;  // without views
    std::vector<std::vector<Use>> subpasses;
    bool has_views = false;  // multiview
    // Compatible twins, or null: one stores every attachment, and the other also loads each from its final layout.
    VkRenderPass storing = VK_NULL_HANDLE, resuming = VK_NULL_HANDLE;
};

struct Framebuffer {
    std::vector<VkImageView> views;  // empty if imageless
};

// A descriptor that a pipeline can reach, with an image or a buffer.
struct Resource {
    Slot slot;
    uint32_t element = 0;
    VkDescriptorType type = VK_DESCRIPTOR_TYPE_MAX_ENUM;
    std::shared_ptr<const ImageView> view;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
    std::shared_ptr<const Buffer> buffer;
    VkDeviceSize offset = 0, size = 0;  // within the buffer, dynamic offset included
};

}  // namespace vernier::layer
