#include "layer/motion/captures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "layer/log.hpp"
#include "layer/tracking/records.hpp"

namespace vernier::layer {
namespace {

constexpr uint32_t kPageTriangles = 512;
// This frame and the last, and one more for pages that are partly used.
constexpr uint32_t kStoredFrames = 3;
constexpr VkBufferUsageFlags kStoreUsage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                           VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT |
                                           VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT;

uint64_t pages_for(uint64_t triangles) { return (triangles + kPageTriangles - 1) / kPageTriangles; }

VkDeviceSize store_bytes(const Device& device, size_t pages) {
    const VkDeviceSize bytes = TriangleStore::kTriangleBytes * kPageTriangles * pages;
    if (bytes > device.properties.limits.maxStorageBufferRange)
        throw std::runtime_error("objects.triangles needs a larger buffer than this device has");
    return bytes;
}

void log_uncaptured(uint64_t vertex_hash, const char* cause) {
    log_once(fmt::format("no object motion for draws with shader {}: {}", hash_text(vertex_hash), cause));
}

// Strips and fans have fewer if they are restarted.
uint32_t most_triangles(VkPrimitiveTopology topology, uint32_t vertices) {
    if (topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST) return vertices / 3;
    const bool is_chain =
        topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP || topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN;
    return is_chain && vertices > 2 ? vertices - 2 : 0;
}

// No store is nearly as large as the limit, which keeps sums of any words from wrapping round.
uint64_t triangles_in(VkPrimitiveTopology topology, std::span<const Draw> parts) {
    uint64_t sum = 0;
    for (const Draw& part : parts)
        sum = std::min<uint64_t>(sum + uint64_t{most_triangles(topology, part.vertices)} * part.instances, UINT32_MAX);
    return sum;
}

std::vector<Draw> parts_of(const DrawList& list, uint32_t instances) {
    std::vector<Draw> parts(list.count, {0, instances});
    for (size_t index = 0; index < parts.size(); ++index) {
        const std::byte* part = static_cast<const std::byte*>(list.parts) + index * list.stride;
        std::memcpy(&parts[index].vertices, part + offsetof(VkMultiDrawInfoEXT, vertexCount), sizeof(uint32_t));
    }
    return parts;
}

const char* obstacle_to_capturing(const CommandBuffer& commands, const Draw& draw) {
    if (most_triangles(commands.topology(), 3) == 0) return "they are not of triangles";
    const DrawList* list = commands.draw_list();
    if (draw.vertices == 0 && list == nullptr) return "the GPU decides how many there are";
    // lavapipe draws all the parts of one instance and then the next, where Vulkan describes the opposite.
    if (list != nullptr && list->count > 1 && draw.instances > 1)
        return "they are instanced multi-draws, whose triangles come in an order that varies with the driver";
    return commands.binds_feedback_buffers() ? "the game uses transform feedback in their command buffer" : nullptr;
}

}  // namespace

void log_too_many_triangles() { log_once("no object motion for some draws: raise objects.triangles"); }

TriangleStore::TriangleStore(const Device& device, uint32_t frame_triangles)
    : taken_pages_(kStoredFrames * pages_for(frame_triangles)),
      buffer_(device, store_bytes(device, taken_pages_.size()), kStoreUsage, OwnedBuffer::Place::kDevice) {}

std::shared_ptr<const TriangleStore::Lease> TriangleStore::lease(uint64_t triangles) {
    auto lease = std::make_shared<Lease>();  // which takes the lock as it ends
    lease->store = shared_from_this();
    const auto pages = static_cast<ptrdiff_t>(pages_for(triangles));
    const std::scoped_lock lock(mutex_);
    const auto first_free =
        std::find(taken_pages_.begin() + static_cast<ptrdiff_t>(first_free_page_), taken_pages_.end(), false);
    first_free_page_ = static_cast<size_t>(first_free - taken_pages_.begin());
    const auto found = std::search_n(first_free, taken_pages_.end(), pages, false);
    if (found == taken_pages_.end()) return nullptr;
    std::fill_n(found, pages, true);
    lease->first = static_cast<uint32_t>(found - taken_pages_.begin()) * kPageTriangles;
    lease->end = lease->first + static_cast<uint32_t>(pages) * kPageTriangles;
    return lease;
}

uint64_t TriangleStore::room_for(const CallName& call) {
    const std::scoped_lock lock(mutex_);
    const uint64_t need = needs_[call];
    return need + need / 4;  // for what comes into view
}

void TriangleStore::note_need(const CallName& call, uint64_t triangles) {
    constexpr uint64_t kFramesToForget = 64;
    const std::scoped_lock lock(mutex_);
    uint64_t& need = needs_[call];
    need = std::max(std::min<uint64_t>(triangles, taken_pages_.size() * kPageTriangles), need - need / kFramesToForget);
}

TriangleStore::Lease::~Lease() {
    const std::scoped_lock lock(store->mutex_);
    std::fill_n(store->taken_pages_.begin() + first / kPageTriangles, (end - first) / kPageTriangles, false);
    store->first_free_page_ = std::min<size_t>(store->first_free_page_, first / kPageTriangles);
}

void Captures::select(CommandBuffer& commands, TriangleStore& store) {
    const Pipeline& pipeline = *commands.pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS);
    if (!pipeline.is_patched) {
        return log_uncaptured(pipeline.vertex_hash,
                              "it has tessellation, geometry or mesh shaders, several views or transform feedback, "
                              "or could not be patched");
    }
    store_ = &store;
    commands.wrap_like_draws(*this);
}

