// A captured frame, as plain data.
#pragma once

#include <map>

#include "layer/tracking/objects.hpp"
#include "sequence/image.hpp"

namespace vernier::layer {

using Thumbnail = tools::Image<float, 3>;  // sRGB-encoded, 0 to 1

struct CapturedImage {
    std::string name;
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkExtent3D extent{};
    uint32_t levels = 1, layers = 1, samples = 1;
    bool presentable = false;
};

struct ImageUse {
    uint32_t image = 0;  // Image::id
    uint32_t level = 0, layer = 0;
};

struct BoundImage {
    ImageUse use;
    Slot slot;
    bool storage = false;
    bool by_uv = false;  // as in Shader::uv_slots
};

struct ConstantBlock {
    static constexpr size_t kMaxBytes = 1024;

    const char* kind = "push";  // or "uniform", or "storage"
    Slot slot;
    uint32_t buffer = 0;  // Buffer::id
    VkDeviceSize offset = 0, size = 0;
    std::vector<std::byte> bytes;  // the first; empty if they could not be read
};

// A dispatch, or a run of draws with one pipeline, depth and blend state. What is bound is what the first had.
struct Step {
    uint64_t vertex_hash = 0, fragment_hash = 0, compute_hash = 0;
    uint32_t draws = 0;
    uint64_t vertices = 0;  // of all instances of those that the CPU counts
    std::array<uint32_t, 3> groups{};
    DepthState depth;
    bool blends = false;
    std::optional<VkViewport> viewport;
    std::vector<BoundImage> images;
    std::vector<ConstantBlock> constants;
};

struct CapturedTarget {
    ImageUse use;
    const char* role = "color";  // or "depth", "resolve", "storage", "destination"
    const char* load = "load";   // or "clear", "discard"
    Thumbnail thumbnail;         // empty if none could be taken
};

struct CapturedPass {
    std::string kind = "render";  // or "dispatch", or that of a Transfer
    std::string label;
    uint32_t subpass = 0;
    VkRect2D area{};
    std::optional<ImageUse> source;  // of a transfer
    std::vector<CapturedTarget> targets;
    std::vector<Step> steps;
    bool replayed = false;       // from a command buffer that had been submitted before
    bool pictured_late = false;  // its thumbnails and constants are from the end of its command buffer

    [[nodiscard]] const CapturedTarget* target(std::string_view role) const {
        for (const CapturedTarget& one : targets) {
            if (one.role == role) return &one;
        }
        return nullptr;
    }
};

struct CapturedFrame {
    uint64_t number = 0;  // of its present, from 1
    std::vector<CapturedPass> passes;
    uint32_t unseen_command_buffers = 0;
};

struct Capture {
    std::string application, engine, device;
    VkExtent2D swapchain_size{};
    std::map<uint32_t, CapturedImage> images;
    CapturedFrame frame;
    CapturedFrame next_frame;  // shows which constants follow the camera; empty if the game ended first
};

}  // namespace vernier::layer
