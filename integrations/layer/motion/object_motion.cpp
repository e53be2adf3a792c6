#include "layer/motion/object_motion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/matrix.hpp>
#include <utility>

#include "layer/log.hpp"

namespace vernier::layer {
namespace {

// Each object is compared with all of its kind.
constexpr uint32_t kMostOfAKind = 4096;
constexpr uint32_t kEmptyFramesToReport = 4;

DrawRecord record_of(const CapturedDraw& draw) {
    const VkViewport& viewport = draw.viewport;
    const glm::vec2 half_size{viewport.width / 2, viewport.height / 2};
    return {.center = glm::vec2(viewport.x, viewport.y) + half_size,
            .half_size = half_size,
            .least_depth = viewport.minDepth,
            .depth_range = viewport.maxDepth - viewport.minDepth,
            .share_of_w = draw.has_signed_depth ? 0.5F : 0,
            .first_triangle = draw.first,
            .triangle_count = draw.kind.triangles,
            .instance_count = draw.instances,
            .counter = draw.counter,
            .expected = draw.expected};
}

// Gives each record of `own` the objects of its kind among `others`. Both are sorted by kind.
void name_rivals(std::span<const CapturedDraw> own, std::span<DrawRecord> own_records,
                 std::span<const CapturedDraw> others, std::span<const DrawRecord> other_records) {
    size_t first = 0, end = 0;
    for (size_t index = 0; index < own.size(); ++index) {
        while (first < others.size() && others[first].kind < own[index].kind) ++first;
        while (end < others.size() && others[end].kind <= own[index].kind) ++end;
        if (first == end) continue;
        const DrawRecord& last = other_records[end - 1];
        own_records[index].first_rival = other_records[first].first_object;
        own_records[index].rival_count = last.first_object + last.instance_count - other_records[first].first_object;
    }
}

DrawTable table_of(std::span<const CapturedDraw> current, std::span<const CapturedDraw> last) {
    DrawTable table;
    table.draws.reserve(current.size() + last.size());
    const auto add = [&](const CapturedDraw& draw) {
        DrawRecord& record = table.draws.emplace_back(record_of(draw));
        record.first_object = std::exchange(table.object_count, table.object_count + draw.instances);
        record.first_number = table.triangle_count;
    };
    for (const CapturedDraw& draw : current) {
        add(draw);
        table.triangle_count += draw.kind.triangles * draw.instances;
    }
    table.current_object_count = table.object_count;
    std::ranges::for_each(last, add);
    const std::span records(table.draws);
    name_rivals(current, records.first(current.size()), last, records.last(last.size()));
    name_rivals(last, records.last(last.size()), current, records.first(current.size()));
    return table;
}

}  // namespace

std::unique_ptr<ObjectMotion> ObjectMotion::make(const Device& device, const Profile::Objects& rules) {
    if (rules.draws.empty()) return nullptr;
    try {
        if (device.why_no_patches != nullptr) throw std::runtime_error(device.why_no_patches);
        return std::make_unique<ObjectMotion>(device, rules);
    } catch (const std::exception& error) {
        log_once(std::string("no object motion for objects.draws: ") + error.what());
        return nullptr;
    }
}

ObjectMotion::ObjectMotion(const Device& device, const Profile::Objects& rules)
    : rules_(rules),
      store_(std::make_shared<TriangleStore>(device, rules.triangles)),
      passes_(std::make_shared<MotionPasses>(device, store_, rules.triangles, rules.show_matches)) {}

std::shared_ptr<MotionPasses::Run> ObjectMotion::make_run() const {
    return std::make_shared<MotionPasses::Run>(passes_);
}

// A kind is kept or left whole, as the rest of it would be matched with the wrong objects.
void ObjectMotion::fit_to_limits(std::vector<CapturedDraw>& draws) const {
    uint64_t objects = 0, triangles = 0;
    std::vector<CapturedDraw> kept;
    kept.reserve(draws.size());
    for (auto first = draws.begin(), end = first; first != draws.end(); first = end) {
        uint64_t count = 0;
        for (; end != draws.end() && end->kind == first->kind; ++end) count += end->instances;
        if (count > kMostOfAKind || objects + count > kMostObjects) {
            log_once(
                fmt::format("no object motion for some draws with shader {}: a frame may have {} objects, and {} alike",
                            hash_text(first->kind.vertex_hash), kMostObjects, kMostOfAKind));
        } else if (triangles + count * first->kind.triangles > rules_.triangles) {
            log_too_many_triangles();
        } else {
            objects += count;
            triangles += count * first->kind.triangles;
            kept.insert(kept.end(), first, end);
        }
    }
    draws = std::move(kept);
}

void ObjectMotion::submit(MotionPasses::Run& run, Captures captures, const glm::dmat4& world_to_clip, bool is_cut) {
    empty_frames_ = captures.draws.empty() ? empty_frames_ + 1 : 0;
    if (empty_frames_ == kEmptyFramesToReport)
        log_once("no object motion while objects.draws selects no draw that writes the scene's depth");
    std::ranges::sort(captures.draws, {}, &CapturedDraw::kind);
    fit_to_limits(captures.draws);
    if (is_cut) forget();

    DrawTable table = table_of(captures.draws, last_.draws);
    if (!last_.draws.empty()) table.to_last_clip = glm::mat4(last_world_to_clip_ * glm::inverse(world_to_clip));
    run.submit(table);
    if (table.triangle_count != 0 && !std::exchange(has_run_, true)) {
        log_once(fmt::format("object motion begins with {} objects of {} triangles in all", table.current_object_count,
                             table.triangle_count));
    }
    last_ = std::move(captures);
    last_world_to_clip_ = world_to_clip;
}

}  // namespace vernier::layer
