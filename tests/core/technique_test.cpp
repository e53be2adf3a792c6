// The rules that every technique's table must keep for a backend to run it.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <vector>

#include "core/binding_numbers.hpp"
#include "core/forms.hpp"
#include "core/registry.hpp"
#include "core/setup.hpp"

namespace vernier::tests {
namespace {

void check_bindings(const Pass& pass, std::set<const Image*>& own_images) {
    std::set<uint32_t> sampled;
    std::set<uint32_t> targets;
    std::set<uint32_t> buffers;
    EXPECT_LE(pass.bindings.size(), kMaxBindings);
    for (const Binding& binding : pass.bindings) {
        const Image& image = *binding.image;
        SCOPED_TRACE(image.name);
        std::set<uint32_t>& images = binding.writes() ? targets : sampled;
        EXPECT_TRUE((image.is_buffer() ? buffers : images).insert(binding.slot).second);
        EXPECT_LT(binding_number(binding), kBindingNumbers);
        EXPECT_TRUE(!binding.previous || image.lifetime == Lifetime::kPingPong || image.lifetime == Lifetime::kLasting);
        if (image.lifetime == Lifetime::kHost) {
            EXPECT_EQ(binding.writes(), image.host == kOutputImage);
        } else {
            EXPECT_TRUE(!binding.writes() || binding.format == image.format);
            own_images.insert(&image);
        }
    }
    for (const uint32_t slot : sampled) {
        EXPECT_TRUE(slot > VNR_CONSTANTS_BINDING && slot < VNR_FIRST_STORAGE_BINDING) << slot;
    }
    EXPECT_TRUE(targets.empty() || *targets.rbegin() + 1 == targets.size());
    EXPECT_TRUE(buffers.empty() || pass.stage == VNR_STAGE_COMPUTE);
    EXPECT_LE(targets.size(), kMaxTargets);
}

void check_pass_in(const Technique& technique, const Pass& pass, const Variant& variant) {
    constexpr uint32_t kTargetsOfAnyDevice = 4;
    uint32_t targets = 0;
    bool has_input = false;  // which can stand in for an absent one
    for (const Binding& binding : pass.bindings) {
        if (!has_binding(technique, variant, binding)) {
            EXPECT_FALSE(binding.image->is_buffer()) << "a buffer has no stand-in";
            continue;
        }
        targets += binding.writes() ? 1 : 0;
        has_input |= !binding.writes();
        EXPECT_TRUE(binding.writes() || !pass.writes(*binding.image, variant) ||
                    (binding.previous && binding.image->lifetime == Lifetime::kPingPong));
        EXPECT_TRUE(!binding.writes() || pass.stage == VNR_STAGE_COMPUTE || binding.slot < kTargetsOfAnyDevice);
        EXPECT_FALSE(variant.off_screen && binding.image == &kHostColor && pass.writes(kHostOutput, variant));
    }
    EXPECT_TRUE(has_input && targets >= 1 && (targets <= kTargetsOfAnyDevice || technique.network != nullptr))
        << targets;
}

void check_variant(const Technique& technique, const Variant& variant) {
    uint32_t passes = 0;
    uint32_t output_writers = 0;
    std::set<const Image*> overwritten;
    for (const Pass& pass : technique.passes) {
        if (pass.runs_in(variant)) {
            SCOPED_TRACE(pass.name);
            check_pass_in(technique, pass, variant);
            EXPECT_EQ(output_writers, 0U) << "the pass that writes the output comes last";
            output_writers += pass.writes(kHostOutput, variant) ? 1 : 0;
            ++passes;
            for (const Binding& binding : pass.bindings) {
                if (binding.image->lifetime == Lifetime::kLasting && binding.applies_in(variant)) {
                    EXPECT_FALSE(binding.previous && overwritten.contains(binding.image)) << binding.image->name;
                    overwritten.insert(binding.writes() ? binding.image : nullptr);
                }
            }
        }
    }
    EXPECT_EQ(output_writers, 1U);
    EXPECT_LE(passes, VNR_MAX_PASSES);
}

// With the most inputs, the fewest, and each kind of alpha.
void check_variants(const Technique& technique, vnr_stage stage) {
    const vnr_upscaler& info = technique.info;
    const std::array<vnr_options, 2> others{{{.stage = stage,
                                              .alpha = info.keeps_alpha ? VNR_ALPHA_UNTOUCHED : VNR_ALPHA_OPAQUE,
                                              .sharpen = info.can_sharpen},
                                             {.stage = stage,
                                              .motion = VNR_MOTION_OBJECTS,
                                              .alpha = info.upscales_alpha ? VNR_ALPHA_UPSCALED : VNR_ALPHA_OPAQUE,
                                              .reactive_mask = true,
                                              .exposure_image = true}}};
    vernier::Setup setup;
    check(setup.init({.display_size = {8, 8},
                      .options = {.stage = stage},
                      .other_options = others.data(),
                      .other_option_count = others.size(),
                      .debug_views = technique.with_debug_views == nullptr,
                      .interpolation = VNR_INTERPOLATION_FULL,  // a technique that does not interpolate ignores these
                      .ui = VNR_UI_FOUND},
                     &technique));
    for (const Variant& variant : setup.variants()) {
        check_variant(technique, variant);
    }
}

TEST(Techniques, TablesAreWellFormed) {
    std::vector<const Technique*> all(built_in_upscalers().begin(), built_in_upscalers().end());
    for (const Technique* upscaler : built_in_upscalers()) {
        if (upscaler->with_debug_views != nullptr) {
            all.push_back(upscaler->with_debug_views);
        }
    }
    for (const Product product : {Product::kMotion, Product::kMask, Product::kMoment}) {
        EXPECT_EQ(find_helper(product, all.emplace_back()), VNR_OK);
    }
    for (const Technique* technique : all) {
        SCOPED_TRACE(technique->info.id);
        EXPECT_LE(technique->passes.size(), kMaxPasses);
        EXPECT_LE(technique->constant_bytes, kMaxConstantBytes);
        std::set<const Image*> own_images;
        for (const Pass& pass : technique->passes) {
            SCOPED_TRACE(pass.name);
            check_bindings(pass, own_images);
            EXPECT_EQ(pass.vertex_shader != nullptr, pass.stage == VNR_STAGE_FRAGMENT);
        }
        EXPECT_LE(own_images.size(), kMaxOwnImages);
        check_variants(*technique, VNR_STAGE_FRAGMENT);
        check_variants(*technique, VNR_STAGE_COMPUTE);
    }
}

}  // namespace
}  // namespace vernier::tests
