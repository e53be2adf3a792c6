// Everything in the square that moves.
#include <array>
#include <glm/common.hpp>

#include "render/demo/parts.hpp"
#include "render/random.hpp"

namespace vernier::tools::render {
namespace {

constexpr glm::vec3 kFunnelTop{0.42F, 1.02F, 0};

// A car's placement. Cars are built facing +x, and car 0 leads.
glm::mat4 on_track(int car, float time) {
    constexpr float kRadiansPerSecond = 0.42F;
    constexpr float kRadiansPerCar = 0.4F;
    return about_y(0.2F + kRadiansPerSecond * time - kRadiansPerCar * static_cast<float>(car)) *
           at(0, 0.085F, kTrackRadius);
}

Assembly make_chassis() {
    Assembly chassis;
    chassis.add(Finish::kPaint, tint::kIron, box(1.42F, 0.04F, 0.08F), at(0, 0.2F, 0));
    chassis.add(Finish::kPaint, tint::kIron, box(1.2F, 0.09F, 0.44F), at(0, 0.24F, 0));
    for (const float x : {-0.38F, 0.38F}) {
        for (const float z : {-0.25F, 0.25F}) {
            const glm::mat4 axle = at(x, 0.14F, z) * about_x(kTurn / 4);
            chassis.add(Finish::kMetal, tint::kBrass, hoop(0.125F, 0.03F, 0.05F, 12), axle);
            chassis.add(Finish::kPaint, tint::kRed, hoop(0.055F, 0.11F, 0.03F, 12), axle);
        }
    }
    return chassis;
}

// Walls, lit windows and a roof, standing on the chassis.
Assembly make_cabin(glm::vec3 paint, float length, int windows) {
    Assembly cabin;
    cabin.add(Finish::kGloss, paint, box(length, 0.6F, 0.52F), at(0, 0.58F, 0));
    cabin.add(Finish::kPaint, tint::kWhite, box(length + 0.1F, 0.05F, 0.62F), at(0, 0.9F, 0));
    cabin.add(Finish::kMetal, tint::kBrass, box(length + 0.01F, 0.015F, 0.53F), at(0, 0.55F, 0));
    for (int window = 0; window < windows; ++window) {
        const float x = length * ((static_cast<float>(window) + 0.5F) / static_cast<float>(windows) - 0.5F);
        cabin.add(Finish::kLight, tint::kLamplight * 2.5F, box(0.18F, 0.2F, 0.53F), at(x, 0.72F, 0));
    }
    return cabin;
}

Assembly make_engine() {
    Assembly engine = make_chassis();
    engine.add(make_cabin(tint::kRed, 0.42F, 1), at(-0.38F, 0, 0));
    const glm::mat4 boiler = at(-0.2F, 0.5F, 0) * about_z(-kTurn / 4);
    engine.add(Finish::kGloss, tint::kRed, lathe({{0.22F, 0}, {0.22F, 0.76F}, {0.15F, 0.83F}, {0, 0.85F}}, 16), boiler);
    for (const float along : {0.2F, 0.46F, 0.74F}) {
        engine.add(Finish::kMetal, tint::kBrass, hoop(0.22F, 0.02F, 0.03F, 16), boiler * at(0, along, 0));
    }
    engine.add(Finish::kGloss, tint::kIron,
               lathe({{0.06F, -0.35F}, {0.06F, -0.15F}, {0.12F, -0.03F}, {0.1F, 0}, {0, 0}}, 10), at(kFunnelTop));
    engine.add(Finish::kMetal, tint::kBrass, sphere(0.09F, 10), at(0.1F, 0.74F, 0));
    engine.add(Finish::kLight, {30, 24, 14}, sphere(0.06F, 8), at(0.66F, 0.55F, 0));
    return engine;
}

Assembly make_carriage(glm::vec3 paint, const char* lettering) {
    Assembly carriage = make_chassis();
    carriage.add(make_cabin(paint, 1.15F, 4), glm::mat4(1));
    for (const float side : {0.0F, kTurn / 2}) {
        carriage.add(Finish::kPaint, tint::kWhite, text(lettering, 0.13F), about_y(side) * at(0, 0.42F, 0.265F));
    }
    return carriage;
}

void add_smoke(std::vector<Particle>& particles, float time) {
    constexpr int kPuffs = 28;
    constexpr float kLifetime = 1.9F;
    Random random(1);
    for (int puff = 0; puff < kPuffs; ++puff) {
        const float age = glm::fract(time / kLifetime + static_cast<float>(puff) / kPuffs);
        const glm::vec3 drift{random.within(0.25F), random.between(0.6F, 1.1F), random.within(0.25F)};
        const glm::vec3 source = on_track(0, time - age * kLifetime) * glm::vec4(kFunnelTop, 1);
        const float opacity = 0.6F * (1 - age) * (1 - age) * glm::smoothstep(0.0F, 0.03F, age);
        particles.push_back({source + drift * std::sqrt(age), 0.1F + 0.5F * age, tint::kWhite * opacity, opacity});
    }
}

void add_sparks(std::vector<Particle>& particles, float time) {
    constexpr int kSparks = 170;
    constexpr float kLifetime = 3.2F;
    Random random(2);
    for (int spark = 0; spark < kSparks; ++spark) {
        const float age = glm::fract(time / kLifetime + random.between(0, 1));
        const glm::vec3 reach{random.within(2), random.between(-0.5F, 3.2F), random.within(2)};
        const glm::vec3 swirl = about_y(2 * age) * glm::vec4(reach * age, 0);
        particles.push_back(
            {kOrreryCentre + swirl, random.between(0.02F, 0.045F), tint::kLamplight * 14.0F * (1 - age) * (1 - age)});
    }
}

}  // namespace

void add_orrery(Scene& scene) {
    const glm::mat4 centre = at(kOrreryCentre);
    Assembly frame;
    frame.add(Finish::kLight, {110, 40, 8}, sphere(0.28F, 24), centre);
    frame.add(Finish::kMetal, tint::kBrass, rod({0, -2, 0}, {0, 3.3F, 0}, 0.02F, 6), centre);
    frame.add(Finish::kMetal, tint::kBrass, sphere(0.07F, 10), centre * at(0, 3.3F, 0));
    frame.add(Finish::kGraduatedMetal, tint::kBrass, hoop(1.8F, 0.2F, 0.06F, 64, 12), centre * about_x(kTurn / 4));
    frame.place_in(scene);

    struct Ring {
        float radius;
        float lean;
        float radians_per_second;
        glm::vec3 planet;
    };
    for (const Ring& ring : {Ring{1.62F, 0.42F, 0.3F, tint::kTeal * 2.0F}, Ring{1.36F, -1.0F, -0.5F, tint::kRed},
                             Ring{1.08F, 0.8F, 0.8F, {0.1F, 0.25F, 0.8F}}, Ring{0.78F, -0.45F, -1.2F, tint::kWhite}}) {
        Assembly parts;
        parts.add(Finish::kGraduatedMetal, tint::kBrass,
                  hoop(ring.radius, 0.03F, 0.11F * ring.radius, 56, std::round(7 * ring.radius)));
        parts.add(Finish::kMetal, tint::kBrass, rod({-ring.radius, 0, 0}, {ring.radius, 0, 0}, 0.008F));
        parts.add(Finish::kGloss, ring.planet, sphere(0.12F * ring.radius, 16), at(ring.radius, 0, 0));
        parts.place_in(scene, [=](float time) {
            const float angle = ring.radians_per_second * time;
            return centre * about_y(angle / 2) * about_x(0.3F) * about_z(ring.lean) * about_y(angle + 9 * ring.radius);
        });
    }
}

void add_train(Scene& scene) {
    const std::array cars{make_engine(), make_carriage(tint::kTeal, "FIRST"), make_carriage(tint::kRed, "SECOND"),
                          make_carriage(tint::kNavy * 3.0F, "THIRD")};
    for (int car = 0; car < std::ssize(cars); ++car) {
        cars[car].place_in(scene, [car](float time) { return on_track(car, time); });
    }
}

void add_ferris_wheel(Scene& scene) {
    constexpr float kRadius = 8;
    constexpr int kSpokes = 16;
    constexpr float kSpokeAngle = kTurn / kSpokes;
    constexpr float kRadiansPerSecond = 0.09F;
    const glm::mat4 hub = at(7.5F, 9.6F, -27) * about_y(-0.3F);

    Assembly legs;
    for (const float x : {-4.0F, 4.0F}) {
        legs.add(Finish::kPaint, tint::kWhite, rod({0, 0, -0.8F}, {x, -9.6F, -2}, 0.16F), hub);
    }
    legs.place_in(scene);

    Assembly wheel;
    wheel.add(Finish::kLight, {9, 1.2F, 2.2F}, sphere(0.45F, 12));
    for (const float radius : {0.6F * kRadius, 0.9F * kRadius, kRadius}) {
        wheel.add(Finish::kPaint, tint::kWhite, hoop(radius, 0.07F, 0.07F, 3 * kSpokes), about_x(kTurn / 4));
    }
    for (int spoke = 0; spoke < kSpokes; ++spoke) {
        const glm::mat4 turned = about_z(kSpokeAngle * static_cast<float>(spoke));
        wheel.add(Finish::kPaint, tint::kWhite, rod({0, 0, 0}, {kRadius, 0, 0}, 0.04F, 3), turned);
        wheel.add(Finish::kPaint, tint::kWhite,
                  rod({0.6F * kRadius, 0, 0}, about_z(kSpokeAngle)[0] * 0.9F * kRadius, 0.022F, 3), turned);
        wheel.add(Finish::kLight, spoke % 2 == 0 ? glm::vec3(6, 0.7F, 1.4F) : glm::vec3(0.6F, 3.5F, 6),
                  rod({0.2F * kRadius, 0, 0.1F}, {0.58F * kRadius, 0, 0.1F}, 0.055F, 3), turned);

        Assembly gondola;
        const glm::vec3 paint = spoke % 2 == 0 ? tint::kRed : tint::kYellow;
        gondola.add(Finish::kPaint, paint, lathe({{0, -1.3F}, {0.4F, -1.25F}, {0.55F, -0.8F}, {0, -0.8F}}, 8));
        gondola.add(Finish::kLight, tint::kLamplight * 2.5F, lathe({{0.4F, -0.8F}, {0.4F, -0.4F}}, 8));
        gondola.add(Finish::kPaint, paint, lathe({{0, -0.4F}, {0.6F, -0.4F}, {0, 0}}, 8));
        gondola.place_in(scene, [=](float time) {
            const glm::vec3 pivot = about_z(kRadiansPerSecond * time) * turned[0] * kRadius;
            return hub * at(pivot) * at(0, 0, 0.6F);
        });
    }
    wheel.place_in(scene, [=](float time) { return hub * about_z(kRadiansPerSecond * time); });
}

std::vector<Particle> demo_particles(float time) {
    std::vector<Particle> particles;
    add_smoke(particles, time);
    add_sparks(particles, time);
    return particles;
}

}  // namespace vernier::tools::render
