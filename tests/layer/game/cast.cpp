#include "cast.hpp"

#include <algorithm>
#include <cstring>
#include <numbers>
#include <random>

namespace test_game {
namespace {

constexpr float kHalfTurn = std::numbers::pi_v<float>;
constexpr uint32_t kCapeSide = 7, kCapeVertices = kCapeSide * kCapeSide;
constexpr uint32_t kStreamedFrames = 3;  // the cape and the members take that many places in turn
constexpr size_t kMostBatches = 6;
constexpr uint32_t kPrincipals = 3;  // the hero, his cape and his companion

glm::vec4 on_circle(float radius, float angle) {
    return {radius * std::sin(angle), 0, radius * std::cos(angle), angle};
}

glm::vec4 bends_at(float phase) {
    return 0.25F * glm::vec4(std::sin(phase), std::sin(phase + 1), std::sin(phase + 2.5F), std::sin(2 * phase));
}

}  // namespace

Cast::Cast(Gpu& gpu, const Options& options, const Pass& pass, VkPipelineLayout layout,
           const std::array<std::span<const uint32_t>, 3>& shaders)
    : options_(options),
      layout_(layout),
      draw_multi_(
          reinterpret_cast<PFN_vkCmdDrawMultiIndexedEXT>(vkGetDeviceProcAddr(gpu.device, "vkCmdDrawMultiIndexedEXT"))) {
    const VkVertexInputBindingDescription bindings[] = {{0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX},
                                                        {1, sizeof(Member), VK_VERTEX_INPUT_RATE_INSTANCE}};
    std::vector<VkVertexInputAttributeDescription> attributes;
    for (uint32_t offset = 0; offset < sizeof(Vertex); offset += sizeof(glm::vec3))
        attributes.push_back({static_cast<uint32_t>(attributes.size()), 0, VK_FORMAT_R32G32B32_SFLOAT, offset});
    for (uint32_t offset = 0; offset < sizeof(Member); offset += sizeof(glm::vec4))
        attributes.push_back({static_cast<uint32_t>(attributes.size()), 1, VK_FORMAT_R32G32B32A32_SFLOAT, offset});
    PipelineDesc desc{shaders[0], shaders[1], VK_COMPARE_OP_GREATER, true};
    desc.bindings = bindings;
    desc.attributes = attributes;
    body_ = pass.make_pipeline(layout, desc);
    desc.fragment = shaders[2];
    desc.strips = true;
    lace_ = pass.make_pipeline(layout, desc);

    hero_ = add_body(12 * options.detail, 16 * options.detail, 2);
    crowds_ = {add_body(6 * options.detail, 8 * options.detail, 1.5F),
               add_body(5 * options.detail, 6 * options.detail, 1)};
    cape_ = add_cape();
    vertex_buffer_ = gpu.make_buffer(sizeof(Vertex) * (vertices_.size() + size_t{kStreamedFrames} * kCapeVertices),
                                     VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    index_buffer_ = gpu.make_buffer(sizeof(uint32_t) * indices_.size(), VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
    member_buffer_ = gpu.make_buffer(sizeof(Member) * kStreamedFrames * (kPrincipals + options.cast),
                                     VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    constexpr size_t kBatchBytes = sizeof(Batch) * kStreamedFrames * kMostBatches;
    batch_buffer_ = gpu.make_buffer(kBatchBytes, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                    options.staged);
    batch_staging_ = gpu.make_buffer(kBatchBytes, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    std::memcpy(vertex_buffer_.bytes, vertices_.data(), sizeof(Vertex) * vertices_.size());
    std::memcpy(index_buffer_.bytes, indices_.data(), sizeof(uint32_t) * indices_.size());
}

// A spindle that stands on the origin.
Cast::Mesh Cast::add_body(uint32_t sides, uint32_t rings, float height) {
    const Mesh mesh{static_cast<uint32_t>(indices_.size()), 6 * sides * rings, static_cast<int32_t>(vertices_.size())};
    for (uint32_t index = 0; index < sides * (rings + 1); ++index) {
        const uint32_t ring = index / sides, next = ring * sides + (index + 1) % sides;
        const float rise = static_cast<float>(ring) / static_cast<float>(rings);
        const glm::vec3 outward =
            on_circle(1, 2 * kHalfTurn * static_cast<float>(index % sides) / static_cast<float>(sides));
        const glm::vec3 position = height * (glm::vec3(0, rise, 0) + 0.2F * std::sin(kHalfTurn * rise) * outward);
        vertices_.push_back({position, position, outward, position * glm::vec3(-4, 4, 1)});
        if (ring < rings)
            indices_.insert(indices_.end(), {index, next, index + sides, index + sides, next, next + sides});
    }
    return mesh;
}

// A strip for each row. Its vertices follow all the others.
Cast::Mesh Cast::add_cape() {
    const auto first = static_cast<uint32_t>(indices_.size());
    for (uint32_t index = 0; index < kCapeVertices - kCapeSide; ++index) {
        indices_.insert(indices_.end(), {index, index + kCapeSide});
        if (index % kCapeSide == kCapeSide - 1) indices_.push_back(UINT32_MAX);
    }
    return {first, static_cast<uint32_t>(indices_.size()) - first, static_cast<int32_t>(vertices_.size())};
}

// The cloth is moved on the CPU.
Cast::Mesh Cast::flutter(const Scene& scene) const {
    Mesh mesh = cape_;
    mesh.first_vertex += static_cast<int32_t>(scene.number % kStreamedFrames * kCapeVertices);
    for (uint32_t index = 0; index < kCapeVertices; ++index) {
        const uint32_t row = index / kCapeSide;
        const glm::vec2 share = glm::vec2(index % kCapeSide, row) / (kCapeSide - 1.0F);
        const auto at = [&](float time) {
            const float wave = share.x * std::sin(14 * time - 5 * share.x + share.y);
            return glm::vec3(-0.2F - 1.4F * share.x, 0.7F + share.y + 0.15F * wave, 0.3F + 0.25F * wave);
        };
        const Vertex vertex{at(scene.time), at(scene.last_time), {0, 0.6, 0.8}, {3.0F * share, 0}};
        std::memcpy(vertex_buffer_.bytes + sizeof vertex * (mesh.first_vertex + index), &vertex, sizeof vertex);
    }
    return mesh;
}

std::vector<Cast::Batch> Cast::arrange(const Scene& scene) const {
    std::minstd_rand random(scene.number + 1);
    std::vector<Batch> batches;
    uint32_t next_member = scene.number % kStreamedFrames * (kPrincipals + options_.cast);
    const auto add = [&](VkPipeline pipeline, const Mesh& mesh, std::span<const Member> members) {
        if (members.empty()) return;
        std::memcpy(member_buffer_.bytes + sizeof(Member) * next_member, members.data(), members.size_bytes());
        const auto count = static_cast<uint32_t>(members.size());
        batches.push_back({pipeline, {mesh.index_count, count, mesh.first_index, mesh.first_vertex, next_member}});
        next_member += count;
    };
    const auto runner = [&](float radius, float start, float pace, float sway, glm::vec4 color) {
        const auto at = [&](float time) {
            return Pose{on_circle(radius, start + pace * hero_angle(time)), sway * bends_at(9 * time + 7 * start)};
        };
        return Member{at(scene.time), at(scene.last_time), color};
    };
    const Member hero = runner(kHeroRadius, 0, 1, 1, {0.9, 0.7, 0.3, 0});
    const Member cape = runner(kHeroRadius, 0, 1, 0, {0.8, 0.2, 0.25, 0});
    add(body_, hero_, {&hero, 1});
    add(lace_, flutter(scene), {&cape, 1});

    std::array<std::vector<Member>, 2> crowds;
    if (scene.number >= kEntranceFrame) crowds[0].push_back(runner(kHeroRadius, 0.22F, 1, 1, {0.3, 0.8, 0.8, 0}));
    for (uint32_t index = 0; index < options_.cast; ++index) {
        constexpr float kGoldenAngle = 2.39996F;
        const auto turn = static_cast<float>(index);
        const float radius = 3.8F + 2.6F * turn / static_cast<float>(options_.cast);
        crowds[index % 2].push_back(runner(radius, kGoldenAngle * turn, index % 3 == 0 ? -0.8F : 0.7F, 1,
                                           {0.5F + 0.4F * std::sin(turn), 0.6, 0.5F + 0.4F * std::cos(turn), 0}));
    }
    for (size_t kind = 0; kind < crowds.size(); ++kind) {
        const std::span<Member> members = crowds[kind];
        std::shuffle(members.begin(), members.end(), random);
        const size_t split = random() % (members.size() + 1);
        add(body_, crowds_[kind], members.first(split));
        add(body_, crowds_[kind], members.subspan(split));
    }
    std::shuffle(batches.begin(), batches.end(), random);
    if (options_.indirect)
        std::ranges::stable_partition(batches, [&](const Batch& batch) { return batch.pipeline == lace_; });
    return batches;
}

size_t Cast::batch_offset(const Scene& scene) {
    return sizeof(Batch) * kMostBatches * (scene.number % kStreamedFrames);
}

void Cast::upload(VkCommandBuffer commands, const Scene& scene) const {
    if (!options_.indirect) return;
    const std::vector<Batch> batches = arrange(scene);
    const VkBufferCopy region{batch_offset(scene), batch_offset(scene), sizeof(Batch) * batches.size()};
    std::memcpy((options_.staged ? batch_staging_ : batch_buffer_).bytes + region.srcOffset, batches.data(),
                region.size);
    if (!options_.staged) return;
    vkCmdCopyBuffer(commands, batch_staging_.handle, batch_buffer_.handle, 1, &region);
    memory_barrier(commands);
}

// A body as its lowest third and the rest, and the cape as its rows, which then need no restarts.
void Cast::draw_in_parts(VkCommandBuffer commands, const Batch& batch) const {
    const auto [count, instances, first, first_vertex, first_instance] = batch.draw;
    const uint32_t third = count / 9 * 3;
    std::vector<VkMultiDrawIndexedInfoEXT> parts{{first, third, first_vertex},
                                                 {first + third, count - third, first_vertex}};
    if (batch.pipeline == lace_) {
        constexpr uint32_t kRowIndices = 2 * kCapeSide;
        parts.clear();
        for (uint32_t at = 0; at < count; at += kRowIndices + 1)
            parts.push_back({first + at, kRowIndices, first_vertex});
    } else if (first != hero_.first_index && options_.multi_draw == 1) {
        parts = {{first, count, first_vertex}};
    }
    draw_multi_(commands, static_cast<uint32_t>(parts.size()), parts.data(), instances, first_instance, sizeof parts[0],
                nullptr);
}

void Cast::draw(VkCommandBuffer commands, const Scene& scene, const std::function<void()>& draw_others) const {
    const std::vector<Batch> batches = arrange(scene);
    const VkBuffer buffers[] = {vertex_buffer_.handle, member_buffer_.handle};
    const VkDeviceSize offsets[2] = {};
    vkCmdBindVertexBuffers(commands, 0, 2, buffers, offsets);
    vkCmdBindIndexBuffer(commands, index_buffer_.handle, 0, VK_INDEX_TYPE_UINT32);
    const size_t calls = options_.indirect ? 2 : batches.size();
    for (size_t index = 0; index < calls; ++index) {
        if (index == scene.number % calls) draw_others();
        const auto& [pipeline, draw] = batches[index];
        const Object moving{.step = glm::vec4(1)};
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
        vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_ALL, 0, sizeof moving, &moving);
        if (options_.indirect) {
            vkCmdDrawIndexedIndirect(commands, batch_buffer_.handle,
                                     batch_offset(scene) + sizeof(Batch) * index + offsetof(Batch, draw),
                                     index == 0 ? 1 : static_cast<uint32_t>(batches.size() - 1), sizeof(Batch));
        } else if (options_.multi_draw != 0) {
            draw_in_parts(commands, batches[index]);
        } else {
            vkCmdDrawIndexed(commands, draw.indexCount, draw.instanceCount, draw.firstIndex, draw.vertexOffset,
                             draw.firstInstance);
        }
    }
}

}  // namespace test_game
