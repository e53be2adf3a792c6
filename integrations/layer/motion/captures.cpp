#include "layer/motion/captures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "layer/log.hpp"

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

void log_uncaptured(const Pipeline& pipeline, const char* cause) {
    log_once(fmt::format("no object motion for draws with shader {}: {}", hash_text(pipeline.vertex_hash), cause));
}

// Strips and fans have fewer if they are restarted.
uint32_t most_triangles(VkPrimitiveTopology topology, uint32_t vertices) {
    if (topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST) return vertices / 3;
    const bool is_chain =
        topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP || topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN;
    return is_chain && vertices > 2 ? vertices - 2 : 0;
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

TriangleStore::Lease::~Lease() {
    const std::scoped_lock lock(store->mutex_);
    std::fill_n(store->taken_pages_.begin() + first / kPageTriangles, (end - first) / kPageTriangles, false);
    store->first_free_page_ = std::min<size_t>(store->first_free_page_, first / kPageTriangles);
}

void Captures::select(CommandBuffer& commands, TriangleStore& store) {
    const Pipeline& pipeline = *commands.pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS);
    if (!pipeline.is_patched) {
        return log_uncaptured(pipeline,
                              "it has tessellation, geometry or mesh shaders, several views or transform feedback, "
                              "or could not be patched");
    }
    store_ = &store;
    commands.wrap_like_draws(*this);
}

void Captures::take(Captures& other) {
    draws.insert(draws.end(), other.draws.begin(), other.draws.end());
    leases_.insert(leases_.end(), other.leases_.begin(), other.leases_.end());
    other = {};
}

std::optional<uint32_t> Captures::reserve(uint64_t triangles) {
    if (triangles > end_ - next_) {
        std::shared_ptr<const TriangleStore::Lease> lease = store_->lease(triangles);
        if (!lease) return {};
        leases_.push_back(lease);
        next_ = lease->first;
        end_ = lease->end;
    }
    next_ += static_cast<uint32_t>(triangles);
    return next_ - triangles;
}

bool Captures::open(CommandBuffer& commands, const Draw& draw) {
    const Pipeline& pipeline = *commands.pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS);
    const uint32_t triangles = most_triangles(commands.topology(), draw.vertices);
    if (draw.instances == 0 || !commands.driver_viewport()) return false;
    if (triangles == 0 || commands.binds_feedback_buffers()) {
        log_uncaptured(pipeline, triangles == 0 ? "they are indirect, or not of triangles"
                                                : "the game uses transform feedback in their command buffer");
        return false;
    }
    const uint64_t all = uint64_t{triangles} * draw.instances;
    // An open scope may be conditional rendering.
    const bool is_counted = commands.topology() != VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST || commands.has_open_scope();
    const std::optional<uint32_t> first = reserve(all + (is_counted ? 1 : 0));
    if (!first) {
        log_too_many_triangles();
        return false;
    }
    draws.push_back({.kind = {pipeline.vertex_hash, pipeline.fragment_hash, triangles},
                     .first = *first,
                     .instances = draw.instances,
                     .counter = is_counted ? *first + static_cast<uint32_t>(all) : CapturedDraw::kNoCounter,
                     .viewport = *commands.driver_viewport(),
                     .has_signed_depth = commands.has_signed_depth()});
    const VkBuffer buffer = store_->handle();
    const VkDeviceSize offset = *first * TriangleStore::kTriangleBytes, size = all * TriangleStore::kTriangleBytes;
    commands.vk->vkCmdBindTransformFeedbackBuffersEXT(commands.handle, 0, 1, &buffer, &offset, &size);
    commands.vk->vkCmdBeginTransformFeedbackEXT(commands.handle, 0, 0, nullptr, nullptr);
    return true;
}

void Captures::close(CommandBuffer& commands) {
    if (draws.back().counter == CapturedDraw::kNoCounter)
        return commands.vk->vkCmdEndTransformFeedbackEXT(commands.handle, 0, 0, nullptr, nullptr);
    const VkBuffer buffer = store_->handle();
    const VkDeviceSize offset = draws.back().counter * TriangleStore::kTriangleBytes;
    commands.vk->vkCmdEndTransformFeedbackEXT(commands.handle, 0, 1, &buffer, &offset);
}

}  // namespace vernier::layer
