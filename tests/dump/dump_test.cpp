#include "vernier/dump.h"

#include <fmt/core.h>
#include <glad/gles2.h>
#include <sys/resource.h>

#include <csignal>
#include <random>
#include <thread>

#include "check/yard.hpp"
#include "gpu/gl_context.hpp"
#include "gpu/resources.hpp"
#include "host.hpp"
#include "picture/test_device.hpp"
#include "runner/vulkan_device.hpp"
#include "sequence/files.hpp"
#include "tools/program.hpp"
#include "vernier/gles.h"
#include "vernier/pass_list.h"

namespace vernier::tests {
namespace {

namespace fs = std::filesystem;
using namespace tools;
using testing::HasSubstr;

constexpr vnr_conventions kReversed = {.depth = VNR_DEPTH_REVERSED};
constexpr HostStyle kCheapest = {.upscaler = "bilinear"};

class Dumps : public ProgramTest {
protected:
    Host host_of(const HostStyle& style) { return {*device_, clip_, style, !on_vulkan()}; }

    vnr_result start(vnr_context* context, uint32_t frames, const char* name = "dump", uint32_t memory_mib = 0) {
        const std::string folder = (folder_ / name).string();
        const vnr_dump_desc desc = {folder.c_str(), frames, memory_mib};
        return vnr_dump_start(context, &desc);
    }

    static vnr_dump_status status_of(const Host& host) {
        vnr_dump_status status{};
        EXPECT_EQ(vnr_dump_get_status(host.context(), &status), VNR_OK);
        return status;
    }