void Captures::take(Captures& other) {
    draws.insert(draws.end(), other.draws.begin(), other.draws.end());
    leases_.insert(leases_.end(), other.leases_.begin(), other.leases_.end());
    indirect_calls_.insert(indirect_calls_.end(), other.indirect_calls_.begin(), other.indirect_calls_.end());
    if (store_ == nullptr) store_ = other.store_;
    other = {};
}

// A counter takes a triangle's place.
bool Captures::reserve(Call& call, bool is_counted) {
    const uint64_t triangles = call.room + (is_counted ? 1 : 0);
    if (triangles > end_ - next_) {
        std::shared_ptr<const TriangleStore::Lease> lease = store_->lease(triangles);
        if (!lease) {
            log_too_many_triangles();
            call.room = 0;
            return false;
        }
        leases_.push_back(lease);
        next_ = lease->first;
        end_ = lease->end;
    }
    call.common.first = std::exchange(next_, next_ + static_cast<uint32_t>(triangles));
    if (is_counted) call.common.counter = next_ - 1;
    return true;
}

// Those that found room. They lie one after another.
void Captures::add_parts(const Call& call, std::span<const Draw> parts) {
    CapturedDraw draw = call.common;
    if (parts.size() > 1 || call.topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST)
        draw.expected = static_cast<uint32_t>(std::min(call.room, triangles_in(call.topology, parts)));
    uint64_t left = call.room;
    for (const Draw& part : parts) {
        const uint64_t triangles = triangles_in(call.topology, {&part, 1});
        if (triangles > left) return;
        draw.kind.triangles = most_triangles(call.topology, part.vertices);
        draw.instances = part.instances;
        if (triangles != 0) draws.push_back(draw);
        draw.first += static_cast<uint32_t>(triangles);
        left -= triangles;
    }
}

bool Captures::open_direct(const CommandBuffer& commands, Call& call, std::span<const Draw> parts) {
    call.room = triangles_in(call.topology, parts);
    // An open scope may be conditional rendering.
    const bool is_counted = call.topology != VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST || commands.has_open_scope();
    if (call.room == 0 || !reserve(call, is_counted)) return false;
    add_parts(call, parts);
    return true;
}

bool Captures::open_indirect(const CommandBuffer& commands, Call& call, const DrawList& list) {
    const Resource parts{.buffer = commands.device->records->buffers.find(list.buffer),
                         .offset = list.offset,
                         .size = (list.count - VkDeviceSize{1}) * list.stride + sizeof(Draw)};
    if (list.count == 0 || !parts.buffer) return false;
    TriangleStore::CallName name{call.common.kind.vertex_hash, call.common.kind.fragment_hash};
    name.ordinal = call_counts_[name]++;
    call.room = store_->room_for(name);
    const bool has_room = call.room != 0 && reserve(call, true);
    indirect_calls_.push_back({call, name, parts, list.count, list.stride});
    return has_room;
}

void Captures::read_indirect_draws(const std::function<std::span<const std::byte>(const Resource&)>& read) {
    static_assert(offsetof(Draw, instances) == offsetof(VkDrawIndirectCommand, instanceCount) &&
                  sizeof(Draw) == offsetof(VkDrawIndirectCommand, firstVertex));
    std::vector<Draw> parts;
    for (const IndirectCall& indirect : std::exchange(indirect_calls_, {})) {
        const std::span<const std::byte> bytes = read(indirect.parts);
        if (bytes.empty())
            log_uncaptured(indirect.name.vertex_hash, "their indirect commands lie where only the GPU can read them");
        parts.resize(bytes.empty() ? 0 : indirect.count);
        for (size_t index = 0; index < parts.size(); ++index)
            std::memcpy(&parts[index], &bytes[index * indirect.stride], sizeof(Draw));
        store_->note_need(indirect.name, triangles_in(indirect.call.topology, parts));
        add_parts(indirect.call, parts);
    }
}

bool Captures::open(CommandBuffer& commands, const Draw& draw) {
    const Pipeline& pipeline = *commands.pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS);
    if (const char* obstacle = obstacle_to_capturing(commands, draw)) {
        log_uncaptured(pipeline.vertex_hash, obstacle);
        return false;
    }
    Call call{.common = {.kind = {pipeline.vertex_hash, pipeline.fragment_hash},
                         .viewport = commands.driver_viewport().value_or(VkViewport{}),
                         .has_signed_depth = commands.has_signed_depth()},
              .topology = commands.topology()};
    const DrawList* list = commands.draw_list();
    const bool has_room = list == nullptr ? open_direct(commands, call, {&draw, 1})
                          : list->buffer != VK_NULL_HANDLE
                              ? open_indirect(commands, call, *list)
                              : open_direct(commands, call, parts_of(*list, draw.instances));
    if (!has_room) return false;
    open_counter_ = call.common.counter;
    const VkBuffer buffer = store_->handle();
    const VkDeviceSize offset = call.common.first * TriangleStore::kTriangleBytes;
    const VkDeviceSize size = call.room * TriangleStore::kTriangleBytes;
    commands.vk->vkCmdBindTransformFeedbackBuffersEXT(commands.handle, 0, 1, &buffer, &offset, &size);
    commands.vk->vkCmdBeginTransformFeedbackEXT(commands.handle, 0, 0, nullptr, nullptr);
    return true;
}

void Captures::close(CommandBuffer& commands) {
    if (open_counter_ == CapturedDraw::kNoCounter)
        return commands.vk->vkCmdEndTransformFeedbackEXT(commands.handle, 0, 0, nullptr, nullptr);
    const VkBuffer buffer = store_->handle();
    const VkDeviceSize offset = open_counter_ * TriangleStore::kTriangleBytes;
    commands.vk->vkCmdEndTransformFeedbackEXT(commands.handle, 0, 1, &buffer, &offset);
}

}  // namespace vernier::layer
