// The drop-in, through its five functions, beside the library called directly.
#include <gmock/gmock.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <thread>

#include "fidelityfx/game.hpp"
#include "support/gpu_test.hpp"
#include "vernier/vernier.hpp"

namespace vernier::tests {
namespace {

using namespace ffx;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Measured from AMD's headers.
static_assert(sizeof(Resource) == 48 && sizeof(CreateUpscaler) == 48 && sizeof(Upscale) == 432 &&
              sizeof(MakeMask) == 192 && sizeof(CreateGenerator) == 40 && sizeof(ConfigureGenerator) == 144 &&
              sizeof(Prepare) == 184 && sizeof(Generate) == 312 && sizeof(Compose) == 192 &&
              sizeof(CreateSwapchain) == 248);

ChooseVersion version_of(std::string_view upscaler) {
    std::array<uint64_t, 16> ids{};
    std::array<const char*, 16> names{};
    uint64_t count = ids.size();
    ListVersions list{.create_type = CreateUpscaler::kType, .count = &count, .ids = ids.data(), .names = names.data()};
    ffxQuery(nullptr, &list.header);
    const auto ends_so = [&](const char* name) {
        return name != nullptr && std::string_view(name).ends_with(upscaler);
    };
    return {.id = ids.at(std::ranges::find_if(names, ends_so) - names.begin())};
}

TEST(FfxQueries, GiveTheNumbersOfAmdsLibrary) {
    uint32_t width = 0;
    uint32_t height = 0;
    GetRenderSize size{.display_size = {3840, 2160}, .mode = 2, .width = &width, .height = &height};
    EXPECT_EQ(ffxQuery(nullptr, &size.header), Code::kOk);
    EXPECT_THAT((std::array{width, height}), ElementsAre(2258, 1270));
    size.mode = 5;
    EXPECT_EQ(ffxQuery(nullptr, &size.header), Code::kRuntimeError);

    float number = 0;
    GetRatio mode{.mode = 4, .ratio = &number};
    ffxQuery(nullptr, &mode.header);
    EXPECT_EQ(number, 3);

    GetJitter jitter{.index = 24, .x = &number};
    EXPECT_EQ(ffxQuery(nullptr, &jitter.header), Code::kRuntimeError);
    GetJitterPeriod period{.render_width = 2258, .display_width = 3840, .period = &jitter.period};
    ffxQuery(nullptr, &period.header);
    EXPECT_EQ(jitter.period, 23);
    ffxQuery(nullptr, &jitter.header);
    EXPECT_EQ(number, -0.25F);
    jitter = {.index = 127, .period = 128, .x = &number};  // at ratio 4, which is beyond our upscalers' own patterns
    ffxQuery(nullptr, &jitter.header);
    EXPECT_EQ(number, 1.0F / 256 - 0.5F);

    Header unknown{kUpscaleEffect + 99};
    EXPECT_EQ(ffxQuery(nullptr, &unknown), Code::kUnknownType);
    unknown.type = 0x990000;
    EXPECT_EQ(ffxQuery(nullptr, &unknown), Code::kNoProvider);
    EXPECT_EQ(ffxQuery(nullptr, nullptr), Code::kBadParameter);
    EXPECT_EQ(ffxDispatch(nullptr, &unknown), Code::kBadParameter);
}

// The list is made once for a process.
TEST(FfxQueries, TheEnvironmentNamesTheFirstVersion) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto print_first = [](const char* wanted) {
        setenv("VERNIER_FFX_UPSCALER", wanted, 1);
        const char* name = nullptr;
        uint64_t count = 1;
        ListVersions list{.create_type = CreateUpscaler::kType, .count = &count, .names = &name};
        ffxQuery(nullptr, &list.header);
        std::fputs(name, stderr);
        std::exit(0);
    };
    EXPECT_EXIT(print_first("fast"), testing::ExitedWithCode(0), "^3.1.4 vernier.fast$");
    EXPECT_EXIT(print_first("spatial"), testing::ExitedWithCode(0), "not a temporal upscaler.*3.1.4 vernier.quality$");
}

// The same frames through the drop-in and through a context of the library's that is told the truth.
class FfxUpscale : public testing::Test {
protected:
    struct Game {
        uint32_t flags = CreateUpscaler::kHdr;
        VkFormat color = kHalves;
        VkFormat output = kHalves;
        vnr_conventions conventions{};
        bool exposure_image = false;
    };

