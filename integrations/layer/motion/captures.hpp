// Has the selected draws leave their triangles behind, in clip space, by transform feedback.
#pragma once

#include <map>

#include "layer/tracking/command_buffer.hpp"
#include "layer/tracking/owned.hpp"

namespace vernier::layer {

// The buffer that holds every frame's triangles. Places and sizes count triangles. Any threads may call it.
class TriangleStore : public std::enable_shared_from_this<TriangleStore> {
public:
    static constexpr VkDeviceSize kTriangleBytes = 48;

    // A part that is free again when this ends. The GPU may still read it then, as long as that work has been
    // submitted: whatever writes there next is submitted later.
    struct Lease : Pinned {
        ~Lease();

        std::shared_ptr<TriangleStore> store;
        uint32_t first = 0, end = 0;
    };

    TriangleStore(const Device& device, uint32_t frame_triangles);

    // Of at least that size, or null.
    std::shared_ptr<const Lease> lease(uint64_t triangles);
    [[nodiscard]] VkBuffer handle() const { return buffer_.handle(); }

    // An indirect draw's size is not known as it is recorded, so it gets room by what it has needed lately.
    struct CallName {
        uint64_t vertex_hash = 0, fragment_hash = 0;
        uint32_t ordinal = 0;  // among its command buffer's with those shaders
        auto operator<=>(const CallName&) const = default;
    };
    uint64_t room_for(const CallName& call);
    void note_need(const CallName& call, uint64_t triangles);

private:
    std::mutex mutex_;
    std::map<CallName, uint64_t> needs_;
    std::vector<bool> taken_pages_;
    size_t first_free_page_ = 0;  // or one before it
    OwnedBuffer buffer_;
};

struct CapturedDraw {
    static constexpr uint32_t kNoCounter = UINT32_MAX;

    // What it draws. Buffers and offsets are no part of it, as games stream vertices to a new place in every frame.
    struct Kind {
        uint64_t vertex_hash = 0, fragment_hash = 0;
        uint32_t triangles = 0;  // of an instance, at most
        auto operator<=>(const Kind&) const = default;
    } kind;
    uint32_t first = 0, instances = 0;
    uint32_t counter = kNoCounter;  // the place of its call's count of bytes, if that may write fewer triangles
    uint32_t expected = 0;          // if known: that count, in triangles, without which `first` is wrong
    VkViewport viewport{};          // with jitter
    bool has_signed_depth = false;
};

// Those of a command buffer, or of a frame.
class Captures final : public DrawWrapper {
public:
    // From before_draw: captures this draw and those like it, if their pipeline allows.
    void select(CommandBuffer& commands, TriangleStore& store);
    // At submission, adds their parts to `draws`. `read` gives no bytes if it cannot.
    void read_indirect_draws(const std::function<std::span<const std::byte>(const Resource&)>& read);
    void take(Captures& other);

    std::vector<CapturedDraw> draws;

private:
    // One command, and the room that it writes to.
    struct Call {
        CapturedDraw common;
        VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
        uint64_t room = 0;
    };
    struct IndirectCall {
        Call call;
        TriangleStore::CallName name;
        Resource parts;
        uint32_t count = 0, stride = 0;
    };

    bool open(CommandBuffer& commands, const Draw& draw) override;
    void close(CommandBuffer& commands) override;
    bool open_direct(const CommandBuffer& commands, Call& call, std::span<const Draw> parts);
    bool open_indirect(const CommandBuffer& commands, Call& call, const DrawList& list);
    bool reserve(Call& call, bool is_counted);
    void add_parts(const Call& call, std::span<const Draw> parts);

    TriangleStore* store_ = nullptr;
    std::vector<std::shared_ptr<const TriangleStore::Lease>> leases_;
    uint32_t next_ = 0, end_ = 0;  // of the lease that is being filled
    uint32_t open_counter_ = CapturedDraw::kNoCounter;
    std::vector<IndirectCall> indirect_calls_;
    std::map<TriangleStore::CallName, uint32_t> call_counts_;  // by the first name of each
};

void log_too_many_triangles();

}  // namespace vernier::layer
