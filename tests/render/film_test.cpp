// What the renderer writes must mean what docs/sequence-format.md says, since upscalers are trained and judged on it.
#include "render/film.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "render/demo/demo_scene.hpp"
#include "render/demo/shapes.hpp"
#include "support/gpu_test.hpp"

namespace vernier::tests {
namespace {

using namespace tools;
using namespace tools::render;

// Looking down -z from a camera at rest.
FilmSettings head_on() {
    return {.display_size = {96, 64}, .bloom = 0, .shot = {.azimuth = 0, .orbit_speed = 0, .dolly_speed = 0}};
}

Scene scene_of(Mesh mesh, const Material& material = {.unlit = true}, Motion motion = {}) {
    return {.materials = {material}, .objects = {{std::move(mesh), 0, std::move(motion)}}, .tilt = 0};
}

glm::mat4 world_to_clip(const FrameParameters& frame) {
    return glm::make_mat4(frame.projection.data()) * glm::make_mat4(frame.view.data());
}

glm::vec2 extent(Size size) { return {size.width, size.height}; }

// In render pixels, without jitter.
glm::vec2 project(const FrameParameters& frame, glm::vec4 world) {
    const glm::vec4 clip = world_to_clip(frame) * world;
    return (glm::vec2(clip.x, -clip.y) / clip.w + 1.0F) / 2.0F * extent(frame.render_size);
}

glm::vec2 sample_position(const FrameParameters& frame, uint32_t x, uint32_t y) {
    return glm::vec2(x, y) + 0.5F - glm::make_vec2(frame.jitter.data());
}

// Homogeneous, so that the sky is a point too.
glm::vec4 unproject(const FrameParameters& frame, glm::vec2 position, float depth) {
    const glm::vec2 ndc = position / extent(frame.render_size) * 2.0F - 1.0F;
    return glm::inverse(world_to_clip(frame)) * glm::vec4(ndc.x, -ndc.y, depth, 1);
}

glm::vec2 motion_at(const FrameImages& images, uint32_t x, uint32_t y) {
    return {static_cast<float>(images.motion.at(x, y, 0)), static_cast<float>(images.motion.at(x, y, 1))};
}

void for_each_pixel(Size size, const std::function<void(uint32_t, uint32_t)>& visit) {
    for (uint32_t y = 0; y < size.height; ++y) {
        for (uint32_t x = 0; x < size.width; ++x) {
            visit(x, y);
        }
    }
}

// The distance between each pixel's motion and what its depth and the matrices give for a point at rest.
std::vector<float> disagreement_with_camera(Film& film, uint32_t index) {
    const FrameParameters frame = film.parameters(index);
    const FrameImages images = film.inputs(index);
    std::vector<float> distances;
    for_each_pixel(frame.render_size, [&](uint32_t x, uint32_t y) {
        const glm::vec2 now = sample_position(frame, x, y);
        const glm::vec2 before = project(film.parameters(index - 1), unproject(frame, now, images.depth.at(x, y)));
        distances.push_back(glm::distance(motion_at(images, x, y), before - now));
    });
    return distances;
}

// A square whose red and green are 1 + its x and y.
Mesh coordinate_square() {
    Mesh mesh = rectangle(2, 2);
    for (Vertex& vertex : mesh.vertices) {
        vertex.color = {1 + vertex.position.x, 1 + vertex.position.y, 0, 1};
    }
    return mesh;
}

using FilmTest = GpuTest;

TEST_F(FilmTest, MotionOfThingsAtRestFollowsFromDepthAndMatrices) {
    Scene scene = scene_of(box(1, 1, 1));
    scene.tilt = 0.5F;
    Film film(device_, scene, {.display_size = {96, 64}, .shot = {.orbit_speed = 3, .dolly_speed = 1}});
    EXPECT_LT(std::ranges::max(disagreement_with_camera(film, 3)), 0.01F);

    const FrameImages images = film.inputs(3);
    EXPECT_EQ(images.depth.at(0, 0), 0);
    EXPECT_GT(glm::length(motion_at(images, 0, 0)), 1);
    EXPECT_GT(images.depth.at(24, 16), 0);
}

TEST_F(FilmTest, MotionLeadsBackToWhereAMovingSurfaceWas) {
    const Motion motion = [](float time) { return at(2 * time, time, 0) * about_z(4 * time); };
    const Scene scene = scene_of(rectangle(1, 1), {}, motion);
    Film film(device_, scene, head_on());
    const FrameParameters frame = film.parameters(2);
    const FrameImages images = film.inputs(2);
    int covered = 0;
    for_each_pixel(frame.render_size, [&](uint32_t x, uint32_t y) {
        glm::vec2 expected(0);
        if (const float depth = images.depth.at(x, y); depth > 0) {
            const glm::vec2 now = sample_position(frame, x, y);
            const glm::vec4 before =
                motion(kFrameSeconds) * glm::inverse(motion(2 * kFrameSeconds)) * unproject(frame, now, depth);
            expected = project(frame, before) - now;
            ++covered;
        }
        EXPECT_LT(glm::distance(motion_at(images, x, y), expected), 0.005F) << x << ", " << y;
    });
    EXPECT_GT(covered, 100);
}

TEST_F(FilmTest, APixelHoldsTheSceneAtItsCentreMinusTheJitter) {
    const Scene scene = scene_of(coordinate_square());
    Film film(device_, scene, head_on());
    glm::vec2 largest_jitter(0);
    for (uint32_t index = 0; index < 6; ++index) {
        const FrameParameters frame = film.parameters(index);
        const FrameImages images = film.inputs(index);
        const glm::vec4 seen(images.color.at(30, 9, 0) - 1, images.color.at(30, 9, 1) - 1, 0, 1);
        EXPECT_LT(glm::distance(project(frame, seen), sample_position(frame, 30, 9)), 0.04F) << index;
        EXPECT_GT(seen.y, 0) << "the top of the picture is up";
        EXPECT_EQ(frame.reset, index == 0);
        largest_jitter = glm::max(largest_jitter, glm::abs(glm::make_vec2(frame.jitter.data())));
    }
    EXPECT_GT(std::min(largest_jitter.x, largest_jitter.y), 0.2F);
}

TEST_F(FilmTest, DepthIsNearOverDistance) {
    const Scene scene = scene_of(rectangle(1, 1));
    Film film(device_, scene, head_on());
    const DepthConvention convention = film.depth_convention();
    const float distance = -film.parameters(0).view[14];
    EXPECT_TRUE(convention.reversed && !convention.far_plane);
    EXPECT_NEAR(film.inputs(0).depth.at(24, 16), convention.near_plane / distance, 1e-6F);
}

TEST_F(FilmTest, AReferencePixelIsTheMeanOverItsSquare) {
    // Only the square has any red to speak of, so red is coverage.
    constexpr float kRed = 1000;
    constexpr float kSide = 0.7F;
    const glm::mat4 placement = at(0.2F, 0.1F, 0) * about_z(0.3F);
    Mesh mesh;
    mesh.append(rectangle(kSide, kSide), placement, {kRed, 0, 0});
    const Scene scene = scene_of(mesh);
    Film film(device_, scene, head_on());
    const ColorImage reference = film.reference(1);

    float area = 0;
    glm::vec2 moment(0);
    int partly_covered = 0;
    for_each_pixel(reference.size(), [&](uint32_t x, uint32_t y) {
        const float coverage = reference.at(x, y) > kRed / 100 ? reference.at(x, y) / kRed : 0;
        area += coverage;
        moment += coverage * (glm::vec2(x, y) + 0.5F);
        partly_covered += coverage > 0.1F && coverage < 0.9F ? 1 : 0;
    });
    const auto on_display = [&](float x) {
        return 2.0F * project(film.parameters(1), placement * glm::vec4(x, 0, 0, 1));
    };
    const float side = glm::distance(on_display(0), on_display(kSide));
    EXPECT_NEAR(area, side * side, 2);
    EXPECT_LT(glm::distance(moment / area, on_display(0)), 0.02F);
    EXPECT_GT(partly_covered, 2 * side);
}

TEST_F(FilmTest, ParticlesMarkTheReactiveMaskAndLeaveDepthAndMotion) {
    Scene scene = scene_of(rectangle(4, 4), {}, [](float time) { return at(time, 0, 0); });
    const FrameImages without = Film(device_, scene, head_on()).inputs(1);
    scene.particles = [](float /*time*/) {
        return std::vector<Particle>{{{0, 0, 0.5F}, 0.3F, {0, 0, 0}, 0.5F}, {{0.8F, 0, -0.5F}, 0.3F, {9, 9, 9}, 1}};
    };
    const FrameImages with = Film(device_, scene, head_on()).inputs(1);
    EXPECT_NEAR(with.reactive.at(24, 16), 0.5F, 0.05F);
    EXPECT_NEAR(with.color.at(24, 16) / without.color.at(24, 16), 0.5F, 0.05F);
    EXPECT_EQ(with.reactive.at(34, 16), 0) << "the second particle is hidden";
    EXPECT_TRUE(with.depth == without.depth && with.motion == without.motion);
}

TEST_F(FilmTest, MaskedSurfacesLetThroughBothSightAndSunlight) {
    FilmSettings settings = head_on();
    settings.shot.sun_azimuth = -kTurn / 8;
    settings.shot.sun_elevation = 0;
    // The card's shadow falls at the centre of a wall.
    Scene scene = scene_of(rectangle(2, 2), {});
    scene.shadowed.radius = 2;
    const FrameImages bare = Film(device_, scene, settings).inputs(0);
    scene.objects.push_back({rectangle(0.4F, 0.4F), 1, [](float /*time*/) { return at(-0.5F, 0, 0.5F); }});
    scene.materials.push_back({.base_color = {1, 1, 1, 0.6F}, .alpha_cutoff = 0.5F});
    EXPECT_LT(Film(device_, scene, settings).inputs(0).color.at(24, 16), bare.color.at(24, 16) / 2);
    scene.materials.back().base_color.a = 0.4F;
    EXPECT_TRUE(Film(device_, scene, settings).inputs(0).color == bare.color);
}

TEST_F(FilmTest, BloomGivesInputAndReferenceTheSameGlow) {
    const Scene scene = scene_of(rectangle(0.3F, 0.3F), {.base_color = {0, 2000, 0, 1}, .unlit = true});
    FilmSettings settings = head_on();
    settings.display_size = {400, 300};
    settings.reference_samples = 1;
    settings.bloom = 0.1F;
    Film film(device_, scene, settings);
    // Beside the square, which is 40 display pixels wide.
    const float glow = film.reference(0).at(230, 150, 1);
    EXPECT_GT(glow, 3);
    EXPECT_NEAR(film.inputs(0).color.at(115, 75, 1), glow, 0.2F * glow);
}

TEST_F(FilmTest, TheDemoSceneHasMovingObjectsParticlesAndHighlights) {
    const Scene scene = make_demo_scene();
    Film film(device_, scene, {.display_size = {320, 180}, .reference_samples = 2});
    const auto distances = disagreement_with_camera(film, 1);
    const auto moving = std::ranges::count_if(distances, [](float distance) { return distance > 0.02F; });
    EXPECT_GT(moving, std::ssize(distances) / 100);
    EXPECT_LT(moving, std::ssize(distances) / 5);

    const FrameImages images = film.inputs(1);
    EXPECT_GT(std::ranges::max(images.reactive.values()), 0.5F);
    EXPECT_GT(std::ranges::max(images.color.values()), 10);
    const ColorImage reference = film.reference(1);
    EXPECT_TRUE(std::ranges::all_of(reference.values(), [](Half value) { return value.isFinite() && value >= 0; }));
    EXPECT_TRUE(film.inputs(1).color == images.color);
}

TEST_F(FilmTest, DrawsTheSmallestPictures) {
    const Scene scene = scene_of(rectangle(99, 999), {.base_color = {0.5F, 0, 0, 1}, .unlit = true});
    for (const Size size : {Size{1, 1}, Size{1, 40}, Size{40, 1}}) {
        Film film(device_, scene, {.display_size = size, .scale = 3, .reference_samples = 2, .shot = head_on().shot});
        EXPECT_NEAR(film.inputs(0).color.at(0, 0), 0.5F, 0.01F) << to_string(size);
        EXPECT_NEAR(film.reference(0).at(0, 0), 0.5F, 0.01F) << to_string(size);
    }
}

}  // namespace
}  // namespace vernier::tests
