// What <vernier/pass_list.h> promises its host, with no device.
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "core/forms.hpp"
#include "core/steady_list.hpp"

namespace vernier::tests {
namespace {

using testing::HasSubstr;

class List : public testing::Test {
protected:
    vnr_result create() {
        const vnr_result result = vnr_list_context_create(&desc_, &list_desc_, out(context_));
        return result == VNR_OK ? vnr_list_context_resources(context_.get(), &resources_) : result;
    }

    vnr_result record() {
        frame_.view[12] += 0.01F;
        return vnr_list_record(context_.get(), &frame_, &places_, &list_);
    }

    [[nodiscard]] std::span<const vnr_pass> passes() const { return {list_.passes, list_.pass_count}; }

    // Each is uploaded, or written by this pass or an earlier one.
    void expect_buffers_filled(const vnr_pass& pass, std::set<uint32_t>& written) const {
        const vnr_list_pipeline& pipeline = resources_.pipelines[pass.pipeline];
        for (uint32_t place = 0; place < pipeline.buffer_count; ++place) {
            const uint32_t number = pass.buffers[place];
            const vnr_list_image& buffer = resources_.images[number];
            EXPECT_GT(buffer.buffer_bytes, 0U) << buffer.name;
            if (pipeline.buffers[place].written) {
                written.insert(number);
            }
            EXPECT_NE(written.contains(number), buffer.contents != nullptr) << buffer.name;
        }
    }

    static void expect_refusal(vnr_result result, vnr_result expected, const char* cause) {
        EXPECT_EQ(result, expected) << cause;
        EXPECT_THAT(vnr_error_message(), HasSubstr(cause));
    }

