#include "view/arrangement.hpp"

#include <algorithm>
#include <glm/common.hpp>

namespace vernier::tools::view {
namespace {

// In the UI's units.
constexpr float kInsetGap = 12;
constexpr float kRoomBelowInsets = 52;
// Of the window's shorter side.
constexpr float kInsetShare = 0.34F;

glm::vec2 as_vector(Size size) { return {size.width, size.height}; }

Lens fit(glm::vec2 texels, glm::vec2 room) {
    const float largest = std::min(room.x / texels.x, room.y / texels.y);
    const float scale = largest >= 1 ? std::floor(largest) : largest;
    const glm::vec2 size = glm::max(glm::floor(texels * scale), 1.0F);
    return {{glm::floor((room - size) / 2.0F), size}, {0, 0}, scale};
}

}  // namespace

Arrangement arrange(const Settings& settings, Size picture, Size window, float pixels_per_unit) {
    const glm::vec2 texels = as_vector(picture);
    const glm::vec2 room = as_vector(window);
    Arrangement arranged = {fit(texels, room)};
    const Lens& whole = arranged.picture;
    arranged.wipe = whole.box.corner.x + std::round(whole.box.size.x * (settings.stage.split ? settings.wipe : 1));
    if (!settings.magnifier.on) return arranged;

    const float zoom = std::round(settings.magnifier.zoom) * std::max(whole.pixels_per_texel, 1.0F);
    const float side = std::max(std::round(std::min(room.x, room.y) * kInsetShare), 1.0F);
    const glm::vec2 shown = glm::min(glm::vec2(side / zoom), texels);
    const glm::vec2 focus = glm::vec2(settings.magnifier.focus[0], settings.magnifier.focus[1]) * texels;
    const glm::vec2 first = glm::floor(glm::clamp(focus - shown / 2.0F, glm::vec2(0), texels - shown));
    arranged.magnified = {whole.box.corner + first * whole.pixels_per_texel, shown * whole.pixels_per_texel};

    const auto count = static_cast<float>(settings.stage.side_count());
    const float pitch = side + std::round(kInsetGap * pixels_per_unit);
    glm::vec2 corner = glm::floor(
        glm::vec2((room.x - side - (count - 1) * pitch) / 2, room.y - side - kRoomBelowInsets * pixels_per_unit));
    while (arranged.insets.size() < settings.stage.side_count()) {
        arranged.insets.push_back({{corner, glm::vec2(side)}, first, zoom});
        corner.x += pitch;
    }
    return arranged;
}

}  // namespace vernier::tools::view
