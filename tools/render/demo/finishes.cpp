// The textures are patterns over the unit square that repeat without a seam. Their numbers were chosen by eye.
#include "render/demo/finishes.hpp"

#include <glm/gtc/color_space.hpp>
#include <glm/gtc/noise.hpp>

#include "render/demo/shapes.hpp"

namespace vernier::tools::render {
namespace {

using Pattern = glm::vec4 (*)(glm::vec2 uv);

// About -1 to 1, with `cells` features across the square.
float noise(glm::vec2 uv, float cells) { return glm::perlin(uv * cells, glm::vec2(cells)); }

// 0 to 1, unrelated from cell to cell.
float cell_hash(glm::vec2 cell, uint32_t salt) {
    uint32_t bits = (static_cast<uint32_t>(cell.x) * 131 + static_cast<uint32_t>(cell.y)) * 16 + salt + 1;
    for (int round = 0; round < 2; ++round) {
        bits *= 0x9e3779b1U;
        bits ^= bits >> 15U;
    }
    return static_cast<float>(bits >> 16U) / UINT16_MAX;
}

struct Block {
    glm::vec2 cell;
    glm::vec2 inside;  // 0 to 1 across the block.
    float joint;       // The distance to the nearest joint, in block heights.
};

// Rows of blocks, every other one shifted by half a block.
Block running_bond(glm::vec2 uv, glm::vec2 count) {
    glm::vec2 p = uv * count;
    p.x = glm::mod(p.x + std::floor(p.y) / 2, count.x);
    const glm::vec2 inside = glm::fract(p);
    const glm::vec2 to_edge = glm::min(inside, 1.0F - inside) * glm::vec2(count.y / count.x, 1);
    return {glm::floor(p), inside, std::min(to_edge.x, to_edge.y)};
}

glm::vec4 paving(glm::vec2 uv) {
    const Block block = running_bond(uv, {10, 14});
    const glm::vec3 stone =
        glm::mix(glm::vec3(0.3F, 0.3F, 0.33F), glm::vec3(0.5F, 0.4F, 0.31F), cell_hash(block.cell, 0));
    const float shade = 0.7F + 0.5F * cell_hash(block.cell, 1) + 0.18F * noise(uv, 96);
    return {stone * shade * glm::mix(0.25F, 1.0F, glm::smoothstep(0.02F, 0.09F, block.joint)), 1};
}

glm::vec4 brick(glm::vec2 uv) {
    const Block block = running_bond(uv, {3, 8});
    const glm::vec3 clay =
        glm::mix(glm::vec3(0.26F, 0.06F, 0.035F), glm::vec3(0.52F, 0.19F, 0.09F), cell_hash(block.cell, 0));
    return {glm::mix(tint::kStone, clay * (1 + 0.2F * noise(uv, 32)), glm::smoothstep(0.06F, 0.1F, block.joint)), 1};
}

glm::vec4 roof_tiles(glm::vec2 uv) {
    const Block block = running_bond(uv, {4, 4});
    const float arch = std::sin(block.inside.x * kTurn / 2);
    return {
        glm::vec3((0.3F + 0.7F * arch) * (0.4F + 0.6F * block.inside.y) * (0.65F + 0.35F * cell_hash(block.cell, 0))),
        1};
}

glm::vec4 plaster(glm::vec2 uv) { return {glm::vec3(0.85F + 0.06F * noise(uv, 4) + 0.1F * noise(uv, 24)), 1}; }

glm::vec4 stripes(glm::vec2 uv) { return {glm::vec3(glm::fract(uv.x * 3) < 0.5F ? 1.0F : 0.12F), 1}; }

// A scale of ten divisions, with longer marks at the fifth and the tenth.
glm::vec4 graduations(glm::vec2 uv) {
    const float division = std::floor(uv.x * 10);
    const float length = division == 0 ? 0.9F : division == 5 ? 0.65F : 0.42F;
    return {glm::vec3(glm::fract(uv.x * 10) < 0.28F && uv.y < length ? 0.04F : 1.0F), 1};
}

// A round spray of leaves, which spiral outwards by the golden angle.
glm::vec4 leaves(glm::vec2 uv) {
    constexpr int kLeaves = 40;
    constexpr float kGoldenAngle = 2.39996F;
    constexpr float kHalfLength = 0.085F;
    for (int leaf = 0; leaf < kLeaves; ++leaf) {
        const auto rank = static_cast<float>(leaf);
        const glm::vec2 centre = 0.5F + 0.41F * std::sqrt(rank / kLeaves) *
                                            glm::vec2(std::cos(rank * kGoldenAngle), std::sin(rank * kGoldenAngle));
        if (glm::distance(uv, centre) < kHalfLength) {
            const glm::vec2 p = about_z(kTurn * cell_hash({rank, 0}, 0)) * glm::vec4((uv - centre) / kHalfLength, 0, 0);
            if (std::abs(p.y) < 0.5F * (1 - p.x * p.x)) {
                return {glm::vec3(0.5F + 0.5F * cell_hash({rank, 0}, 1)), 1};
            }
        }
    }
    return {glm::vec3(0.7F), 0};
}

size_t add_texture(Scene& scene, uint32_t side, Pattern pattern) {
    Texels texels({side, side});
    for (uint32_t y = 0; y < side; ++y) {
        for (uint32_t x = 0; x < side; ++x) {
            const glm::vec4 color =
                glm::convertLinearToSRGB(pattern((glm::vec2(x, y) + 0.5F) / static_cast<float>(side)));
            for (int channel = 0; channel < 4; ++channel) {
                texels.at(x, y, channel) = static_cast<uint8_t>(std::lround(color[channel] * UINT8_MAX));
            }
        }
    }
    scene.textures.push_back({std::move(texels)});
    return scene.textures.size() - 1;
}

}  // namespace

void add_finishes(Scene& scene) {
    const std::map<Finish, Material> materials{
        {Finish::kLight, {.unlit = true}},
        {Finish::kPaint, {.roughness = 0.7F}},
        {Finish::kGloss, {.roughness = 0.3F}},
        {Finish::kMetal, {.roughness = 0.45F, .metallic = 0.75F}},
        {Finish::kGraduatedMetal,
         {.base_color_texture = add_texture(scene, 256, graduations), .roughness = 0.45F, .metallic = 0.6F}},
        {Finish::kCloth, {.double_sided = true}},
        {Finish::kStripedCloth, {.base_color_texture = add_texture(scene, 128, stripes), .double_sided = true}},
        {Finish::kLeaves,
         {.base_color_texture = add_texture(scene, 256, leaves), .alpha_cutoff = 0.4F, .double_sided = true}},
        {Finish::kPlaster, {.base_color_texture = add_texture(scene, 128, plaster)}},
        {Finish::kBrick, {.base_color_texture = add_texture(scene, 256, brick)}},
        {Finish::kRoofTiles, {.base_color_texture = add_texture(scene, 128, roof_tiles), .roughness = 0.6F}},
        {Finish::kPaving, {.base_color_texture = add_texture(scene, 512, paving), .roughness = 0.55F}},
    };
    for (const auto& [finish, material] : materials) {
        scene.materials.push_back(material);
    }
}

void Assembly::add(Finish finish, glm::vec3 tint, const Mesh& part, const glm::mat4& placement) {
    meshes_[finish].append(part, placement, tint);
}

void Assembly::add(const Assembly& parts, const glm::mat4& placement) {
    for (const auto& [finish, mesh] : parts.meshes_) {
        meshes_[finish].append(mesh, placement);
    }
}

void Assembly::place_in(Scene& scene, const Motion& motion) const {
    for (const auto& [finish, mesh] : meshes_) {
        scene.objects.push_back({mesh, static_cast<size_t>(finish), motion});
    }
}

}  // namespace vernier::tools::render
