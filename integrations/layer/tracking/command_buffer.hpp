// The state of one of the game's command buffers while a listener follows its recording.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "layer/tracking/observer.hpp"
#include "layer/tracking/scale.hpp"

namespace vernier::layer {

class DescriptorSet;

struct CommandPool {
    uint32_t queue_family = 0;
    std::vector<CommandBuffer*> buffers;
    std::atomic<bool> replays = false;  // some recording from it was submitted twice
};

// A subpass, or a stretch of dynamic rendering.
struct Pass {
    std::vector<Target> targets;
    VkRect2D area{};  // empty if inherited
    uint32_t subpass = 0, subpass_count = 1;
    bool inherited = false;         // this is a secondary command buffer inside it
    bool runs_secondaries = false;  // its draws are in secondary command buffers

    // The first in that role, or null.
    [[nodiscard]] const Target* find(Target::Role role) const;
};

// A descriptor set as the game bound or pushed it.
struct SetBinding {
    VkPipelineLayout layout = VK_NULL_HANDLE;
    VkDescriptorSet handle = VK_NULL_HANDLE;   // null if pushed
    std::shared_ptr<const DescriptorSet> set;  // null if none is bound
    std::span<const uint32_t> dynamic_offsets;
};

// Only what the game records changes this state. Add commands through `device->vk`, or give `handle` to vnr_vk_record.
// Added work must be compute or transfer, followed by restore_bindings: binding a graphics pipeline would lose dynamic
// state that the layer does not follow.
class CommandBuffer {
public:
    VkCommandBuffer handle = VK_NULL_HANDLE;
    Device* device = nullptr;
    const DeviceFunctions* vk = nullptr;
    CommandPool* pool = nullptr;
    uint32_t queue_family = 0;
    bool secondary = false;
    VkCommandBufferUsageFlags usage = 0;
    std::atomic<uint32_t> submissions = 0;  // of this recording; more than 1 means that it is replayed
    uint32_t earlier_submissions = 0;       // of its last recording that had any

    // At a submission: whether an earlier one of this recording may still be running.
    [[nodiscard]] bool may_be_running() const {
        return submissions > 1 && (usage & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT) != 0;
    }
    [[nodiscard]] bool is_followed() const { return followed_; }  // from begin to end
    // For a listener: the layer has lost track of the recording, and has told it only the beginning.
    [[nodiscard]] bool is_lost() const { return hearing_.empty(); }
    [[nodiscard]] const Pass* pass() const { return has_pass_ ? &pass_ : nullptr; }
    [[nodiscard]] std::span<const std::string> labels() const { return labels_; }  // open ones, outermost first

    // In before_draw and before_dispatch, that command's. Never null, but empty for a pipeline that was not seen made.
    // The address changes only when the game binds another, so it can key a listener's cache within a recording.
    [[nodiscard]] const Pipeline* pipeline(VkPipelineBindPoint point) const { return points_[point].pipeline; }
    [[nodiscard]] DepthState depth_state() const;
    [[nodiscard]] bool blends() const;  // into any target, or into the first if that is dynamic state
    [[nodiscard]] std::optional<VkViewport> viewport() const;  // the game's, if it has exactly one
    [[nodiscard]] const std::optional<VkViewport>& driver_viewport() const { return driver_viewport_; }  // for wrappers
    [[nodiscard]] const DrawList* draw_list() const { return draw_list_; }  // null for other draws
    [[nodiscard]] VkPrimitiveTopology topology() const;
    [[nodiscard]] bool has_signed_depth() const;
    [[nodiscard]] bool binds_feedback_buffers() const { return binds_feedback_buffers_; }  // the game has, so far
    [[nodiscard]] bool has_open_scope() const { return open_scopes_ != 0; }  // a query or conditional rendering
    [[nodiscard]] std::span<const std::byte> push_constants() const { return {push_bytes_.data(), push_size_}; }

    // What the pipeline's shaders use and is bound, up to 32 elements of an array. Takes locks and allocates: for a
    // few draws of a frame, not for each.
    [[nodiscard]] std::vector<Resource> resources(VkPipelineBindPoint point) const;

    [[nodiscard]] SetBinding bound_set(VkPipelineBindPoint point, uint32_t set) const;
    // Changes whenever the game binds or pushes that set.
    [[nodiscard]] uint64_t binding_number(VkPipelineBindPoint point, uint32_t set) const {
        return set < kMaxSets ? points_[point].sets[set].order : 0;
    }
    // Pushes other bytes in place of push_constants().
    void push_instead(std::span<const std::byte> bytes) const;

    // As this recording last left or used the view's level and layer; UNDEFINED if it has not mentioned them.
    [[nodiscard]] VkImageLayout layout_of(const ImageView& view) const;

    // Adds pixels to the viewport's origin from the next draw on, the one in before_draw included, until it is called
    // again or the pass ends. Needs a profile. Has no effect where viewport() is empty.
    void shift_viewport(float x, float y) {
        viewport_stale_ |= x != shift_[0] || y != shift_[1];
        shift_ = {x, y};
    }

    // From before_pass or before_draw, until the render pass ends: scales viewports before they are shifted, scissors
    // and cleared rectangles, and the render area from where the pass next begins or resumes. viewport() and pass()
    // stay the game's. Without a profile, a pipeline's fixed viewport or scissor stays as it is.
    void scale_pass(Scale scale) {
        viewport_stale_ |= scale != scale_;
        scale_ = scale;
    }
    // From before_dispatch and before_transfer, for that command. An indirect dispatch keeps its groups, and only the
    // ends of a blit can differ in scale.
    void scale_dispatch(Scale scale) { work_scales_[0] = scale; }
    void scale_transfer(Scale source, Scale destination) { work_scales_ = {source, destination}; }

