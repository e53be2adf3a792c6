#include <cstring>
#include <nlohmann/json.hpp>

#include "layer/analyzer/report.hpp"

namespace vernier::layer {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kReportVersion = 1;

template <typename Range>
Json list_json(const Range& range);

Json json_of(const ImageUse& use) { return {{"image", use.image}, {"level", use.level}, {"layer", use.layer}}; }

Json json_of(const BoundImage& bound) {
    Json json = json_of(bound.use);
    json["set"] = bound.slot.set;
    json["binding"] = bound.slot.binding;
    json["storage"] = bound.storage;
    return json;
}

Json json_of(const ConstantBlock& block) {
    Json json{{"kind", block.kind}, {"size", block.size}};
    if (block.buffer != 0) {
        json["set"] = block.slot.set;
        json["binding"] = block.slot.binding;
        json["buffer"] = block.buffer;
        json["offset"] = block.offset;
    }
    std::vector<uint32_t> words(block.bytes.size() / sizeof(uint32_t));
    std::copy_n(block.bytes.begin(), words.size() * sizeof(uint32_t), std::as_writable_bytes(std::span(words)).begin());
    json["words"] = words;
    return json;
}

Json json_of(const Step& step) {
    Json json;
    for (const auto& [stage, hash] :
         {std::pair("vertex", step.vertex_hash), {"fragment", step.fragment_hash}, {"compute", step.compute_hash}}) {
        if (hash != 0) json[stage] = hash_text(hash);
    }
    if (step.draws == 0) {
        json["groups"] = step.groups;
    } else {
        json["draws"] = step.draws;
        json["vertices"] = step.vertices;
        json["depth_test"] = step.depth.test ? Json(compare_name(step.depth.compare)) : Json();
        json["depth_write"] = step.depth.write;
        json["blend"] = step.blends;
    }
    if (const auto& at = step.viewport) json["viewport"] = std::array{at->x, at->y, at->width, at->height};
    json["images"] = list_json(step.images);
    json["constants"] = list_json(step.constants);
    return json;
}

Json json_of(const CapturedTarget& target) {
    Json json = json_of(target.use);
    json["role"] = target.role;
    json["load"] = target.load;
    return json;
}

Json json_of(const CapturedPass& pass) {
    Json json{{"kind", pass.kind}, {"label", pass.label}, {"replayed", pass.replayed}};
    if (pass.kind == "render") json["subpass"] = pass.subpass;
    if (pass.kind != "dispatch") {
        const auto [offset, extent] = pass.area;
        json["area"] = std::array<int64_t, 4>{offset.x, offset.y, extent.width, extent.height};
    }
    if (pass.source) json["source"] = json_of(*pass.source);
    json["targets"] = list_json(pass.targets);
    json["steps"] = list_json(pass.steps);
    return json;
}

Json json_of(const std::pair<const uint32_t, CapturedImage>& entry) {
    const auto& [id, image] = entry;
    Json json{{"id", id}, {"name", image.name}, {"format", format_name(image.format)}};
    json["size"] = std::array{image.extent.width, image.extent.height, image.extent.depth};
    json["levels"] = image.levels;
    json["layers"] = image.layers;
    json["samples"] = image.samples;
    json["swapchain"] = image.presentable;
    return json;
}

Json json_of(const Place& place) { return {{"pass", place.pass}, {"step", place.step}}; }
Json json_of(uint32_t image) { return image; }

Json json_of(const Unscalable& pass) { return {{"place", json_of(pass.place)}, {"cause", pass.cause}}; }

Json json_of(const SuggestedMatrix& matrix) {
    Json json = json_of(matrix.place);
    json["block"] = matrix.block;
    json["offset"] = matrix.found.offset;
    json["kind"] = kind_name(matrix.found.kind);
    json["layout"] = layout_name(matrix.found.layout);
    json["changed"] = matrix.found.changed;
    json["confirmed"] = matrix.found.confirmed;
    return json;
}

template <typename Value>
Json json_of(const std::optional<Value>& value) {
    return value ? json_of(*value) : Json();
}

template <typename Range>
Json list_json(const Range& range) {
    Json list = Json::array();
    for (const auto& item : range) list.push_back(json_of(item));
    return list;
}

}  // namespace

std::string to_json(const Capture& capture, const Suggestions& suggestions) {
    const Json json{{"version", kReportVersion},
                    {"application", capture.application},
                    {"engine", capture.engine},
                    {"device", capture.device},
                    {"swapchain_size", std::array{capture.swapchain_size.width, capture.swapchain_size.height}},
                    {"frame", capture.frame.number},
                    {"unseen_command_buffers", capture.frame.unseen_command_buffers},
                    {"suggestions",
                     {{"depth", json_of(suggestions.depth)},
                      {"scene_color", json_of(suggestions.scene_color)},
                      {"post_processing", json_of(suggestions.post_processing)},
                      {"ui", json_of(suggestions.ui)},
                      {"matrices", list_json(suggestions.matrices)},
                      {"unscalable", list_json(suggestions.unscalable)},
                      {"doubts", suggestions.doubts}}},
                    {"images", list_json(capture.images)},
                    {"passes", list_json(capture.frame.passes)}};
    return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace vernier::layer
