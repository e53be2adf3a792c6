// Registering a user's upscaler.
#include <atomic>
#include <spirv/unified1/spirv.hpp>
#include <thread>

#include "core/api_test.hpp"
#include "core/averager.hpp"
#include "core/steady_list.hpp"

namespace vernier::tests {
namespace {

// Changes the last word of the first instruction with this opcode whose word before the last is `before`.
void patch(std::vector<uint32_t>& words, spv::Op opcode, uint32_t before, uint32_t value) {
    for (size_t start = 5, end = 0; start < words.size(); start = end) {
        end = start + (words[start] >> spv::WordCountShift);
        if ((words[start] & spv::OpCodeMask) == opcode && words[end - 2] == before) {
            words[end - 1] = value;
            return;
        }
    }
    FAIL() << "nothing to patch";
}

TEST_F(ApiTest, AUsersUpscalerOutlivesItsDescriptionAndAllocatesNothingPerFrame) {
    const uint32_t count = vnr_upscaler_count();
    desc_.upscaler = Averager().add();
    const std::string id = desc_.upscaler->id;
    EXPECT_EQ(vnr_upscaler_count(), count + 1);
    EXPECT_EQ(vnr_upscaler_at(count), desc_.upscaler);
    EXPECT_EQ(vnr_upscaler_find(id.c_str()), desc_.upscaler);
    EXPECT_EQ(vnr_upscaler_find(id.substr(id.find('.') + 1).c_str()), desc_.upscaler);
    EXPECT_EQ(vnr_upscaler_jitter(desc_.upscaler, 0, 2).period, 32U);

    check(create());
    check(record());
    const std::pair allocations(allocations_, spy_.heap_allocations);
    for (uint32_t index = 0; index < 100; ++index) {
        frame_.render_size = {200 - index % 60, 100};
        spy_.calls.clear();
        check(record());
    }
    EXPECT_EQ(std::pair(allocations_, spy_.heap_allocations), allocations);
}

TEST_F(ApiTest, AUsersUpscalerIsRotatedOnlyIfItSaysThatItCanBe) {
    desc_.upscaler = Averager().add();
    vk_desc_.pre_transform = VK_SURFACE_TRANSFORM_ROTATE_180_BIT_KHR;
    EXPECT_TRUE(refused(create(), VNR_ERROR_UNSUPPORTED, "pre_transform"));
}

TEST_F(ApiTest, AUsersUpscalerIsUnsupportedInAStageThatItLacksOrWithTooLargeAGroup) {
    Averager drawing;
    drawing.desc.pass_count = 2;
    desc_.upscaler = drawing.add();
    EXPECT_TRUE(vnr_upscaler_supported(desc_.upscaler, device_.get(), VNR_STAGE_FRAGMENT));
    EXPECT_FALSE(vnr_upscaler_supported(desc_.upscaler, device_.get(), VNR_STAGE_COMPUTE));
    desc_.options.stage = VNR_STAGE_COMPUTE;
    EXPECT_TRUE(refused(create(), VNR_ERROR_UNSUPPORTED, "options.stage"));

    Averager tall;
    std::vector<uint32_t>& words = tall.modules[Averager::kShowDispatch];
    const std::array<uint32_t, 3> local_size{spv::ExecutionModeLocalSize, 8, 4};
    std::search(words.begin(), words.end(), local_size.begin(), local_size.end())[2] = 1024;
    desc_.upscaler = tall.add();
    EXPECT_TRUE(refused(create(), VNR_ERROR_UNSUPPORTED, "work groups of 8x1024"));
}

TEST(Custom, ThePlannerSetsTheWorkWithinWhatIsValid) {
    Averager averager;
    static vnr_size wanted{3, 100000};
    averager.desc.user = &wanted;
    averager.desc.plan = [](void* user, const vnr_custom_frame* frame, void* /*constants*/, vnr_size* work) {
        work[frame->stage == VNR_STAGE_FRAGMENT ? Averager::kShowDraw : Averager::kShowDispatch] =
            *static_cast<vnr_size*>(user);
    };
    vnr_context_desc desc{.upscaler = averager.add(), .display_size = {40, 20}, .max_render_size = {20, 10}};
    const auto work = [&](vnr_stage stage, vnr_size vnr_pass::*kind) {
        desc.options.stage = stage;
        const SteadyList steady(desc);
        EXPECT_EQ(steady.list.pass_count, 2U);
        EXPECT_STREQ(steady.last_pipeline().name, "show");
        const vnr_size blend = steady.list.passes[0].*kind;
        const vnr_size show = steady.list.passes[1].*kind;
        return std::array{blend.width, blend.height, show.width, show.height};
    };
    EXPECT_EQ(work(VNR_STAGE_FRAGMENT, &vnr_pass::viewport_size), (std::array{20U, 10U, 3U, 20U}));
    EXPECT_EQ(work(VNR_STAGE_COMPUTE, &vnr_pass::group_count), (std::array{3U, 3U, 3U, 65535U}));
}

TEST(Custom, EachFaultIsNamedAndNothingIsRegistered) {
    using A = Averager;
    static const std::string kTaken = Averager().add()->id;
    const std::pair<const char*, void (*)(A&)> faults[] = {
        {"already registered", [](A& a) { a.desc.info.id = kTaken.c_str(); }},
        {"kept for built-in", [](A& a) { a.desc.info.id = "vernier.fast"; }},
        {"not \"maker.name\"", [](A& a) { a.desc.info.id = "fast"; }},
        {"info.name is null", [](A& a) { a.desc.info.name = nullptr; }},
        {"works_in_place", [](A& a) { a.desc.info.works_in_place = true; }},
        {"reserved", [](A& a) { a.passes[1].reserved[0] = 1; }},
        {"pass_count is 17", [](A& a) { a.desc.pass_count = 17; }},
        {"image_count is 13", [](A& a) { a.desc.image_count = 13; }},
        {"constant_bytes is 4097", [](A& a) { a.desc.constant_bytes = 4097; }},
        {"plan is null", [](A& a) { a.desc.plan = nullptr; }},
        {"\"mean\" has format 0", [](A& a) { a.mean.format = {}; }},
        {"fixed_size is 0x0", [](A& a) { a.mean.sizing = VNR_SIZING_FIXED; }},
        {"`previous` is only for", [](A& a) { a.mean.history = false; }},
        {"a binding's image is 11", [](A& a) { ++a.show_bindings[0].image; }},
        {"a sampled image's slot is 0", [](A& a) { a.show_bindings[0].slot = 0; }},
        {"two sampled images have slot 1", [](A& a) { a.blend_bindings[1].slot = 1; }},
        {"without gaps", [](A& a) { a.show_bindings[1].slot = 1; }},
        {"differ in size",
         [](A& a) {
             a.blend_bindings[1] = {1, VNR_IMAGE_OUTPUT, VNR_ACCESS_TARGET};
         }},
        {"\"show\": it has no target", [](A& a) { a.passes[1].binding_count = 1; }},
        {"the opaque colour", [](A& a) { a.show_bindings[0].image = VNR_IMAGE_OPAQUE_COLOR; }},
        {"samples neither", [](A& a) { a.show_bindings[0].image = VNR_IMAGE_MOTION; }},
        {"can only be a target", [](A& a) { a.show_bindings[0].image = VNR_IMAGE_OUTPUT; }},
        {"\"mean\", which it also writes", [](A& a) { a.blend_bindings[1].previous = false; }},
        {"no earlier pass", [](A& a) { std::swap(a.passes[0], a.passes[1]); }},
        {"must be the last", [](A& a) { a.passes[2] = a.passes[0]; }},
        {"No compute pass writes the output", [](A& a) { a.desc.pass_count = 3; }},
        {"\"show\": shader is not SPIR-V", [](A& a) { a.modules[1][0] = 0; }},
        {"shader is not SPIR-V", [](A& a) { a.passes[0].shader = {}; }},
        {"cut short", [](A& a) { --a.passes[0].shader.word_count; }},
        {"no fragment entry point", [](A& a) { a.passes[0].shader = a.passes[2].shader; }},
        {"vertex_shader has no vertex entry", [](A& a) { a.passes[0].vertex_shader = a.passes[0].shader; }},
        {"shader has binding 2, which the pass does not", [](A& a) { a.passes[1].shader = a.passes[0].shader; }},
        {"shader lacks binding 2", [](A& a) { a.passes[0].shader = a.passes[1].shader; }},
        {"has 28 bytes, but constant_bytes is 24", [](A& a) { a.desc.constant_bytes = 24; }},
        {"with the format rgba8", [](A& a) { a.mean.format = VNR_FORMAT_RGBA8; }},
        {"in set 1", [](A& a) { patch(a.modules[0], spv::OpDecorate, spv::DecorationDescriptorSet, 1); }},
        {"writes location 2", [](A& a) { patch(a.modules[0], spv::OpDecorate, spv::DecorationLocation, 2); }},
        {"and z 1", [](A& a) { patch(a.modules[2], spv::OpExecutionMode, 4, 2); }},
    };
    const uint32_t count = vnr_upscaler_count();
    for (const auto& [message, spoil] : faults) {
        Averager averager;
        spoil(averager);
        EXPECT_NE(vnr_upscaler_register(&averager.desc, nullptr), VNR_OK) << message;
        EXPECT_PRED_FORMAT2(testing::IsSubstring, message, vnr_error_message());
    }
    EXPECT_EQ(vnr_upscaler_register(nullptr, nullptr), VNR_ERROR_NULL);
    EXPECT_EQ(vnr_upscaler_count(), count);
}

TEST(Custom, OfThreadsThatRegisterOneIdOneSucceeds) {
    const Averager averager;
    std::atomic<int> successes = 0;
    std::array<std::thread, 8> threads;
    for (std::thread& thread : threads) {
        thread = std::thread([&] { successes += vnr_upscaler_register(&averager.desc, nullptr) == VNR_OK ? 1 : 0; });
    }
    std::ranges::for_each(threads, &std::thread::join);
    EXPECT_EQ(successes, 1);
}

// In a process of its own, since nothing is ever unregistered.
TEST(CustomDeathTest, TheRegistryHasALimit) {
    const auto fill = [] {
        for (int index = 0; index <= VNR_MAX_CUSTOM_UPSCALERS; ++index) {
            const Averager averager;
            if (vnr_upscaler_register(&averager.desc, nullptr) == VNR_ERROR_SIZE) {
                std::_Exit(0);
            }
        }
    };
    EXPECT_EXIT(fill(), testing::ExitedWithCode(0), "");
}

TEST(Custom, ThePublicSwitchesAreThoseThatShadersGet) {
    Averager averager;
    vnr_upscaler& info = averager.desc.info;
    info.upscales_alpha = info.keeps_alpha = info.can_sharpen = true;
    info.reactive_mask = VNR_REACTIVE_COVERAGE;
    const vnr_upscaler* upscaler = averager.add();
    const auto switched_on = [&](vnr_conventions conventions, vnr_options options) {
        const vnr_context_desc desc{
            .upscaler = upscaler, .display_size = {8, 8}, .conventions = conventions, .options = options};
        const uint32_t switches = SteadyList(desc, {.sharpness = options.sharpen ? 1.0F : 0.0F}).list.switches;
        std::vector<int> ids;
        for (int id = 0; id < VNR_MAX_SPECIALIZATIONS; ++id) {
            if ((switches >> id & 1U) != 0) {
                ids.push_back(id);
            }
        }
        return ids;
    };
    EXPECT_EQ(switched_on({.color = VNR_COLOR_TONE_MAPPED}, {.alpha = VNR_ALPHA_UPSCALED, .reactive_mask = true}),
              (std::vector<int>{VNR_SWITCH_TONE_MAPPED, VNR_SWITCH_CAMERA_MOTION, VNR_SWITCH_REACTIVE_MASK,
                                VNR_SWITCH_UPSCALE_ALPHA}));
    EXPECT_EQ(switched_on(
                  {.depth = VNR_DEPTH_REVERSED},
                  {.motion = VNR_MOTION_IMAGE, .alpha = VNR_ALPHA_UNTOUCHED, .exposure_image = true, .sharpen = true}),
              (std::vector<int>{VNR_SWITCH_REVERSED_DEPTH, VNR_SWITCH_MOTION_IMAGE, VNR_SWITCH_EXPOSURE_IMAGE,
                                VNR_SWITCH_KEEP_ALPHA, VNR_SWITCH_SHARPEN}));
}

}  // namespace
}  // namespace vernier::tests
