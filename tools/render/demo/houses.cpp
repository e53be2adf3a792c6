// A crescent of shops. Each house is built with its front in the plane z = 0, facing +z.
#include <array>

#include "render/demo/parts.hpp"
#include "render/random.hpp"

namespace vernier::tools::render {
namespace {

constexpr float kWidth = 4.3F;
constexpr float kDepth = 5;
constexpr float kShopHeight = 3.3F;
constexpr float kStoreyHeight = 2;

struct House {
    const char* shop;
    Finish wall;
    glm::vec3 wall_tint;
    glm::vec3 trim;
    int storeys;  // Above the shop.
    bool gable_in_front;
};

constexpr glm::vec3 kOchre{0.85F, 0.52F, 0.16F};
constexpr glm::vec3 kRose{0.8F, 0.33F, 0.27F};
constexpr glm::vec3 kSage{0.3F, 0.52F, 0.43F};
constexpr glm::vec3 kBlue{0.2F, 0.38F, 0.62F};
constexpr glm::vec3 kUntinted{1};

// From left to right.
constexpr std::array<House, 11> kHouses{{
    {"TAILOR", Finish::kPlaster, kSage, tint::kNavy, 1, true},
    {"FLOWERS", Finish::kBrick, kUntinted, tint::kTeal, 1, false},
    {"BAKERY", Finish::kPlaster, kOchre, tint::kRed, 2, true},
    {"BOOKS", Finish::kPlaster, kBlue, tint::kNavy, 2, false},
    {"OPTICIAN", Finish::kBrick, kUntinted, tint::kTeal, 2, true},
    {"CLOCKS", Finish::kPlaster, kRose, tint::kNavy, 1, true},
    {"MAPS", Finish::kPlaster, kSage, tint::kRed, 1, false},
    {"CAFE", Finish::kPlaster, kOchre, tint::kTeal, 1, true},
    {"TOYS", Finish::kPlaster, tint::kWhite, tint::kRed, 1, false},
    {"CAMERAS", Finish::kBrick, kUntinted, tint::kNavy, 2, true},
    {"MUSIC", Finish::kPlaster, kRose, tint::kTeal, 1, true},
}};

Assembly make_window(float width, float height, int columns, bool lit, Random& random) {
    Assembly window;
    window.add(Finish::kPaint, tint::kWhite, box(width + 0.16F, height + 0.16F, 0.08F));
    window.add(Finish::kPaint, tint::kWhite, box(width + 0.3F, 0.07F, 0.3F), at(0, -height / 2 - 0.08F, 0));
    Mesh pane = rectangle(width, height);
    pane.vertices[0].color = pane.vertices[1].color = {0.45F, 0.3F, 0.2F, 1};  // Dimmer towards the floor.
    window.add(lit ? Finish::kLight : Finish::kGloss, lit ? tint::kLamplight * random.between(1, 3) : tint::kNavy, pane,
               at(0, 0, 0.05F));
    const glm::vec3 bars = lit ? tint::kWood : tint::kWhite;
    for (int column = 1; column < columns; ++column) {
        const float x = width * (static_cast<float>(column) / static_cast<float>(columns) - 0.5F);
        window.add(Finish::kPaint, bars, rectangle(0.045F, height), at(x, 0, 0.06F));
    }
    for (const float y : {-height / 6, height / 6}) {
        window.add(Finish::kPaint, bars, rectangle(width, 0.035F), at(0, y, 0.07F));
    }
    return window;
}

Assembly make_balcony() {
    constexpr int kBarsEachSide = 12;
    constexpr float kBarSpacing = 0.15F;
    Assembly balcony;
    balcony.add(Finish::kPaint, tint::kStone, box(3.7F, 0.1F, 0.6F), at(0, 0, 0.3F));
    balcony.add(Finish::kPaint, tint::kIron, box(3.7F, 0.05F, 0.05F), at(0, 0.7F, 0.55F));
    for (int bar = -kBarsEachSide; bar <= kBarsEachSide; ++bar) {
        const float x = static_cast<float>(bar) * kBarSpacing;
        balcony.add(Finish::kPaint, tint::kIron, rod({x, 0, 0.55F}, {x, 0.7F, 0.55F}, 0.018F, 3));
    }
    return balcony;
}

Assembly make_shop(const House& house, Random& random) {
    Assembly shop;
    shop.add(Finish::kPaint, house.trim, box(kWidth - 0.3F, kShopHeight, 0.2F), at(0, kShopHeight / 2, 0));
    shop.add(Finish::kLight, {1.6F, 1.3F, 0.8F}, text(house.shop, 0.42F), at(0, kShopHeight - 0.4F, 0.12F));
    shop.add(make_window(2.2F, 1.35F, 5, true, random), at(-0.55F, 1.3F, 0.1F));
    shop.add(make_window(0.7F, 1.8F, 2, false, random), at(1.35F, 1.05F, 0.1F));
    shop.add(Finish::kStripedCloth, glm::mix(house.trim, tint::kWhite, 0.7F), rectangle(kWidth - 0.4F, 1),
             at(0, 2.3F, 0.5F) * about_x(-1));
    return shop;
}

// The ridge runs along z.
Assembly make_roof(const House& house, float span, float length) {
    constexpr float kPitch = 0.72F;
    const float rise = span / 2 * std::tan(kPitch);
    const float slope = span / 2 / std::cos(kPitch) + 0.2F;
    Assembly roof;
    for (const float side : {0.0F, kTurn / 2}) {
        roof.add(house.wall, house.wall_tint, polygon({{-span / 2, 0}, {span / 2, 0}, {0, rise}}),
                 about_y(side) * at(0, 0, length / 2));
        const glm::mat4 on_slope =
            at(0, rise, 0) * about_y(side + kTurn / 4) * about_x(kPitch - kTurn / 4) * at(0, -slope / 2, 0);
        roof.add(Finish::kRoofTiles, {0.75F, 0.24F, 0.12F}, rectangle(length + 0.4F, slope),
                 on_slope * at(0, 0, 0.08F));
        roof.add(Finish::kPaint, tint::kWhite, box(length + 0.4F, slope, 0.12F), on_slope);
    }
    roof.add(Finish::kBrick, kUntinted, box(0.5F, 1.6F, 0.6F), at(-0.9F, rise - 0.2F, 0.8F));
    roof.add(Finish::kPaint, tint::kIron, rod({0, rise, 1.5F}, {0, rise + 1.5F, 1.5F}, 0.02F));
    for (const float y : {1.0F, 1.2F, 1.4F}) {
        roof.add(Finish::kPaint, tint::kIron, rod({-0.3F, rise + y, 1.2F}, {0.3F, rise + y, 1.8F}, 0.014F, 3));
    }
    return roof;
}

Assembly make_house(const House& house, Random& random) {
    const float eaves = kShopHeight + kStoreyHeight * static_cast<float>(house.storeys) + 0.2F;
    Assembly parts = make_shop(house, random);
    parts.add(house.wall, house.wall_tint, box(kWidth, eaves, kDepth), at(0, eaves / 2, -kDepth / 2));
    for (int storey = 0; storey < house.storeys; ++storey) {
        const float y = kShopHeight + kStoreyHeight * (static_cast<float>(storey) + 0.55F);
        for (const float x : {-1.3F, 0.0F, 1.3F}) {
            parts.add(make_window(0.66F, 1.15F, 2, random.chance(0.4F), random), at(x, y, 0));
        }
    }
    if (house.gable_in_front) {
        parts.add(make_roof(house, kWidth, kDepth), at(0, eaves, -kDepth / 2));
        parts.add(make_window(0.55F, 0.6F, 2, random.chance(0.5F), random), at(0, eaves + 0.55F, 0));
    } else {
        parts.add(make_roof(house, kDepth, kWidth - 0.4F), at(0, eaves, -kDepth / 2) * about_y(kTurn / 4));
        parts.add(make_balcony(), at(0, kShopHeight + 0.15F, 0));
    }
    return parts;
}

}  // namespace

Assembly make_houses() {
    const float step = 2 * std::atan(kWidth / 2 / kSquareRadius);
    float angle = step * static_cast<float>(kHouses.size() - 1) / 2;
    Random random(3);
    Assembly houses;
    for (const House& house : kHouses) {
        houses.add(make_house(house, random), about_y(angle) * at(0, 0, -kSquareRadius));
        angle -= step;
    }
    return houses;
}

}  // namespace vernier::tools::render