    void start(const Game& game) {
        game_ = game;
        const vnr_size motion_size = game.conventions.motion_at_display_size ? kDisplay : kLargestRender;
        color_.emplace(device_, game.color, kLargestRender, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                       VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
        motion_.emplace(device_, VK_FORMAT_R16G16_SFLOAT, motion_size);
        output_.emplace(device_, game.output, kDisplay, VK_IMAGE_USAGE_STORAGE_BIT, VK_IMAGE_LAYOUT_GENERAL);
        depth_.paint([](float u, float /*v*/) { return Texel{u < 0.5F ? 0.2F : 0.6F}; });
        reactive_.paint([](float /*u*/, float v) { return Texel{v < 0.3F ? 0.5F : 0.0F}; });
        exposure_.paint(flat({0.25F}));
        ChooseVersion version = version_of("fast");
        effect_.emplace(device_,
                        CreateUpscaler{{CreateUpscaler::kType, &version.header}, game.flags, kLargestRender, kDisplay});
        ASSERT_EQ(effect_->created, Code::kOk);

        const VkPhysicalDeviceFeatures features{.shaderStorageImageWriteWithoutFormat = VK_TRUE};
        const vnr_vk_device_desc device{vkGetInstanceProcAddr, device_.instance(), device_.physical_device(),
                                        device_.handle(), &features};
        check(vnr_vk_device_create(&device, out(library_)));
        const vnr_options with_mask = options(true);
        const vnr_context_desc desc{.upscaler = vnr_upscaler_find("fast"),
                                    .display_size = kDisplay,
                                    .max_render_size = kLargestRender,
                                    .conventions = game.conventions,
                                    .options = options(false),
                                    .other_options = &with_mask,
                                    .other_option_count = 1,
                                    .debug_views = game.conventions.motion_scale.x > 1};
        const vnr_vk_context_desc vk_desc{.output_format = game.output};
        check(vnr_vk_context_create(library_.get(), &desc, &vk_desc, out(direct_)));
    }

    [[nodiscard]] vnr_options options(bool mask) const {
        return {.stage = VNR_STAGE_COMPUTE,
                .motion = VNR_MOTION_IMAGE,
                .reactive_mask = mask,
                .exposure_image = game_.exposure_image,
                .sharpen = true};
    }

    // Draws the next frame, with its motion in the units of the game's conventions.
    Upscale draw(vnr_size size = kRender) {
        const vnr_conventions& conventions = game_.conventions;
        const vnr_vec2 jitter = vnr_upscaler_jitter(nullptr, ++time_, 2).offset;
        const vnr_vec2 jitter_uv{jitter.x / as_floats(size).x, jitter.y / as_floats(size).y};
        const vnr_vec2 pixels = as_floats(conventions.motion_at_display_size ? kDisplay : size);
        vnr_vec2 scale = conventions.motion_scale.x == 0 ? vnr_vec2{1, 1} : conventions.motion_scale;
        if (conventions.motion_units == VNR_MOTION_IN_UV) {
            scale = {scale.x * pixels.x, scale.y * pixels.y};
        }
        const float jittered = conventions.motion_jittered ? 1 : 0;
        motion_->paint(flat({(jittered * (last_jitter_uv_.x - jitter_uv.x) - kUvPerFrame.x) * pixels.x / scale.x,
                             (jittered * (last_jitter_uv_.y - jitter_uv.y) - kUvPerFrame.y) * pixels.y / scale.y}));
        color_->paint(pattern(static_cast<float>(time_), jitter_uv), size);
        last_jitter_uv_ = jitter_uv;
        return {.color = color_->resource(),
                .depth = depth_.resource(),
                .motion = motion_->resource(),
                .exposure = game_.exposure_image ? exposure_.resource() : Resource{},
                .output = output_->resource(),
                .jitter = jitter,
                .motion_scale = scale,
                .render_size = size,
                .pre_exposure = 1};
    }

    // `frame` holds what the drop-in should make of the rest of `desc`.
    void expect_same(const Upscale& desc, vnr_frame frame = {}) {
        ASSERT_EQ(effect_->run(device_, desc), Code::kOk) << testing::PrintToString(heard);
        const std::vector<float> dropped_in = output_->values();
        output_->paint(flat({}));
        const vnr_options chosen = options(desc.reactive.size.width > 1);
        frame.render_size = desc.render_size;
        frame.jitter = desc.jitter;
        frame.pre_exposure = desc.pre_exposure;
        frame.options = &chosen;
        tools::gpu::run_once(device_, [&](VkCommandBuffer commands) {
            const vnr_vk_frame images{.command_buffer = commands,
                                      .color = color_->described(),
                                      .depth = depth_.described(),
                                      .motion = motion_->described(),
                                      .reactive = chosen.reactive_mask ? reactive_.described() : vnr_vk_image{},
                                      .exposure = game_.exposure_image ? exposure_.described() : vnr_vk_image{},
                                      .output = output_->described()};
            check(vnr_vk_record(direct_.get(), &frame, &images));
        });
        EXPECT_TRUE(dropped_in == output_->values()) << "in frame " << time_;
    }

    static constexpr vnr_size kLargestRender{40, 32};

    tools::gpu::Device device_{{.features = {.shaderStorageImageWriteWithoutFormat = VK_TRUE},
                                .on_validation_message = [](std::string_view message) { ADD_FAILURE() << message; }}};
    Game game_;
    std::optional<Picture> color_, motion_, output_;
    Picture depth_{device_, VK_FORMAT_D32_SFLOAT_S8_UINT, kLargestRender, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
                   VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    Picture reactive_{device_, VK_FORMAT_R8_UNORM, kLargestRender};
    Picture exposure_{device_, VK_FORMAT_R32_SFLOAT, {1, 1}};
    std::optional<Effect> effect_;
    UniqueDevice library_;
    UniqueContext direct_;
    uint64_t time_ = 0;
    vnr_vec2 last_jitter_uv_{};
};

TEST_F(FfxUpscale, GivesThePictureOfTheLibraryAsInputsComeAndGo) {
    start({.flags = CreateUpscaler::kHdr | uint32_t{kDepthReversed | kDepthInfinite},
           .conventions = {.depth = VNR_DEPTH_REVERSED_INFINITE,
                           .motion_units = VNR_MOTION_IN_UV,
                           .motion_scale = {-0.5F, 0.5F}},
           .exposure_image = true});
    const std::array masks{reactive_.resource(), exposure_.resource(), Resource{}};  // the second is one texel
    for (uint32_t index = 0; index < 12; ++index) {                                  // more than it keeps views for
        Upscale desc = draw(index % 4 == 3 ? kLargestRender : kRender);
        desc.reactive = masks[index % masks.size()];
        desc.sharpen = index == 5;
        desc.sharpness = 1.5F;
        desc.pre_exposure = index == 6 ? 2 : 1;
        desc.reset = index == 2;
        expect_same(desc, {.sharpness = desc.sharpen ? 1.0F : 0.0F, .reset = desc.reset});
    }
    EXPECT_LT(mean_error(output_->values(), pattern(12)), 0.04F);
    EXPECT_THAT(heard, IsEmpty());
}

TEST_F(FfxUpscale, TakesJitteredMotionAtDisplaySizeAndWritesBgra) {
    start({.flags = kMotionJittered | kMotionAtDisplaySize,
           .color = VK_FORMAT_R8G8B8A8_UNORM,
           .output = VK_FORMAT_B8G8R8A8_UNORM,
           .conventions = {.color = VNR_COLOR_TONE_MAPPED, .motion_jittered = true, .motion_at_display_size = true}});
    for (uint32_t index = 0; index < 3; ++index) {
        expect_same(draw());
    }
}

// A scale of 16 looks like one for uv, until the size changes.
TEST_F(FfxUpscale, LearnsTheUnitsOfMotionAndShowsDebugViews) {
    start({.conventions = {.motion_scale = {16, 16}}});
    expect_same(draw());
    expect_same(draw(kLargestRender), {.reset = true});
    expect_same(draw());
    for (const bool is_first : {true, false}) {
        Upscale desc = draw();
        desc.flags = Upscale::kDebugView;
        expect_same(desc, {.reset = is_first, .debug_view = VNR_DEBUG_VIEW_MOTION});
    }
    EXPECT_THAT(heard, IsEmpty());
}

#ifdef VNR_FFX_DUMPS
TEST_F(FfxUpscale, TakesADumpWhenTheTriggerAppears) {
    const std::filesystem::path folder = testing::TempDir() + "vernier-ffx-" + std::to_string(getpid());
    std::filesystem::create_directories(folder);
    setenv("VERNIER_DUMP_TRIGGER", (folder / "now").c_str(), 1);
    start({});
    effect_->run(device_, draw());
    unsetenv("VERNIER_DUMP_TRIGGER");
    std::ofstream(folder / "now") << 1;
    const std::filesystem::path manifest = folder / "vernier-dump" / "sequence.json";
    for (int attempt = 0; attempt < 600 && !exists(manifest); ++attempt) {
        ASSERT_EQ(effect_->run(device_, draw()), Code::kOk);
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    effect_.reset();
    EXPECT_TRUE(exists(manifest));
    remove_all(folder);
}
#endif

TEST_F(FfxUpscale, RefusesAFrameWithItsReasonOnceAndTakesTheNext) {
    start({});
    Upscale desc = draw();
    desc.depth.format = 7;
    EXPECT_EQ(effect_->run(device_, desc), Code::kRuntimeError);
    EXPECT_EQ(effect_->run(device_, desc), Code::kRuntimeError);
    desc = draw();
    desc.render_size = kDisplay;
    EXPECT_EQ(effect_->run(device_, desc), Code::kRuntimeError);
    EXPECT_THAT(heard, ElementsAre(HasSubstr("depth.description has format 7"), HasSubstr("renderSize is 64x48")));
    expect_same(draw());
}

using FfxContext = GpuTest;

// The game leaves renderSize to the colour image, as AMD's library allows.
TEST_F(FfxContext, TakesRatiosBeyondTheLibrarys) {
    ChooseVersion version = version_of("fast");
    Effect effect(device_, CreateUpscaler{{CreateUpscaler::kType, &version.header}, 0, {80, 60}, kDisplay});
    Picture output(device_, kHalves, kDisplay, VK_IMAGE_USAGE_STORAGE_BIT);
    for (const auto& [size, most_error] : {std::pair{vnr_size{16, 12}, 0.09F}, {{80, 60}, 0.01F}}) {
        Picture color(device_, kHalves, size);
        const Picture depth(device_, VK_FORMAT_R32_SFLOAT, size);
        const Picture motion(device_, VK_FORMAT_R16G16_SFLOAT, size);
        color.paint(pattern(0));
        const Upscale desc{.color = color.resource(),
                           .depth = depth.resource(),
                           .motion = motion.resource(),
                           .output = output.resource(),
                           .motion_scale = {1, 1}};
        ASSERT_EQ(effect.run(device_, desc), Code::kOk) << testing::PrintToString(heard);
        EXPECT_LT(mean_error(output.values(), pattern(0), 0), most_error) << size.width;
    }
}

TEST_F(FfxContext, IsQualityInTheGamesMemory) {
    int live = 0;
    const Allocator allocator{&live,
                              [](void* user, uint64_t bytes) { return ++*static_cast<int*>(user), std::malloc(bytes); },
                              [](void* user, void* memory) { --*static_cast<int*>(user), std::free(memory); }};
    {
        ChooseVersion amds{.id = 0xF5A5CA1E00C01004};
        Effect effect(device_, CreateUpscaler{{CreateUpscaler::kType, &amds.header}, 0, {1, 1}, kDisplay}, &allocator);
        EXPECT_GE(live, 2);
        GetVersion version;
        EXPECT_EQ(ffxQuery(&effect.handle, &version.header), Code::kOk);
        EXPECT_STREQ(version.name, "3.1.4 vernier.quality");
        MemoryUse use{};
        GetUpscalerMemory memory{.use = &use};
        EXPECT_EQ(ffxQuery(&effect.handle, &memory.header), Code::kOk);
        EXPECT_GE(use.total_bytes, use.aliasable_bytes + size_t{8} * kDisplay.width * kDisplay.height);
        const TuneUpscaler tune{.key = 4};
        EXPECT_EQ(ffxConfigure(&effect.handle, &tune.header), Code::kOk);
    }
    EXPECT_EQ(live, 0);

    ChooseVersion unknown{.id = 7};
    EXPECT_EQ(Effect(device_, CreateUpscaler{{CreateUpscaler::kType, &unknown.header}}).created, Code::kNoProvider);
    EXPECT_EQ(Effect(device_, CreateUpscaler{}).created, Code::kRuntimeError);
    EXPECT_THAT(heard, ElementsAre(HasSubstr("maxUpscaleSize is 0x0")));
}

TEST_F(FfxContext, MakesTheReactiveMaskThatItsFlagsDescribe) {
    Effect effect(device_, CreateUpscaler{.max_render_size = kRender, .max_display_size = kDisplay});
    Picture opaque(device_, kHalves, kRender);
    Picture color(device_, kHalves, kRender);
    const Picture mask(device_, VK_FORMAT_R8_UNORM, kRender, VK_IMAGE_USAGE_STORAGE_BIT);
    opaque.paint(flat({0.5F, 0.25F, 0}));
    color.paint([](float u, float /*v*/) { return u < 0.5F ? Texel{0.5F, 0.25F, 0} : Texel{0.2F, 0.25F, 0.4F}; });
    const std::pair<uint32_t, float> cases[] = {{0, 0.25F},
                                                {MakeMask::kLargestChannel, 0.2F},
                                                {MakeMask::kThreshold, 0.9F},
                                                {MakeMask::kThreshold | MakeMask::kLargestChannel, 0},
                                                {MakeMask::kToneMap | MakeMask::kLargestChannel, 0.2F / 1.4F},
                                                {MakeMask::kUndoToneMap | MakeMask::kLargestChannel, 0.2F / 0.6F}};
    for (const auto& [flags, wanted] : cases) {
        const MakeMask desc{{MakeMask::kType},
                            nullptr,
                            opaque.resource(),
                            color.resource(),
                            mask.resource(),
                            kRender,
                            0.5F,
                            0.22F,
                            0.9F,
                            flags};
        ASSERT_EQ(effect.run(device_, desc), Code::kOk);
        EXPECT_EQ(mask.values().front(), 0);
        EXPECT_NEAR(mask.values().back(), wanted, 0.005F) << flags;
    }
}

// The game draws every frame into the same images, and spoils its motion once that is prepared.
TEST_F(FfxContext, GeneratesFramesWithoutASwapchain) {
    Effect effect(
        device_,
        CreateGenerator{
            .flags = kMotionAtDisplaySize, .display_size = kDisplay, .max_render_size = kRender, .format = 10});
    Picture depth(device_, VK_FORMAT_D32_SFLOAT, kRender);
    Picture motion(device_, VK_FORMAT_R16G16_SFLOAT, kDisplay);
    Picture without_ui(device_, VK_FORMAT_R8G8B8A8_SRGB, kDisplay);
    Picture shown(device_, VK_FORMAT_R8G8B8A8_UNORM, kDisplay);
    std::vector<Picture> outputs;
    Generate generate{.color = shown.resource(), .output_count = 3};
    for (Resource& output : std::span(generate.outputs).first(3)) {
        output =
            outputs.emplace_back(device_, VK_FORMAT_R8G8B8A8_UNORM, kDisplay, VK_IMAGE_USAGE_STORAGE_BIT).resource();
    }
    const auto with_ui = [](float time) {
        return [=](float u, float v) { return std::abs(u - 0.5F) < 0.04F ? Texel{1, 0, 1, 1} : pattern(time)(u, v); };
    };
    const auto play = [&](uint64_t id) {
        const ConfigureGenerator settings{.enabled = true,
                                          .color_without_ui = without_ui.resource(),
                                          .flags = ConfigureGenerator::kNoSwapchain,
                                          .frame_id = id};
        ASSERT_EQ(ffxConfigure(&effect.handle, &settings.header), Code::kOk);
        depth.paint(flat({0.5F}));
        motion.paint(flat({kUvPerFrame.x, kUvPerFrame.y}));
        const Prepare prepare{.frame_id = id,
                              .render_size = kRender,
                              .motion_scale = {-64, -48},
                              .depth = depth.resource(),
                              .motion = motion.resource()};
        ASSERT_EQ(effect.run(device_, prepare), Code::kOk);
        motion.paint(flat({0.3F, 0.3F}));
        without_ui.paint(pattern(static_cast<float>(id)));
        shown.paint(with_ui(static_cast<float>(id)));
        generate.frame_id = id;
        ASSERT_EQ(effect.run(device_, generate), Code::kOk) << testing::PrintToString(heard);
    };
    play(1);
    EXPECT_TRUE(outputs[0].values() == shown.values());
    play(2);
    for (size_t index = 0; index < outputs.size(); ++index) {
        EXPECT_LT(mean_error(outputs[index].values(), with_ui(1.25F + 0.25F * static_cast<float>(index))), 0.02F);
    }
    play(4);  // a gap is a reset
    EXPECT_TRUE(outputs[0].values() == shown.values());

    generate.rectangle = {0, 8, 64, 32};
    play(5);
    play(6);
    const std::vector<float> boxed = outputs[1].values();
    EXPECT_TRUE(std::equal(boxed.begin(), boxed.begin() + ptrdiff_t{8} * 64 * 4, shown.values().begin()));
    EXPECT_LT(mean_error(boxed, with_ui(5.5F), 12), mean_error(shown.values(), with_ui(5.5F), 12) / 3);
    EXPECT_THAT(heard, IsEmpty());
}

}  // namespace
}  // namespace vernier::tests