    vnr_context_desc desc_{.upscaler = vnr_upscaler_find("fast"),
                           .display_size = {200, 100},
                           .max_render_size = {100, 50},
                           .conventions = {.depth = VNR_DEPTH_REVERSED_INFINITE}};
    vnr_list_desc list_desc_{};
    vnr_frame frame_{.exposure = 1,
                     .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                     .projection = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0}};
    vnr_list_frame places_{.color = {{200, 100}}, .depth = {{200, 100}}, .output = {{200, 100}}};
    UniqueContext context_;
    vnr_list_resources resources_{};
    vnr_pass_list list_{};
};

class EveryList : public List, public testing::WithParamInterface<Form> {};
INSTANTIATE_TEST_SUITE_P(Every, EveryList, every_form(), testing::PrintToStringParamName());

// In HLSL, whose draws must also suit Direct3D 11.
TEST_P(EveryList, UsesImagesOnlyAsDescribedAndReadsNothingUnwritten) {
    const bool draws = GetParam().stage == VNR_STAGE_FRAGMENT;
    desc_.upscaler = GetParam().upscaler;
    desc_.max_render_size = {};
    desc_.options = {.stage = GetParam().stage, .sharpen = desc_.upscaler->can_sharpen};
    list_desc_ = {.version = VNR_PASS_LIST_VERSION, .language = VNR_LANGUAGE_HLSL};
    check(create());
    EXPECT_EQ(resources_.constant_bytes % 16, 0U);

    std::set<uint32_t> written_last_frame;
    for (uint32_t index = 0; index < 4; ++index) {
        frame_.render_size = index % 2 == 0 ? vnr_size{100, 50} : vnr_size{};
        frame_.sharpness = desc_.options.sharpen && index >= 2 ? 1.0F : 0.0F;
        frame_.exposure = 0;
        check(record());
        std::set<uint32_t> written;
        for (const vnr_pass& pass : passes()) {
            ASSERT_LT(pass.pipeline, resources_.pipeline_count);
            const vnr_list_pipeline& pipeline = resources_.pipelines[pass.pipeline];
            const std::span targets(pass.targets, pipeline.target_count);
            for (const uint32_t number : std::span(pass.inputs, pipeline.input_count)) {
                ASSERT_LT(number, resources_.image_count);
                const vnr_list_image& image = resources_.images[number];
                const bool is_history = image.persistent && (index == 0 || written_last_frame.contains(number));
                EXPECT_TRUE(image.sampled && (number < VNR_IMAGE_OWN || is_history || written.contains(number)))
                    << image.name;
                EXPECT_THAT(targets, testing::Not(testing::Contains(number)));
            }
            expect_buffers_filled(pass, written);
            std::set<uint32_t> widths;
            for (const uint32_t number : targets) {
                const vnr_list_image& image = resources_.images[number];
                EXPECT_TRUE(draws ? image.drawn : image.stored) << image.name;
                widths.insert(number == VNR_IMAGE_OUTPUT ? places_.output.size.width : image.size.width);
                written.insert(number);
            }
            EXPECT_TRUE(!draws || widths.size() == 1) << pipeline.name;
        }
        EXPECT_TRUE(written.contains(VNR_IMAGE_OUTPUT));
        written_last_frame = written;
    }
}

TEST_F(List, LoadsTheOutputOnlyToKeepItsAlphaOrItsSurroundings) {
    const auto loads = [&] {
        check(create());
        check(record());
        EXPECT_FALSE(passes().front().loads_output);
        return passes().back().loads_output;
    };
    EXPECT_FALSE(loads());
    desc_.options.alpha = VNR_ALPHA_UNTOUCHED;
    EXPECT_TRUE(loads());
    desc_.options.alpha = VNR_ALPHA_OPAQUE;
    places_.output.size.width += 1;
    EXPECT_TRUE(loads());
}

TEST_F(List, GivesOpenGlEsOnlyFormatsThatItCanStoreTo) {
    desc_.options.stage = VNR_STAGE_COMPUTE;
    const auto formats_in = [&](uint32_t glsl_version) {
        const SteadyList steady(desc_, {}, {.language = VNR_LANGUAGE_ESSL, .glsl_version = glsl_version});
        const uint32_t* targets = steady.list.passes[0].targets;
        return std::array{steady.resources.images[targets[0]].format, steady.resources.images[targets[1]].format};
    };
    EXPECT_EQ(formats_in(310), (std::array{VNR_FORMAT_RGBA8, VNR_FORMAT_RGBA16F}));
    EXPECT_EQ(formats_in(430), (std::array{VNR_FORMAT_RG8, VNR_FORMAT_RGB10_A2}));
}

TEST_F(List, CountsWholeGroups) {
    const SteadyList steady(
        {.upscaler = vnr_upscaler_find("bilinear"), .display_size = {17, 33}, .options = {.stage = VNR_STAGE_COMPUTE}});
    const vnr_size groups = steady.list.passes[0].group_count;
    const vnr_size threads = steady.pipeline_of(0).group_size;
    EXPECT_EQ((std::array{groups.width, groups.height, threads.width, threads.height}), (std::array{2U, 2U, 16U, 8U}));
}

TEST_F(List, KeysTellPipelinesApartAndOutlastASize) {
    desc_.options.sharpen = true;
    const auto keys = [&] {
        check(create());
        std::set<uint64_t> all;
        for (const vnr_list_pipeline& pipeline : std::span(resources_.pipelines, resources_.pipeline_count)) {
            EXPECT_TRUE(all.insert(pipeline.key).second) << pipeline.name;
        }
        return all;
    };
    const std::set<uint64_t> before = keys();
    desc_.display_size = {240, 120};
    EXPECT_EQ(keys(), before);
    desc_.options.alpha = VNR_ALPHA_UNTOUCHED;
    EXPECT_NE(keys(), before);
}

TEST_F(List, NeitherARefusedNorASteadyFrameMovesTheHistory) {
    check(create());
    const auto history_written = [&] {
        check(record());
        return passes().back().targets[0];
    };
    const uint32_t first = history_written();
    EXPECT_TRUE(resources_.images[first].persistent);
    check(vnr_list_steady_frame(context_.get(), nullptr, &list_));
    frame_.jitter.x = 1;
    EXPECT_EQ(record(), VNR_ERROR_JITTER);
    frame_.jitter.x = 0;
    check(vnr_list_steady_frame(context_.get(), nullptr, &list_));
    EXPECT_NE(history_written(), first);
    EXPECT_EQ(history_written(), first);
}

TEST_F(List, HelpersTakeTheirOwnImages) {
    places_.output.size = desc_.max_render_size;
    list_desc_.product = VNR_PRODUCT_CAMERA_MOTION;
    check(create());
    check(record());
    EXPECT_EQ(passes()[0].inputs[0], VNR_IMAGE_DEPTH);
    EXPECT_FALSE(resources_.images[VNR_IMAGE_COLOR].sampled);

    list_desc_.product = VNR_PRODUCT_REACTIVE_MASK;
    check(create());
    check(record());
    EXPECT_EQ(passes()[0].inputs[1], VNR_IMAGE_COLOR) << "a stand-in";
    places_.opaque_color = places_.color;
    check(record());
    EXPECT_EQ(passes()[0].inputs[1], VNR_IMAGE_OPAQUE_COLOR);
}

TEST_F(List, ReportsItsMemoryAndAllocatesNoneForAFrame) {
    size_t allocations = 0;
    list_desc_.callbacks = {.user = &allocations,
                            .allocate =
                                [](void* user, size_t size, size_t /*alignment*/) {
                                    ++*static_cast<size_t*>(user);
                                    return std::malloc(size);
                                },
                            .deallocate = [](void* /*user*/, void* memory) { std::free(memory); }};
    desc_.conventions.color = VNR_COLOR_TONE_MAPPED;
    check(create());
    EXPECT_GT(std::exchange(allocations, 0), 0U);
    check(record());
    EXPECT_EQ(allocations, 0U);

    vnr_memory memory{};
    check(vnr_context_memory(context_.get(), &memory));
    constexpr uint64_t kBordered = 102 * 52;
    EXPECT_EQ(memory.persistent_bytes, 2 * (200 * 100 * 4 + kBordered * 2));
    EXPECT_EQ(memory.scratch_bytes, kBordered * 8);
}

TEST_F(List, RefusesWhatItCannotGiveAndSaysWhy) {
    const auto with = [&](const vnr_list_desc& list_desc) {
        list_desc_ = list_desc;
        return create();
    };
    expect_refusal(with({.version = VNR_PASS_LIST_VERSION + 1}), VNR_ERROR_UNSUPPORTED, "version is 3");
    expect_refusal(with({.language = vnr_language{4}}), VNR_ERROR_VALUE, "language");
    expect_refusal(with({.product = vnr_product{3}}), VNR_ERROR_VALUE, "product");
    expect_refusal(with({.output_format = vnr_format{10}}), VNR_ERROR_VALUE, "output_format");
    expect_refusal(with({.glsl_version = 340}), VNR_ERROR_VALUE, "glsl_version");
    expect_refusal(with({.reserved = {1}}), VNR_ERROR_RESERVED, "vnr_list_desc");
    desc_.options.stage = VNR_STAGE_COMPUTE;
    expect_refusal(with({.language = VNR_LANGUAGE_ESSL, .glsl_version = 300}), VNR_ERROR_UNSUPPORTED, "needs 310");
    expect_refusal(with({.language = VNR_LANGUAGE_ESSL, .output_format = VNR_FORMAT_RGB10_A2}), VNR_ERROR_FORMAT,
                   "rgb10_a2");

    desc_.upscaler = vnr_upscaler_find("neural");
    expect_refusal(with({.version = 1}), VNR_ERROR_UNSUPPORTED, "vernier.neural needs a host that has the buffers");
    expect_refusal(with({.version = 2, .language = VNR_LANGUAGE_ESSL}), VNR_ERROR_UNSUPPORTED,
                   "vernier.neural has only");

    desc_.upscaler = vnr_upscaler_find("fast");
    desc_.options.stage = VNR_STAGE_FRAGMENT;
    check(with({.language = VNR_LANGUAGE_HLSL}));
    expect_refusal(vnr_list_record(context_.get(), &frame_, nullptr, &list_), VNR_ERROR_NULL, "list_frame");
    vnr_timings timings{};
    expect_refusal(vnr_context_timings(context_.get(), 0, &timings), VNR_ERROR_UNSUPPORTED, "no timers");
    places_.output.size = {256, 128};
    expect_refusal(record(), VNR_ERROR_SIZE, "history (200x100) and output (256x128)");
    check(with({.language = VNR_LANGUAGE_ESSL}));
    expect_refusal(record(), VNR_ERROR_SIZE, "max_output_offset to (56, 28)");
    check(with({.language = VNR_LANGUAGE_HLSL, .unequal_targets = true}));
    EXPECT_EQ(record(), VNR_OK);
    places_.depth = {};
    expect_refusal(record(), VNR_ERROR_MISSING_IMAGE, "depth");
}

}  // namespace
}  // namespace vernier::tests
