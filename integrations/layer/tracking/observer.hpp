// How the analyzer and profiles see the game's commands, and add to them. An exception from any of these functions is
// logged, and the game's command goes on unchanged.
#pragma once

#include <memory>
#include <span>

#include "layer/tracking/objects.hpp"
#include "vernier/vulkan.h"

namespace vernier::layer {

class CommandBuffer;
class Device;
struct Queue;

struct Draw {
    uint32_t vertices = 0;  // or indices; 0 if the GPU decides
    uint32_t instances = 1;

    // As a full-screen pass or a sprite is.
    [[nodiscard]] bool is_quad() const { return vertices - 1 < 6 && instances == 1; }
};

// The parts of an indirect draw, or of one of VK_EXT_multi_draw's.
struct DrawList {
    uint32_t count = 0, stride = 0;
    VkBuffer buffer = VK_NULL_HANDLE;  // of an indirect one
    VkDeviceSize offset = 0;
    const void* parts = nullptr;  // of the other, each with its count of vertices in its second word
};

struct Dispatch {
    uint32_t x = 0, y = 0, z = 0;  // groups; 0 if the GPU decides
};

// A copy, blit or resolve between images, by its first region.
struct Transfer {
    const char* kind;  // "copy", "blit" or "resolve"
    ImageView source, destination;
    VkImageLayout source_layout, destination_layout;
    VkRect2D source_area, destination_area;
    bool mirrors = false;
};

// One region of vkCmdCopyBuffer, or vkCmdUpdateBuffer, into a uniform, storage or indirect buffer.
struct Upload {
    std::shared_ptr<const Buffer> destination;
    VkDeviceSize offset = 0, size = 0;
    std::shared_ptr<const Buffer> source;  // null for an update
    VkDeviceSize source_offset = 0;
    std::span<const std::byte> bytes;  // of an update, during the call
};

// Puts commands right before and after a draw, when the driver has all its state.
class DrawWrapper {
public:
    virtual bool open(CommandBuffer& commands, const Draw& draw) = 0;  // false for no `close`
    virtual void close(CommandBuffer& commands) = 0;

protected:
    ~DrawWrapper() = default;
};

// Follows one recording of one command buffer, on whichever thread records it. It is released when the command buffer
// is reset, begun again or freed. The GPU has finished with the recording by then, so a listener can own whatever its
// added commands use.
class Listener {
public:
    virtual ~Listener() = default;

    // Whether passes should store the attachments that the game discards. Asked once.
    [[nodiscard]] virtual bool keeps_attachments() const { return false; }

    // Whether it needs before_submit even after the layer has lost track of the recording, for what it has added.
    [[nodiscard]] virtual bool submits_when_lost() const { return false; }

    // Each subpass is a pass. CommandBuffer::pass is valid in both calls. They come before the game's command to begin
    // and after its command to end, so CommandBuffer::can_add_work holds except between subpasses. A secondary command
    // buffer that continues a pass gets the first call alone.
    virtual void before_pass(CommandBuffer& /*commands*/) {}
    virtual void after_pass(CommandBuffer& /*commands*/) {}

    // False drops the game's command.
    virtual bool before_draw(CommandBuffer& /*commands*/, const Draw& /*draw*/) { return true; }
    virtual bool before_dispatch(CommandBuffer& /*commands*/, const Dispatch& /*dispatch*/) { return true; }
    virtual bool before_transfer(CommandBuffer& /*commands*/, const Transfer& /*transfer*/) { return true; }
    virtual void before_upload(CommandBuffer& /*commands*/, const Upload& /*upload*/) {}
    virtual void before_rays(CommandBuffer& /*commands*/) {}  // whose descriptors are not followed
    // At a barrier.
    virtual void before_layout_change(CommandBuffer& /*commands*/, VkImage /*image*/, VkImageLayout /*from*/,
                                      VkImageLayout /*to*/) {}
    virtual void after_dispatch(CommandBuffer& /*commands*/) {}
    virtual void after_transfer(CommandBuffer& /*commands*/, const Transfer& /*transfer*/) {}

    // Before vkCmdExecuteCommands, for each command buffer: the same observer's listener on it, or null.
    virtual void before_secondary(CommandBuffer& /*commands*/, const std::shared_ptr<Listener>& /*secondary*/) {}
    virtual void before_end(CommandBuffer& /*commands*/) {}

    // Of a primary command buffer, in submission order, before the driver has it: the game's mapped constants are now
    // final. CommandBuffer::submissions counts this one. May return a command buffer of its own, to run right after.
    virtual VkCommandBuffer before_submit(CommandBuffer& /*commands*/, Queue& /*queue*/) { return VK_NULL_HANDLE; }
    // Asked right after that: a command buffer of its own, to run just before the game's.
    virtual VkCommandBuffer prelude() { return VK_NULL_HANDLE; }
};

// What frame generation can use of a presented frame besides its picture. Its images are read on the presenting queue
// before the game's next submission there, and are left in the layouts that they came in.
struct GenerationInputs {
    // A change of these starts the presenter anew.
    struct Kind {
        vnr_conventions conventions{};
        vnr_motion motion = VNR_MOTION_CAMERA;
        vnr_size max_render_size{};
        bool has_color_without_ui = false;
    } kind;
    vnr_frame frame{};  // as for interpolation
    vnr_vk_image depth{}, motion{};
    vnr_vk_image color_without_ui{};    // of the size of the game's swapchain, with TRANSFER_SRC usage
    std::shared_ptr<const void> owner;  // of the images, kept until the GPU has read them
};

// One for each device and purpose. Several threads may call it at once. It is destroyed after all its listeners, while
// the device still exists.
class Observer {
public:
    virtual ~Observer() = default;

    // At vkBeginCommandBuffer. Null leaves the recording alone; one that nobody follows costs a jump per command.
    virtual std::shared_ptr<Listener> listen(CommandBuffer& commands) = 0;

    // In place of Listener::before_submit, for a recording that this observer left alone or that was lost.
    virtual void before_unheard_submit(CommandBuffer& /*commands*/) {}
    // These hold the queue's lock, so they may submit to it.
    virtual void after_submit(Queue& /*queue*/) {}
    virtual void before_present(Queue& /*queue*/) {}  // Device::presents does not count this one yet

    // After before_present, if frames are generated: for the frame that is being presented.
    virtual std::optional<GenerationInputs> generation_inputs() { return std::nullopt; }
};

}  // namespace vernier::layer
