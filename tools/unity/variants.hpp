// The techniques and variants that the package has, and the shader keywords that tell those apart.
#pragma once

#include "core/technique.hpp"
#include "unity/text.hpp"

namespace vernier::unity {

// A bit for each of kFlags.
using FlagBits = uint32_t;

struct Flag {
    const char* name;
    bool Variant::*field;
};

inline constexpr Flag kFlags[] = {
    {"tone_mapped", &Variant::tone_mapped},     {"metered_exposure", &Variant::metered_exposure},
    {"motion_image", &Variant::motion_image},   {"still_camera", &Variant::still_camera},
    {"reactive_mask", &Variant::reactive_mask}, {"sharpen", &Variant::sharpen},
    {"off_screen", &Variant::off_screen},       {"half_precision", &Variant::half_precision},
    {"upscale_alpha", &Variant::upscale_alpha}, {"single_pass", &Variant::single_pass},
    {"full_size", &Variant::full_size}};

// Holds where all of some flags are set, and none of some others.
struct When {
    FlagBits all = 0;
    FlagBits none = 0;

    [[nodiscard]] constexpr bool holds(FlagBits flags) const { return (flags & all) == all && (flags & none) == 0; }
};

struct Keyword {
    std::string name;
    When when;
    int group;  // no two of a group are on at once
};

const std::vector<Keyword>& keywords();

Variant variant_of(FlagBits flags);

using VariantTest = std::function<bool(const Variant&)>;

std::vector<FlagBits> those_of(const std::vector<FlagBits>& variants, const VariantTest& test);

// What passes the test, among these variants. Throws if a When cannot say that.
When when_among(const std::vector<FlagBits>& variants, const VariantTest& test);

struct Packaged {
    explicit Packaged(const Technique& of);

    const Technique* technique;
    std::string name;  // "ReactiveMask"
    std::vector<FlagBits> variants;
    std::vector<const Pass*> passes;  // its draws

    [[nodiscard]] std::vector<FlagBits> variants_of(const Pass& pass) const;
    // The library's constants, and then one that says whether the output is flipped.
    [[nodiscard]] size_t constant_vectors() const { return technique->constant_bytes / 16 + 1; }
    [[nodiscard]] bool has_half() const;
};

const std::vector<Packaged>& packaged_techniques();

// Whether the keyword changes the pass's shader.
bool matters(const Keyword& keyword, const Packaged& packaged, const Pass& pass);

// As colour attachments. The output comes first, since only there can it be the back buffer.
std::vector<const Binding*> targets_of(const Pass& pass);

}  // namespace vernier::unity
