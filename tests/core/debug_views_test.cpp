// What debug views ask of a context, and what they refuse. tests/picture looks at them.
#include "core/api_test.hpp"
#include "core/steady_list.hpp"

namespace vernier::tests {
namespace {

using DebugViewApi = ApiTest;

std::string views_of(const char* id) {
    std::string names;
    for (int number = 1; const char* name = vnr_debug_view_name(vnr_debug_view{number}); ++number) {
        names +=
            vnr_upscaler_has_debug_view(vnr_upscaler_find(id), vnr_debug_view{number}) ? std::string(name) + " " : "";
    }
    return names;
}

TEST_F(DebugViewApi, EachUpscalerTellsWhichItHas) {
    EXPECT_EQ(views_of("fast"), "motion reprojected error depth rejection reactive ");
    EXPECT_EQ(views_of("quality"), views_of("fast"));
    EXPECT_EQ(views_of("sgsr2"), "motion reprojected error depth ");
    EXPECT_EQ(views_of("sgsr2-3pass"), "motion reprojected error depth reactive ");
    EXPECT_EQ(views_of("spatial"), "");
    EXPECT_FALSE(vnr_upscaler_has_debug_view(nullptr, vnr_debug_view{-1}));
}

TEST_F(DebugViewApi, RefusesByNameWhatItCannotShow) {
    check(create());
    frame_.debug_view = VNR_DEBUG_VIEW_REJECTION;
    EXPECT_TRUE(refused(record(), VNR_ERROR_OPTIONS, "without debug_views"));
    desc_.debug_views = true;
    EXPECT_TRUE(refused(resize(), VNR_ERROR_OPTIONS, "A resize may change only"));
    for (const char* id : {"spatial", "sgsr2"}) {
        desc_.upscaler = vnr_upscaler_find(id);
        check(create());
        EXPECT_TRUE(refused(record(), VNR_ERROR_UNSUPPORTED, std::string("\"rejection\", which vernier.") + id));
    }
    frame_.debug_view = vnr_debug_view{7};
    EXPECT_TRUE(refused(record(), VNR_ERROR_VALUE, "debug_view is 7"));
}

TEST_F(DebugViewApi, OnlyAContextThatAsksHasTheirPipelinesAndImage) {
    const auto view_pipelines = [](const SteadyList& steady) {
        return std::ranges::count(steady.pipelines(), std::string_view("debug view"), &vnr_list_pipeline::name);
    };
    const SteadyList plain(desc_);
    desc_.debug_views = true;
    const SteadyList asking(desc_);
    EXPECT_EQ(view_pipelines(plain), 0);
    EXPECT_GT(view_pipelines(asking), 0);
    EXPECT_EQ(asking.resources.image_count, plain.resources.image_count + 1);
    EXPECT_LT(plain.resources.constant_bytes, asking.resources.constant_bytes);
    // Without a view, its frames are the same work.
    ASSERT_EQ(asking.list.pass_count, plain.list.pass_count);
    for (size_t pass = 0; pass < plain.list.pass_count; ++pass) {
        EXPECT_EQ(asking.pipeline_of(pass).key, plain.pipeline_of(pass).key);
    }
}

// With the most variants that a context can have.
TEST_F(DebugViewApi, SwitchingBuildsAndAllocatesNothing) {
    desc_.max_render_size = images_.color.size = images_.depth.size = desc_.display_size;
    desc_.options.sharpen = true;
    desc_.debug_views = true;
    check(create());
    spy_.calls.clear();
    const int allocations = allocations_;
    for (int number = 0; number < 7 * 16; ++number) {
        frame_.debug_view = vnr_debug_view{number % 7};
        frame_.render_size = (number & 1) != 0 ? vnr_size{200, 100} : desc_.display_size;
        frame_.sharpness = (number & 2) != 0 ? 0.5F : 0;
        frame_.view[12] += (number & 4) != 0 ? 0.01F : 0;
        frame_.exposure = (number & 8) != 0 ? 1 : 0;
        ASSERT_EQ(record(), VNR_OK) << vnr_error_message();
    }
    EXPECT_EQ(spy_.count("vkCreate"), spy_.count("vkCreateFramebuffer"));
    EXPECT_EQ(allocations_, allocations);
}

}  // namespace
}  // namespace vernier::tests
