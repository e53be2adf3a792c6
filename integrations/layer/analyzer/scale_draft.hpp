// The [scale] of a drafted profile, and the passes that it cannot vouch for.
#pragma once

#include <functional>

#include "layer/analyzer/suggestions.hpp"
#include "layer/profile/profile.hpp"

namespace vernier::layer {

// The sizes of a scene's targets, as shares of its own.
inline constexpr std::array kSceneShares{1.0, 0.5, 0.25, 0.125};

struct SceneOutline {
    uint32_t color = 0, depth = 0;  // images
    VkExtent2D size{};
    Place end;  // of the upscale
    std::function<TargetRule(uint32_t image)> rule_for;
};

// Its factor is 1, which leaves it off.
Profile::Scaling draft_scale(const Capture& capture, const SceneOutline& scene, std::vector<Unscalable>& unscalable);

}  // namespace vernier::layer