    // Whether binding or pushing a descriptor set, too, ends a run of like draws.
    void hear_bindings(bool heard) { bindings_heard_ = heard ? 1 : 0; }

    // From before_draw: the listener need not hear further draws of this pass for as long as the pipeline, the
    // viewport, the depth and blend state and Draw::is_quad stay as they are. It still may.
    void skip_like_draws() { ++skip_votes_; }

    // From before_draw: for this draw and those that are skipped as like it. One listener may ask.
    void wrap_like_draws(DrawWrapper& wrapper) { wrapper_ = &wrapper; }

    // Outside any pass, query and conditional rendering.
    [[nodiscard]] bool can_add_work() const { return !inside_pass_ && !suspended_ && open_scopes_ == 0; }

    // From before_draw: ends the pass, calls `add_work` with every target in its final layout, and resumes the pass,
    // with full memory barriers between. Leave the layouts as they were. Needs a profile and keeps_attachments. Returns
    // null, or else why this pass cannot be interrupted, having recorded nothing.
    const char* interrupt_pass(const std::function<void()>& add_work);
    [[nodiscard]] const char* obstacle_to_interrupting() const;

    // Binds the game's compute pipeline, compute descriptor sets and push constants again. Some drivers lose
    // the last even to work that pushes none.
    void restore_bindings();

private:
    friend struct BindingHooks;
    friend struct PassHooks;
    friend struct Recording;
    friend struct WorkHooks;

    static constexpr uint32_t kMaxSets = 32, kMaxDynamicOffsets = 32, kMaxPushBytes = 256;

    struct BoundSet {
        uint64_t order = 0;  // when it was bound; 0 for never
        VkPipelineLayout layout = VK_NULL_HANDLE;
        VkDescriptorSet handle = VK_NULL_HANDLE;  // null if pushed
        std::shared_ptr<DescriptorSet> pushed;
        uint32_t first_of_call = 0;  // `offsets` are those of the whole call, which began at this set
        std::array<uint32_t, kMaxDynamicOffsets> offsets{};
    };
    struct BindPoint {
        VkPipeline handle = VK_NULL_HANDLE;
        const Pipeline* pipeline = nullptr;
        std::array<BoundSet, kMaxSets> sets;
    };
    struct KnownPipeline {
        VkPipeline handle = VK_NULL_HANDLE;
        const Pipeline* pipeline = nullptr;
    };
    struct PushRange {
        VkPipelineLayout layout;
        VkShaderStageFlags stages;
        uint32_t offset, size;
        bool operator==(const PushRange&) const = default;
    };
    struct LayoutChange {
        VkImage image;
        VkImageSubresourceRange range;
        VkImageLayout layout;
    };
    // What interrupt_pass begins the pass again with.
    struct Resumption {
        const char* obstacle = nullptr;
        std::shared_ptr<const RenderPass> render_pass;  // null for dynamic rendering
        VkFramebuffer framebuffer = VK_NULL_HANDLE;
        std::vector<Target> targets;  // by attachment
        std::vector<VkImageView> imageless_views;
        VkRenderingInfo rendering{};
        std::vector<VkRenderingAttachmentInfo> attachments;
    };

    void note_layout(const ImageView& view, VkImageLayout layout);

    bool followed_ = false;
    bool keeps_attachments_ = false;
    std::vector<std::shared_ptr<Listener>> listeners_;  // by observer; may be null
    std::vector<Listener*> hearing_;

    Pass pass_;
    Resumption resumption_;
    bool has_pass_ = false, inside_pass_ = false, suspended_ = false;
    uint32_t open_scopes_ = 0;
    std::vector<std::string> labels_;
    std::vector<LayoutChange> layouts_;

    std::array<BindPoint, 2> points_;  // graphics and compute
    uint64_t bind_count_ = 0;
    std::vector<std::shared_ptr<const Pipeline>> pipelines_;  // keeps their addresses apart
    std::array<KnownPipeline, 64> known_pipelines_;           // by a hash of the handle
    uint64_t state_number_ = 1;  // counts changes of the pass and of what skip_like_draws names
    uint64_t skipped_kind_ = 0;  // of draws that no listener needs to hear
    uint64_t wrapped_kind_ = 0;  // likewise, but for `wrapper_`
    DrawWrapper* wrapper_ = nullptr;
    const DrawList* draw_list_ = nullptr;
    size_t skip_votes_ = 0;
    VkPrimitiveTopology dynamic_topology_ = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    bool dynamic_signed_depth_ = false, binds_feedback_buffers_ = false;
    DepthState dynamic_depth_;
    bool dynamic_blends_ = false;
    alignas(16) std::array<std::byte, kMaxPushBytes> push_bytes_{};
    uint32_t push_size_ = 0;
    std::vector<PushRange> push_ranges_;
    PushRange repeated_push_{};  // the last of those, unless it is smaller than a vec4

    std::optional<VkViewport> dynamic_viewport_, driver_viewport_;
    bool viewport_stale_ = false;
    std::array<float, 2> shift_{};
    std::optional<VkRect2D> dynamic_scissor_, driver_scissor_;
    Scale scale_;
    std::array<Scale, 2> work_scales_;
    uint64_t bindings_heard_ = 0;  // added to state_number_, which spares a branch
};

}  // namespace vernier::layer
