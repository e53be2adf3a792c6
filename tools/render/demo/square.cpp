// Everything in the square that stands still.
#include <array>

#include "render/demo/parts.hpp"
#include "render/random.hpp"

namespace vernier::tools::render {
namespace {

constexpr float kLampHeight = 4.7F;

// The placement of the i-th of `count` things round a circle, each facing outwards.
glm::mat4 on_circle(int i, int count, float radius, float y) {
    return about_y(kTurn * static_cast<float>(i) / static_cast<float>(count)) * at(0, y, radius);
}

Assembly make_ground() {
    constexpr float kPavingRepeat = 4;
    Mesh paving = rectangle(600, 600);
    for (Vertex& vertex : paving.vertices) {
        vertex.uv /= kPavingRepeat;
    }
    Assembly ground;
    ground.add(Finish::kPaving, glm::vec3(1), paving, about_y(0.6F) * about_x(-kTurn / 4));

    constexpr int kSleepers = 72;
    for (int i = 0; i < kSleepers; ++i) {
        ground.add(Finish::kPaint, tint::kWood, box(0.11F, 0.06F, 0.72F), on_circle(i, kSleepers, kTrackRadius, 0.01F));
    }
    for (const float side : {-0.24F, 0.24F}) {
        ground.add(Finish::kMetal, glm::vec3(0.8F), hoop(kTrackRadius + side, 0.035F, 0.05F, 64), at(0, 0.06F, 0));
    }
    return ground;
}

// The orrery's plinth, inside a railing.
Assembly make_plinth() {
    Assembly plinth;
    plinth.add(Finish::kPlaster, tint::kStone,
               lathe({{2.5F, 0}, {2.5F, 0.16F}, {2.0F, 0.16F}, {2.0F, 0.32F}, {1.2F, 0.32F}, {1.1F, 0.45F}}, 48, 16));
    plinth.add(Finish::kGloss, tint::kTeal, lathe({{1.05F, 0.4F}, {1.05F, 0.95F}}, 32));
    plinth.add(
        Finish::kMetal, tint::kBrass,
        lathe({{1.05F, 0.92F}, {1.15F, 0.95F}, {1.15F, 1.02F}, {0.45F, 1.08F}, {0.14F, 1.25F}, {0.1F, 1.4F}}, 32));
    constexpr int kHours = 12;
    for (int hour = 0; hour < kHours; ++hour) {
        plinth.add(Finish::kPaint, tint::kWhite, text(std::to_string(hour + 1), 0.22F),
                   on_circle(hour, kHours, 1.06F, 0.7F));
    }
    constexpr int kBars = 96;
    for (int bar = 0; bar < kBars; ++bar) {
        plinth.add(Finish::kPaint, tint::kIron, rod({0, 0, 0}, {0, 0.5F, 0}, 0.011F, 3),
                   on_circle(bar, kBars, 2.38F, 0.16F));
    }
    plinth.add(Finish::kMetal, tint::kBrass, hoop(2.38F, 0.04F, 0.03F, 48), at(0, 0.66F, 0));
    return plinth;
}

Assembly make_lamp_post() {
    Assembly post;
    post.add(Finish::kGloss, tint::kIron,
             lathe({{0.17F, 0},
                    {0.15F, 0.25F},
                    {0.09F, 0.35F},
                    {0.08F, 1},
                    {0.05F, 1.1F},
                    {0.035F, kLampHeight},
                    {0.13F, kLampHeight + 0.08F}},
                   8));
    post.add(Finish::kLight, tint::kLamplight * 40.0F, sphere(0.19F, 12), at(0, kLampHeight + 0.24F, 0));
    post.add(Finish::kGloss, tint::kIron, lathe({{0, 0}, {0.2F, 0}, {0.04F, 0.12F}, {0, 0.3F}}, 8),
             at(0, kLampHeight + 0.38F, 0));
    return post;
}

// A sagging wire, hung with bulbs or with flags.
Assembly make_garland(glm::vec3 from, glm::vec3 to, bool bulbs) {
    constexpr std::array kFlagTints{tint::kRed, tint::kWhite, tint::kTeal, tint::kYellow};
    const float length = glm::distance(from, to);
    const int pieces = static_cast<int>(length / (bulbs ? 0.55F : 0.38F));
    const auto point = [&](int i) {
        const float t = static_cast<float>(i) / static_cast<float>(pieces);
        return glm::mix(from, to, t) - glm::vec3(0, 0.3F * length * t * (1 - t), 0);
    };
    const glm::mat4 along = about_y(std::atan2(from.z - to.z, to.x - from.x));
    Assembly garland;
    for (int i = 1; i <= pieces; ++i) {
        garland.add(Finish::kPaint, tint::kIron, rod(point(i - 1), point(i), 0.011F, 3));
        if (bulbs) {
            garland.add(Finish::kLight, tint::kLamplight * 30.0F, sphere(0.05F, 6), at(point(i)) * at(0, -0.06F, 0));
        } else {
            garland.add(Finish::kCloth, kFlagTints[i % kFlagTints.size()],
                        polygon({{-0.13F, 0}, {0, -0.34F}, {0.13F, 0}}),
                        at(point(i)) * along * about_x(0.3F * std::sin(static_cast<float>(i))));
        }
    }
    return garland;
}

Assembly make_lamps() {
    constexpr std::array<glm::vec2, 6> kPosts{
        {{-7.5F, 2.5F}, {-6.2F, -3}, {-3.2F, -8.5F}, {3.2F, -8.5F}, {6.2F, -3}, {7.5F, 2.5F}}};
    const auto top = [&](size_t i) { return glm::vec3(kPosts[i].x, kLampHeight - 0.1F, kPosts[i].y); };
    Assembly lamps;
    for (size_t i = 0; i < kPosts.size(); ++i) {
        lamps.add(make_lamp_post(), at(kPosts[i].x, 0, kPosts[i].y));
        if (i > 0) {
            lamps.add(make_garland(top(i - 1), top(i), true), glm::mat4(1));
        }
    }
    // The flags fan out from the tip of the orrery's axis.
    for (const size_t post : {0, 1, 4, 5}) {
        lamps.add(make_garland(kOrreryCentre + glm::vec3(0, 3.2F, 0), top(post), false), glm::mat4(1));
    }
    return lamps;
}

Assembly make_tree(glm::vec3 leaf_tint, Random& random) {
    constexpr int kSprays = 60;
    constexpr glm::vec3 kFork{0, 1.7F, 0};
    Assembly tree;
    tree.add(Finish::kBrick, glm::vec3(1), box(1.1F, 0.45F, 1.1F), at(0, 0.22F, 0));
    tree.add(Finish::kPaint, tint::kWood, rod({0, 0, 0}, kFork, 0.08F, 6));
    for (int spray = 0; spray < kSprays; ++spray) {
        const float elevation = std::asin(random.between(-0.7F, 1));
        const glm::mat4 facing = about_y(random.between(0, kTurn)) * about_x(-elevation);
        const glm::mat4 placement = at(0, 2.8F, 0) * facing * at(0, 0, random.between(0.45F, 1.1F));
        tree.add(Finish::kLeaves, leaf_tint * random.between(0.6F, 1.3F), card(1.15F, 1.15F),
                 placement * about_x(random.within(0.6F)));
        if (spray % 4 == 0) {
            tree.add(Finish::kPaint, tint::kWood, rod(kFork, placement[3], 0.025F, 3));
        }
    }
    return tree;
}

// Lines that shrink as an eye chart's do.
Assembly make_sign(const std::vector<const char*>& lines, glm::vec3 board) {
    Assembly sign;
    sign.add(Finish::kMetal, tint::kBrass, box(1.9F, 1.4F, 0.05F), at(0, 1.35F, 0));
    sign.add(Finish::kPaint, board, box(1.8F, 1.3F, 0.07F), at(0, 1.35F, 0));
    for (const float x : {-0.7F, 0.7F}) {
        sign.add(Finish::kGloss, tint::kIron, rod({x, 0, 0}, {x, 0.7F, 0}, 0.03F));
    }
    float height = 0.25F;
    float y = 1.77F;
    for (const char* line : lines) {
        sign.add(Finish::kLight, tint::kWhite * 1.3F, text(line, height), at(0, y, 0.04F));
        y -= 0.8F * height + 0.1F;
        height = 0.04F + 0.45F * height;
    }
    return sign;
}

}  // namespace

Assembly make_square() {
    Assembly square = make_plinth();
    square.add(make_lamps(), glm::mat4(1));
    square.add(make_sign({"VERNIER", "Orrery Square", "The fair opens daily", "from dusk until midnight",
                          "Please keep off the track"},
                         tint::kNavy),
               at(-3.6F, 0, 3.4F) * about_y(0.25F));
    square.add(
        make_sign({"TRAINS", "Platform 1", "18:05  18:20  18:35", "19:05  19:20  19:35", "Tickets from the driver"},
                  tint::kTeal * 0.3F),
        at(5, 0, 1.2F) * about_y(-0.25F));

    constexpr glm::vec3 kAutumn{0.85F, 0.26F, 0.04F};
    constexpr glm::vec3 kGreen{0.2F, 0.36F, 0.06F};
    Random random(1);
    square.add(make_tree(kAutumn, random), at(-8.9F, 0, -2.4F));
    square.add(make_tree(kGreen, random), at(-7.3F, 0, -9.5F));
    square.add(make_tree(kGreen, random), at(8.8F, 0, -3.5F));
    square.add(make_ground(), glm::mat4(1));
    return square;
}

}  // namespace vernier::tools::render
