// What render scale did in a stretch of one command buffer. A Shrinker writes this as the game records, and the Scaler
// reads it at submission.
#pragma once

#include <algorithm>

#include "layer/temporal/rules.hpp"

namespace vernier::layer {

// How a frame is drawn. While the layer only watches, the scale is 1 and all else goes on as if it were not.
struct Sizing {
    Scale scale;
    float mip_bias = 0;
    uint64_t frame = 0;  // the controller's number for it
};

// Where in one of the game's images its picture lies.
struct Placement {
    enum class State : uint8_t {
        kWhole,
        kUnfinished,  // in the corner, and of a scene that has not been upscaled yet
        kFinished     // in the corner
    };

    ImageInUse image;
    State state = State::kWhole;
    VkExtent2D used{};  // as the game believes
    Scale scale;
    bool was_loaded = false;  // drawn over what it held
    bool is_color = false;    // the scene's, which is to be seen
};

class Placements {
public:
    std::vector<Placement> all;

    Placement* find(const ImageView& view) {
        const auto found =
            std::ranges::find_if(all, [&](const Placement& one) { return is_same(one.image.view, view); });
        return found == all.end() ? nullptr : &*found;
    }

    void put(const Placement& placement) {
        Placement* known = find(placement.image.view);
        (known != nullptr ? *known : all.emplace_back()) = placement;
    }

    void finish_scene() {
        for (Placement& one : all) {
            if (one.state == Placement::State::kUnfinished) one.state = Placement::State::kFinished;
        }
    }
};

// A command that is not scaled uses an image, and its command buffer does not know where the picture lies.
struct WholeUse {
    std::shared_ptr<const Image> image;
    uint64_t shader = 0;  // 0 for an attachment or a copy
};

// A bit for each of the profile's scale.sizes.
using SizeRules = uint64_t;

// A uniform buffer in which some rules look for sizes.
struct SizeBlock {
    Resource resource;
    size_t uploads_before = 0;  // of its stretch
    SizeRules rules = 0;
    Scale scale;
    // What the shaders read in its place, to be filled at submission. Empty at a scale of 1.
    std::span<std::byte> copy;
    VkDescriptorBufferInfo place{};
};

struct ScalingNotes {
    std::optional<Sizing> sizing;  // if it shrank anything
    std::vector<WholeUse> whole_uses;
    std::vector<Placement> changes;  // in order
    std::vector<SizeBlock> blocks;
    SizeRules pushed_sizes = 0;  // that matched
    std::string failure;

    void fail(const std::string& cause) {
        if (failure.empty()) failure = cause;
    }
};

}  // namespace vernier::layer
