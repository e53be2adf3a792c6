// Other makers' upscalers, and orders of upscalers, in the layer. Our drop-in lies beside the test game.
#include "layer/temporal/plays.hpp"

namespace vernier::tests {
namespace {

Play play_with_order(const char* order, const std::string& environment = "", double sharpness = 0) {
    layer::Profile profile = layer::read_profile_file(STRETCH_PROFILE).profile.value();
    profile.upscale.upscaler = order;
    profile.upscale.sharpness = sharpness;
    return Play({"--divisor 2 --velocity", profile, environment});
}

TEST(LayerVendors, FfxBesideTheGameGivesTheDirectPicture) {
    const Play through = play_with_order("quality", "VERNIER_UPSCALER=ffx,quality VERNIER_FFX_VERSION=fast");
    EXPECT_THAT(through.log, testing::HasSubstr("the upscaler is vendor.ffx (FidelityFX 3.1.4 vernier.fast)"));
    EXPECT_EQ(psnr(through.frame(7), play_with_order("fast").frame(7)), INFINITY);
}

TEST(LayerVendors, FallsBackFromALibraryThatIsAbsentOrFails) {
    // The double fails to sharpen so much.
    const Play failing = play_with_order("xess, ffx, fast", "VERNIER_FFX_LIBRARY='" FFX_DOUBLE "'", 1);
    EXPECT_THAT(failing.log, testing::ContainsRegex("xess is unsupported: .*ffx is unsupported: [^\n]*Out of tea.*"
                                                    "the upscaler is vernier.fast.*upscaling 78x46"));
}

TEST(LayerVendors, NeuralGetsTheFeaturesOfAFasterForm) {
    EXPECT_THAT(play_with_order("neural").log, testing::ContainsRegex("in the form (matrices|int8|fp16)"));
}

}  // namespace
}  // namespace vernier::tests
