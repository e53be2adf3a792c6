// Our implementation of NVIDIA Image Scaling, to compare with on any device.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "shaders/nis_edges_compute.h"
#include "shaders/nis_edges_fragment.h"
#include "shaders/nis_resolve_compute.h"
#include "shaders/nis_resolve_fragment.h"
#include "techniques/classic/classic.hpp"
#include "techniques/common/transform.hpp"

namespace vernier::nis {
namespace {

using namespace classic;
using namespace shaders;

#include "techniques/nis/interface.h"

constexpr auto kPasses = in_both_stages({
    kEncodeStep,
    {"edges", nullptr, kNisEdgesFragment, kNisEdgesCompute, kEdgesBindings},
    {"resolve", nullptr, kNisResolveFragment, kNisResolveCompute, kResolveBindings},
});

using Taps = std::array<double, 6>;

// A function of each tap's distance from a pixel that lies `t` past their middle.
Taps at_taps(double t, auto function) {
    Taps taps{-2.5, -1.5, -0.5, 0.5, 1.5, 2.5};
    std::ranges::transform(taps, taps.begin(), [&](double place) { return function(place - t); });
    return taps;
}

double sum_of(const Taps& taps) { return std::accumulate(taps.begin(), taps.end(), 0.0); }

double sinc(double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); }

// Lanczos's filter of three lobes, made to sum to 1.
Taps interpolation_taps(double t) {
    const auto lanczos = [](double x) { return sinc(x) * sinc(x / 3); };
    const double sum = sum_of(at_taps(t, lanczos));
    return at_taps(t, [&](double x) { return lanczos(x) / sum; });
}

// A Gaussian's second derivative, made to sum to 0. Its width and gain give the published strength of sharpening.
Taps detail_taps(double t) {
    constexpr double kDeviation = 0.62;  // samples
    constexpr double kGain = 3.05;
    const auto bell = [](double x) { return std::exp(-x * x / (2 * kDeviation * kDeviation)); };
    const double variance = sum_of(at_taps(t, [&](double x) { return x * x * bell(x); })) / sum_of(at_taps(t, bell));
    return at_taps(t, [&](double x) { return kGain * (variance - x * x) * bell(x); });
}

// The polynomials that equal a filter at six phases, and so keep its sum at all. The phases are Chebyshev's, stretched
// to take in both ends, where interpolation must give the sample itself.
Bank bank_of(Taps (*filter)(double t)) {
    constexpr std::array kNodes{0.134, 0.366, 0.5};
    std::array<std::array<float, 3>, 3> even{};  // by power, then by tap
    std::array<std::array<float, 3>, 3> odd{};
    for (size_t node = 0; node < 3; ++node) {
        const double t = kNodes[node];
        const double a = std::pow(kNodes[(node + 1) % 3], 2);
        const double b = std::pow(kNodes[(node + 2) % 3], 2);
        const std::array lagrange{a * b, -(a + b), 1.0};
        const Taps taps = filter(t);
        for (size_t power = 0; power < 3; ++power) {
            const double share = lagrange[power] / (2 * (t * t - a) * (t * t - b));
            for (size_t tap = 0; tap < 3; ++tap) {
                even[power][tap] += static_cast<float>(share * (taps[3 + tap] + taps[2 - tap]));
                odd[power][tap] += static_cast<float>(share * (taps[3 + tap] - taps[2 - tap]) / t);
            }
        }
    }
    const auto row = [](const std::array<float, 3>& taps) { return vec4{taps[0], taps[1], taps[2], 0}; };
    return {{row(even[0]), row(even[1]), row(even[2])}, {row(odd[0]), row(odd[1]), row(odd[2])}};
}

// The published slider: a straight line on each side of its middle.
float along_slider(float sharpness, float at_zero, float at_half, float at_one) {
    return std::lerp(at_half, sharpness < 0.5F ? at_zero : at_one, std::abs(2 * sharpness - 1));
}

void plan_frame(const Frame& frame, Plan& plan) {
    static const Bank interpolation = bank_of(interpolation_taps);
    static const Bank detail = bank_of(detail_taps);
    const Region source = source_region(frame);
    const float sharpness = frame.sharpness;
    plan.set_viewport(kPasses.front(), {}, encoded_size(frame));  // the encode draw
    plan.set_constants(Constants{
        .mapping = plan_mapping(frame),
        .interpolation = interpolation,
        .detail = detail,
        .position_to_source =
            Transform::to_uv(to_vec2(source.image_size), to_vec2(source.offset) + splat(0.5F)).packed(),
        .source_uv_bounds = source.uv_bounds(),
        .position_to_luma = Transform::to_uv(to_vec2(frame.region(kLuma).image_size), splat(kBorder + 0.5F)).packed(),
        .in_shadows = {along_slider(sharpness, 0.025F, 1.6F, 2.725F), along_slider(sharpness, 0.2F, 0.5F, 0.875F)},
        .in_highlights = {std::max(along_slider(sharpness, -0.2F, 0.4F, 1.15F), 0.0F),
                          std::max(along_slider(sharpness, -0.02F, 0.14F, 0.34F), 0.1F)},
    });
}

}  // namespace

extern constexpr Technique kTechnique{
    .info = describe("vernier.nis", "NIS algorithm"),
    .passes = kPasses,
    .constant_bytes = sizeof(Constants),
    .plan = plan_frame,
};

}  // namespace vernier::nis