    // As a game does, which never waits for a dump.
    template <typename Condition>
    static void play_until(Host& host, const Condition& holds) {
        constexpr int kPatience = 5000;
        for (int frame = 0; !holds(status_of(host)); ++frame) {
            ASSERT_LT(frame, kPatience);
            host.play(1);
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
    }

    Sequence dump_all(const HostStyle& style) {
        Host host = host_of(style);
        EXPECT_EQ(start(host.context(), clip_.images.size()), VNR_OK);
        host.play(clip_.images.size());
        EXPECT_EQ(vnr_dump_finish(host.context()), VNR_OK) << vnr_error_message();
        return read_sequence(status_of(host).folder);
    }

    static checker::Report report_on(const Sequence& dump) {
        return checker::check_sequence(dump, {[&](size_t frame) { return read_frame_images(dump, frame); }});
    }

    void expect_replay(const fs::path& dump, size_t frames) {
        const std::string name = dump.filename().string();
        const Outcome replay = run(fmt::format("upscale '{0}' '{0}.out' --validate", name));
        EXPECT_EQ(replay.status, 0) << replay.errors;
        EXPECT_EQ(run(fmt::format("verify '{0}' '{0}.out'", name)).output,
                  fmt::format("Identical: {} frames\n", frames));
    }

    Clip clip_ = film_yard();
    std::unique_ptr<Device> device_ = open_device(test_device_options());
};

std::vector<HostStyle> styles() {
    const vnr_stage stage = has_compute() ? VNR_STAGE_COMPUTE : VNR_STAGE_FRAGMENT;
    return {
        {.conventions = {VNR_COLOR_TONE_MAPPED, VNR_DEPTH_REVERSED, VNR_Y_DOWN, VNR_MOTION_IN_NDC, {-1, 1}, 1},
         .options = {.motion = VNR_MOTION_OBJECTS, .sharpen = true},
         .color = "GL_SRGB8_ALPHA8",
         .output = "GL_SRGB8_ALPHA8",
         .depth_stencil = true,
         .offset = {5, 3}},
        {.upscaler = "quality",
         .conventions = {.depth = VNR_DEPTH_REVERSED,
                         .y_axis = VNR_Y_UP,
                         .motion_units = VNR_MOTION_IN_UV,
                         .motion_jittered = true},
         .options = {.stage = stage,
                     .motion = VNR_MOTION_IMAGE,
                     .alpha = VNR_ALPHA_UPSCALED,
                     .precision = VNR_PRECISION_FP16,
                     .reactive_mask = true,
                     .exposure_image = true},
         .color = "GL_R11F_G11F_B10F",
         .motion = "GL_RG32F",
         .pre_exposure = 8},
        {.options = {.alpha = VNR_ALPHA_UNTOUCHED},
         .color = "GL_RGB9_E5",
         .output = "GL_RGB10_A2",
         .camera_relative = true},
        {.conventions = {.depth = VNR_DEPTH_REVERSED, .motion_at_display_size = true}, .output = "GL_RGB565"},
    };
}

class DumpStyles : public Dumps, public testing::WithParamInterface<size_t> {};
INSTANTIATE_TEST_SUITE_P(Each, DumpStyles, testing::Range<size_t>(0, styles().size()));

TEST_P(DumpStyles, HoldsWhatTheScreenShowedReplaysAndChecksClean) {
    clip_ = film_yard({.changing_size = GetParam() == 1});
    const size_t frames = clip_.images.size();
    Host host = host_of(styles()[GetParam()]);
    host.play(frames);  // A history that the dump must not depend on.
    ASSERT_EQ(start(host.context(), frames), VNR_OK) << vnr_error_message();
    host.play(frames);
    const std::vector<std::byte> shown = host.read_output();
    play_until(host, [](const vnr_dump_status& status) { return !status.running; });
    ASSERT_EQ(status_of(host).result, VNR_OK) << status_of(host).message;

    const Sequence dump = read_sequence(folder_ / "dump");
    ASSERT_EQ(dump.frames.size(), frames);
    write_replayed_output(folder_ / "shown.exr", *dump.dump, dump.dump->options[0].alpha, dump.display_size, shown);
    EXPECT_TRUE(contents_of(folder_ / "shown.exr") == contents_of(dump.folder / dump.frames.back().files.output));
    expect_replay(dump.folder, frames);

    // Read as a plain sequence, it is the clip again.
    const FrameParameters& parameters = dump.frames[2].parameters;
    EXPECT_EQ(parameters.jitter, clip_.sequence.frames[2].parameters.jitter);
    EXPECT_EQ(parameters.projection, clip_.sequence.frames[2].parameters.projection);
    EXPECT_EQ(parameters.exposure, dump.tone_mapped ? 1 : 0.5F / styles()[GetParam()].pre_exposure);
    const FrameImages images = read_frame_images(dump, 2);
    EXPECT_TRUE(images.depth == clip_.images[2].depth);
    for (size_t axis = 0; axis < 2 && !images.motion.empty(); ++axis)
        EXPECT_NEAR(images.motion.at(150, 80, axis), clip_.images[2].motion.at(150, 80, axis), 0.01);
    const Outcome outcome = run("check dump --no-html");
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    EXPECT_THAT(outcome.output, testing::ContainsRegex("Passed.*jitter:.*matrices:.*output:"));
}

TEST_F(Dumps, KeepsEveryBitOfEachFormat) {
    constexpr vnr_size kSize = {45, 31};
    const vnr_context_desc desc = {.upscaler = vnr_upscaler_find("bilinear"), .display_size = kSize};
    const auto context = device_->create_context(desc, Format::kRgba8);
    const auto output = device_->create_texture({Format::kRgba8, {kSize.width, kSize.height}, output_use(desc)});
    std::mt19937 random(1);
    for (const char* format : {"GL_RGBA8", "GL_SRGB8_ALPHA8", "GL_RGB10_A2", "GL_RGB565", "GL_RGBA16", "GL_RGBA16F",
                               "GL_RGBA32F", "GL_R11F_G11F_B10F", "GL_RGB9_E5"}) {
        const TexelLayout layout = replay_layout(kDumpedColor, format);
        if (!device_->has(format_of(layout))) continue;
        // From 0 to 1, or from far below the smallest half to beyond the largest.
        const bool is_fixed = layout.encoding == Encoding::kUnorm || layout.encoding == Encoding::kSrgb;
        const auto value = [&] {
            const float share = std::uniform_real_distribution<float>()(random);
            return is_fixed ? share : std::exp2(44 * share - 27);
        };
        std::vector<std::byte> texels(size_t{kSize.width} * kSize.height * layout.texel_bytes());
        for (size_t at = 0; at < texels.size(); at += layout.texel_bytes())
            pack_texel({at == 0 ? NAN : value(), is_fixed ? value() : -value(), value(), value()}, layout, &texels[at]);
        const auto color = device_->create_texture({format_of(layout), {kSize.width, kSize.height}});
        color->upload(texels);

        ASSERT_EQ(start(context->handle(), 1, format), VNR_OK);
        context->record({}, {.color = {color.get()}, .output = {output.get()}});
        device_->finish();
        ASSERT_EQ(vnr_dump_finish(context->handle()), VNR_OK);
        EXPECT_TRUE(read_host_image(read_sequence(folder_ / format), 0, kDumpedColor) == texels) << format;
    }
}

TEST_F(Dumps, TheCheckerNamesAHostsMistakesInItsOwnTerms) {
    struct Case {
        HostStyle style;
        const char* causes;
        const char* change;
    };
    const Case cases[] = {
        {{.declare = [](vnr_context_desc& desc) { desc.conventions.motion_units = VNR_MOTION_IN_UV; }},
         "motion_in_pixels",
         "Set conventions.motion_units to VNR_MOTION_IN_PIXELS."},
        {{.conventions = {.depth = VNR_DEPTH_REVERSED, .motion_units = VNR_MOTION_IN_NDC, .motion_scale = {-1, -1}},
          .declare = [](vnr_context_desc& desc) { desc.conventions = kReversed; }},
         "motion_in_ndc",
         "to VNR_MOTION_IN_NDC, and conventions.motion_scale to (-1, -1)."},
        {{.declare = [](vnr_context_desc& desc) { desc.conventions.motion_jittered = true; }},
         "motion_lacks_jitter",
         "Set conventions.motion_jittered to false."},
        {{.declare = [](vnr_context_desc& desc) { desc.conventions.y_axis = VNR_Y_UP; }},
         "upside_down",
         "Set conventions.y_axis to VNR_Y_DOWN"},
        {{.declare = [](vnr_context_desc& desc) { desc.conventions.depth = VNR_DEPTH_STANDARD; }},
         "depth_reversed",
         "Set conventions.depth to VNR_DEPTH_REVERSED."},
        {{.give =
              [](size_t, vnr_frame& frame) {
                  frame = {frame.render_size, {}, {frame.jitter.x, -frame.jitter.y}};
              }},
         "jitter_flipped_y",
         "Negate jitter y."},
        {{.give =
              [](size_t, vnr_frame& frame) {
                  frame.jitter = {2 * frame.jitter.x, 2 * frame.jitter.y};
              }},
         "jitter_scaled frames_refused",
         "Multiply the declared jitter by about 0.5."},
        {{.conventions = {.depth = VNR_DEPTH_REVERSED, .motion_sentinel = 512},
          .options = {.motion = VNR_MOTION_OBJECTS},
          .declare =
              [](vnr_context_desc& desc) {
                  desc.conventions.motion_scale = {1, -1};
              }},
         "motion_flipped_y",
         "Set conventions.motion_scale to (1, 1)."},
        {{.declare = [](vnr_context_desc& desc) { desc.conventions.color = VNR_COLOR_TONE_MAPPED; }},
         "color_not_tone_mapped",
         "VNR_COLOR_HDR"},
        {kCheapest, "jitter_left_on", "Draw without jitter"},
    };
    for (const Case& each : cases) {
        const checker::Report report = report_on(dump_all(each.style));
        EXPECT_EQ(causes_of(report), each.causes);
        EXPECT_THAT(checker::to_text(report), HasSubstr(each.change));
    }
}

TEST_F(Dumps, KeepsRefusedFramesAndReplaysTheRest) {
    const Sequence dump = dump_all({.conventions = {.depth = VNR_DEPTH_REVERSED, .motion_jittered = true},
                                    .give = [](size_t index, vnr_frame& frame) {
                                        if (index == 0) frame.jitter.x = NAN;
                                        if (index == 3) frame.exposure = -INFINITY;
                                        frame.reset = index == 6;
                                    }});
    // Jitter is taken out of motion as the library does it, which never saw a refused frame.
    const auto bias = [&](size_t frame) { return motion_decoding(*dump.dump, frame, dump.dump->conventions).bias[0]; };
    const auto jitter = [&](size_t frame) { return dump.dump->frames[frame].given.jitter.x; };
    EXPECT_EQ(bias(1), 0);
    EXPECT_NEAR(bias(4), jitter(4) - jitter(2), 1e-5);
    EXPECT_EQ(bias(6), 0);
    EXPECT_TRUE(std::isnan(dump.dump->frames[0].given.jitter.x));
    EXPECT_EQ(dump.dump->frames[3].given.exposure, -INFINITY);
    EXPECT_THAT(dump.dump->frames[3].refusal, HasSubstr("exposure is -inf"));
    expect_replay(dump.folder, 6);
    EXPECT_TRUE(report_on(dump).found("frames_refused"));
    EXPECT_EQ(run("upscale dump other --upscaler bilinear").status, 0);
    EXPECT_THAT(run("verify dump other").output, HasSubstr("Different"));
    expect_refusal("upscale dump dump/output", "would replace");
}

TEST_F(Dumps, EndsByItselfThoughEveryFrameIsRefused) {
    Host host = host_of({.upscaler = "bilinear", .give = [](size_t, vnr_frame& frame) { frame.jitter.x = 2; }});
    ASSERT_EQ(start(host.context(), 12), VNR_OK);
    play_until(host, [](const vnr_dump_status& status) { return !status.running; });
    EXPECT_EQ(status_of(host).result, VNR_OK);
    EXPECT_EQ(status_of(host).frames_written, 12);
}

TEST_F(Dumps, TakesTheFormThatTheGamesOutputCallsFor) {
    clip_.sequence.display_size = clip_.sequence.frames[0].parameters.render_size;
    clip_.images.resize(2);
    const auto second_output = [&](const HostStyle& style, bool replay = true) {
        const Sequence dump = dump_all(style);
        if (replay) expect_replay(dump.folder, 2);
        return contents_of(dump.folder / dump.frames[1].files.output);
    };
    const std::string off_screen =
        second_output({.options = {.motion = VNR_MOTION_IMAGE, .output = VNR_OUTPUT_OFF_SCREEN}}, false);
    EXPECT_FALSE(second_output({}, false) == off_screen);
    EXPECT_TRUE(second_output({.in_place = [](size_t index) { return index == 1; }}) == off_screen);
    if (!on_vulkan()) {
        EXPECT_TRUE(second_output({.to_framebuffer = true}) == off_screen);
    }
}

TEST_F(Dumps, RefusesAContextThatInterpolates) {
    const vnr_context_desc desc = {.display_size = {64, 64}, .interpolation = VNR_INTERPOLATION_VECTORS};
    UniqueContext context;
    ASSERT_EQ(vnr_list_context_create(&desc, nullptr, out(context)), VNR_OK) << vnr_error_message();
    EXPECT_EQ(vnr_dump_watch(context.get(), nullptr), VNR_ERROR_UNSUPPORTED);
    EXPECT_EQ(start(context.get(), 1), VNR_ERROR_UNSUPPORTED);
    EXPECT_THAT(vnr_error_message(), HasSubstr("desc.interpolation"));
}

// Nothing is submitted, so on Vulkan a call that waited for the GPU would never return.
TEST_F(Dumps, RecordsWithoutTheGpuAndNeverOverwrites) {
    Host host = host_of(kCheapest);
    host.play(1);
    write_file(folder_ / "dump/notes.txt", "mine");
    for (const char* name : {"dump-2", "dump-3"}) {
        ASSERT_EQ(start(host.context(), 3, "dump/"), VNR_OK);
        EXPECT_EQ(start(host.context(), 3), VNR_ERROR_NOT_READY);
        for (int frame = 0; frame < 3; ++frame) EXPECT_EQ(host.record(true), VNR_OK);
        EXPECT_TRUE(status_of(host).running);
        device_->finish();
        EXPECT_EQ(vnr_dump_finish(host.context()), VNR_OK);
        EXPECT_EQ(status_of(host).folder, folder_ / name);
        EXPECT_EQ(read_sequence(folder_ / name).frames.size(), 3);
    }
    EXPECT_EQ(contents_of(folder_ / "dump/notes.txt"), "mine");
    EXPECT_EQ(start(host.context(), 1, "dump/notes.txt/inside"), VNR_ERROR_FILE);
    EXPECT_EQ(start(host.context(), VNR_DUMP_MAX_FRAMES + 1), VNR_ERROR_VALUE);
    EXPECT_EQ(vnr_dump_start(nullptr, nullptr), VNR_ERROR_NULL);
}

TEST_F(Dumps, WhateverEndsItEarlyLeavesAValidSequence) {
    Host host = host_of(kCheapest);
    const auto expect_frames = [&](const char* name, size_t frames, const char* why) {
        const Sequence dump = read_sequence(folder_ / name);
        EXPECT_EQ(dump.frames.size(), frames) << name;
        EXPECT_THAT(dump.dump->cut_short, HasSubstr(why));
        EXPECT_FALSE(fs::exists(dump.folder / "color" / frame_file_name(dump.frames.size())));
        expect_replay(dump.folder, frames);
    };

    // The colour of a frame still fits on this disk, and its output does not.
    ASSERT_EQ(start(host.context(), VNR_DUMP_MAX_FRAMES, "full"), VNR_OK);
    play_until(host, [](const vnr_dump_status& status) { return status.frames_written > 0; });
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    const rlimit small = {160'000, limit.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    play_until(host, [](const vnr_dump_status& status) { return !status.running; });
    setrlimit(RLIMIT_FSIZE, &limit);
    EXPECT_EQ(status_of(host).result, VNR_ERROR_FILE);
    expect_frames("full", status_of(host).frames_written, "File too large");

    if (on_vulkan()) {  // where no frame is known to be complete this soon
        ASSERT_EQ(start(host.context(), 100, "memory", 1), VNR_OK);
        host.play(4);
        EXPECT_EQ(vnr_dump_finish(host.context()), VNR_ERROR_OUT_OF_MEMORY);
        expect_frames("memory", 2, "memory_mib");
    }

    ASSERT_EQ(start(host.context(), 100, "resized"), VNR_OK);
    host.play(3);
    host.resize();
    EXPECT_EQ(status_of(host).result, VNR_ERROR_SIZE);
    expect_frames("resized", 3, "resized");

    ASSERT_EQ(start(host.context(), 100, "destroyed"), VNR_OK);
    host.play(2);
    host.destroy_context();
    expect_frames("destroyed", 2, "destroyed");
}

TEST_F(Dumps, NoticesADroppedCommandBufferAndRecordsNothingForARefusedOutput) {
    if (!on_vulkan()) GTEST_SKIP() << "OpenGL has none";
    Host host = host_of(kCheapest);
    ASSERT_EQ(start(host.context(), 3), VNR_OK);
    host.play(2);
    const gpu::Device& gpu = static_cast<VulkanDevice&>(*device_).gpu();
    const gpu::ImageDesc desc = {VK_FORMAT_R16G16B16A16_SFLOAT, 256, 256,
                                 VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    const gpu::Image color(gpu, desc);
    const gpu::Image output(gpu, desc);
    const auto describe = [&](const gpu::Image& image) {
        return vnr_vk_image{image.handle(),           image.view(), desc.format, {desc.width, desc.height}, {}, 0, 0,
                            {VK_IMAGE_LAYOUT_GENERAL}};
    };
    gpu::Commands dropped(gpu);
    const vnr_frame frame{};
    vnr_vk_frame images = {.command_buffer = dropped.begin(), .color = describe(color), .output = describe(output)};
    ASSERT_EQ(vnr_vk_record(host.context(), &frame, &images), VNR_OK);
    EXPECT_EQ(vnr_dump_finish(host.context()), VNR_ERROR_GRAPHICS_API);
    EXPECT_THAT(vnr_error_message(), HasSubstr("never submitted"));
    EXPECT_EQ(read_sequence(folder_ / "dump").frames.size(), 2);

    // The validation layer objects to any command in a buffer that is not being recorded.
    gpu::Commands ended(gpu);
    images.command_buffer = ended.begin();
    ASSERT_EQ(vkEndCommandBuffer(images.command_buffer), VK_SUCCESS);
    images.output.format = VK_FORMAT_R8G8B8A8_UNORM;
    ASSERT_EQ(start(host.context(), 3, "refused"), VNR_OK);
    EXPECT_EQ(vnr_vk_record(host.context(), &frame, &images), VNR_ERROR_FORMAT);
    EXPECT_EQ(vnr_dump_finish(host.context()), VNR_ERROR_FORMAT);
}

// A driver whose GPU finishes nothing until it is told to, and which fails the test if it is made to wait.
struct SlowGl {
    static inline bool finishes = false;
    static inline bool has_memory_for_copies = true;
    static inline int programs_made = 0;
    static inline int pixel_buffers_made = 0;

    static GLuint create_program() {
        ++programs_made;
        return glCreateProgram();
    }

    static void buffer_data(GLenum target, GLsizeiptr size, const void* data, GLenum usage) {
        pixel_buffers_made += target == GL_PIXEL_PACK_BUFFER ? 1 : 0;
        glBufferData(target, size, data, usage);
    }

    static void tex_storage(GLenum target, GLsizei levels, GLenum format, GLsizei width, GLsizei height) {
        if (has_memory_for_copies || format != GL_RGBA32UI) glTexStorage2D(target, levels, format, width, height);
    }

    static GLenum client_wait_sync(GLsync /*fence*/, GLbitfield /*flags*/, GLuint64 timeout) {
        EXPECT_EQ(timeout, 0);
        return finishes ? GL_ALREADY_SIGNALED : GL_TIMEOUT_EXPIRED;
    }

    static void* map_buffer_range(GLenum target, GLintptr offset, GLsizeiptr length, GLbitfield access) {
        EXPECT_TRUE(finishes);
        return glMapBufferRange(target, offset, length, access);
    }

    static vnr_gl_function get_proc_address(const char* function) {
        const std::string_view name = function;
        EXPECT_NE(name, "glFinish");
        if (name == "glClientWaitSync") return reinterpret_cast<vnr_gl_function>(client_wait_sync);
        if (name == "glMapBufferRange") return reinterpret_cast<vnr_gl_function>(map_buffer_range);
        if (name == "glCreateProgram") return reinterpret_cast<vnr_gl_function>(create_program);
        if (name == "glBufferData") return reinterpret_cast<vnr_gl_function>(buffer_data);
        if (name == "glTexStorage2D") return reinterpret_cast<vnr_gl_function>(tex_storage);
        return gpu::GlContext::get_proc_address(function);
    }
};

TEST_F(Dumps, OnOpenGlNeverWaitsKeepsTheStateAndOutlivesALostContext) {
    if (on_vulkan()) GTEST_SKIP() << "for OpenGL";
    const vnr_gl_device_desc device_desc = {SlowGl::get_proc_address};
    const vnr_context_desc desc = {.upscaler = vnr_upscaler_find("bilinear"), .display_size = {8, 8}};
    const vnr_gl_context_desc gl_desc = {.output_format = GL_RGBA8};
    UniqueDevice device;
    UniqueContext context;
    ASSERT_EQ(vnr_gl_device_create(&device_desc, out(device)), VNR_OK);
    ASSERT_EQ(vnr_gl_context_create(device.get(), &desc, &gl_desc, out(context)), VNR_OK);
    vnr_gl_frame images{};
    for (vnr_gl_image* image : {&images.color, &images.output}) {
        *image = {0, GL_RGBA8, desc.display_size};
        glGenTextures(1, &image->texture);
        glBindTexture(GL_TEXTURE_2D, image->texture);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 8, 8);
    }
    glPixelStorei(GL_PACK_ROW_LENGTH, 77);
    glPixelStorei(GL_PACK_SKIP_ROWS, 5);
    const auto state = [] {
        std::vector<GLint> values;
        for (const GLenum name :
             {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PIXEL_PACK_BUFFER_BINDING, GL_CURRENT_PROGRAM,
              GL_READ_FRAMEBUFFER_BINDING, GL_DRAW_FRAMEBUFFER_BINDING, GL_TEXTURE_BINDING_2D})
            glGetIntegerv(name, &values.emplace_back());
        return values;
    };
    const std::vector<GLint> before = state();

    ASSERT_EQ(vnr_dump_watch(context.get(), (folder_ / "now").c_str()), VNR_OK);
    SlowGl::programs_made = 0;
    ASSERT_EQ(vnr_gl_context_resize(context.get(), &desc, &gl_desc), VNR_OK);
    EXPECT_EQ(SlowGl::programs_made, 0);

    const vnr_frame frame{};
    SlowGl::finishes = true;
    SlowGl::has_memory_for_copies = false;
    ASSERT_EQ(start(context.get(), 1, "no memory"), VNR_OK);
    glDisable(GL_DEBUG_OUTPUT);  // The driver would report the planted fault.
    EXPECT_EQ(vnr_gl_record(context.get(), &frame, &images), VNR_OK);
    glEnable(GL_DEBUG_OUTPUT);
    EXPECT_EQ(vnr_dump_finish(context.get()), VNR_ERROR_OUT_OF_MEMORY);
    EXPECT_TRUE(fs::is_empty(folder_ / "no memory"));
    SlowGl::has_memory_for_copies = true;

    SlowGl::pixel_buffers_made = 0;
    ASSERT_EQ(start(context.get(), 100), VNR_OK);
    for (int index = 0; index < 7; ++index) {
        SlowGl::finishes = index == 5;
        EXPECT_EQ(vnr_gl_record(context.get(), &frame, &images), VNR_OK);
        EXPECT_EQ(state(), before);
    }
    EXPECT_EQ(SlowGl::pixel_buffers_made, 5);  // The last two frames reuse theirs.
    vnr_gl_device_abandon(device.get());
    context.reset();
    const Sequence dump = read_sequence(folder_ / "dump");
    EXPECT_EQ(dump.frames.size(), 5);
    EXPECT_EQ(dump.dump->cut_short, "The GL context was lost.");
}

TEST_F(Dumps, ATriggerFileDumpsEveryContextThatWatchesIt) {
    const fs::path trigger = folder_ / "now";
    std::array hosts = {host_of(kCheapest), host_of(kCheapest)};
    for (const Host& host : hosts) ASSERT_EQ(vnr_dump_watch(host.context(), trigger.c_str()), VNR_OK);
    hosts[0].play(2);
    EXPECT_FALSE(status_of(hosts[0]).running);

    write_file(trigger, std::string{'\xFF', '\xFE', '2', 0, '\r', 0, '\n', 0});  // echo 2 > now, in PowerShell
    for (Host& host : hosts)
        play_until(host, [](const vnr_dump_status& status) { return status.frames_written == 2 && !status.running; });
    EXPECT_FALSE(fs::exists(trigger));
    EXPECT_EQ(read_sequence(folder_ / "vernier-dump").frames.size(), 2);
    EXPECT_EQ(read_sequence(folder_ / "vernier-dump-2").frames.size(), 2);

    // One that is there before anyone watches, and twins that have followed a resize.
    write_file(folder_ / "early/now", "1");
    for (Host& host : hosts) {
        host.resize({16, 16});
        ASSERT_EQ(vnr_dump_watch(host.context(), (folder_ / "early/now").c_str()), VNR_OK);
        host.resize();
    }
    for (Host& host : hosts) {
        host.play(1);
        EXPECT_EQ(vnr_dump_finish(host.context()), VNR_OK);
    }
    EXPECT_EQ(read_sequence(folder_ / "early/vernier-dump-2").frames.size(), 1);

    write_file(folder_ / "notes", "Buy milk");
    ASSERT_EQ(vnr_dump_watch(hosts[0].context(), (folder_ / "notes").c_str()), VNR_OK);
    testing::internal::CaptureStderr();
    hosts[0].play(1);
    EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("notes must be an empty file"));
    EXPECT_FALSE(status_of(hosts[0]).running);
    EXPECT_EQ(contents_of(folder_ / "notes"), "Buy milk");
}

#ifdef VERNIER_EXAMPLES
// Each ends in a hook, with UI on top, on an image that cannot be sampled. The second has OpenGL's own clip depth.
TEST_F(Dumps, TheExamplesDumpWhenTheEnvironmentSaysSo) {
    const size_t frames = on_vulkan() ? 30 : 4;  // The second loses its GL context soon.
    write_file(folder_ / "now", on_vulkan() ? "" : "4\n");
    const std::string command =
        fmt::format("cd '{}' && VERNIER_DUMP_TRIGGER=now '{}/{}' out.ppm >log 2>&1", folder_.path().string(),
                    VERNIER_EXAMPLES, on_vulkan() ? "vernier_example" : "vernier_gles_example");
    ASSERT_EQ(std::system(command.c_str()), 0) << contents_of(folder_ / "log");
    EXPECT_THAT(contents_of(folder_ / "log"), HasSubstr(fmt::format("vernier-dump has {} frames", frames)));
    expect_replay(folder_ / "vernier-dump", frames);
    EXPECT_THAT(run("check vernier-dump --no-html").output, HasSubstr("No mistake found"));
    if (on_vulkan()) return;
    const fs::path manifest = folder_ / "vernier-dump" / kManifestName;
    write_file(manifest,
               replaced(contents_of(manifest), R"("signed_clip_depth":true)", R"("signed_clip_depth":false)"));
    EXPECT_THAT(run("check vernier-dump").output, HasSubstr("clip_depth to VNR_GL_NEGATIVE_ONE_TO_ONE"));
}
#endif

}  // namespace
}  // namespace vernier::tests
