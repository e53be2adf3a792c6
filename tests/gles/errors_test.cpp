// What a device cannot run, and what a host gets wrong: each is refused with its reason, and loses nothing.
#include "core/averager.hpp"
#include "gles/view.hpp"
#include "vernier/vulkan.h"

namespace vernier::tests {
namespace {

using ErrorsTest = GlesTest;

TEST_F(ErrorsTest, ADeviceNeedsACurrentContextOfALateEnoughVersion) {
    View view;
    gl_->release();
    EXPECT_TRUE(refused(view.create_device(), VNR_ERROR_GRAPHICS_API, "no GL context is current"));
    gl_->make_current();

    static const char* version = nullptr;
    Spy::replace(
        "glGetString", +[](GLenum) { return version; });
    for (const char* old : {"OpenGL ES 2.0 Vendor", "OpenGL ES-CM 1.1", "3.2.0 Vendor", "2.1 Vendor 4.6"}) {
        version = old;
        EXPECT_TRUE(refused(view.create_device(), VNR_ERROR_UNSUPPORTED, old));
    }
    Spy::replacements = {{"glBindSampler", nullptr}};
    EXPECT_TRUE(refused(view.create_device(), VNR_ERROR_UNSUPPORTED, "glBindSampler"));
}

TEST_F(ErrorsTest, AMissingTimerFunctionCostsOnlyTheTimers) {
    Spy::replacements = {{"glQueryCounter", nullptr}, {"glQueryCounterEXT", nullptr}};
    View view("bilinear");
    EXPECT_FALSE(view.has(VNR_GL_TIMERS));
    EXPECT_EQ(view.create(), VNR_OK);
}

TEST_F(ErrorsTest, ADevicesDescriptorIsChecked) {
    const auto create = [](const std::function<void(vnr_gl_device_desc&)>& spoil) {
        View view;
        spoil(view.device_desc);
        return view.create_device();
    };
    EXPECT_TRUE(
        refused(create([](auto& desc) { desc.get_proc_address = nullptr; }), VNR_ERROR_NULL, "get_proc_address"));
    EXPECT_TRUE(refused(create([](auto& desc) { desc.reserved[7] = 1; }), VNR_ERROR_RESERVED, "vnr_gl_device_desc"));
    EXPECT_TRUE(
        refused(create([](auto& desc) { desc.disabled_features = 256; }), VNR_ERROR_VALUE, "disabled_features"));
    const auto half_a_cache = [](auto& desc) {
        desc.program_cache.store = [](void*, const char*, const void*, size_t) {};
    };
    EXPECT_TRUE(refused(create(half_a_cache), VNR_ERROR_NULL, "program_cache"));
}

TEST_F(ErrorsTest, WhatTheDeviceCannotRunComesWithTheReason) {
    View view;
    const bool computes = view.has(VNR_GL_COMPUTE);
    for (const char* id : {"bilinear", "spatial", "fast", "quality", "sgsr2", "fsr1", "nis"}) {
        EXPECT_TRUE(vnr_upscaler_supported(vnr_upscaler_find(id), view.device.get(), VNR_STAGE_FRAGMENT)) << id;
        EXPECT_EQ(vnr_upscaler_supported(vnr_upscaler_find(id), view.device.get(), VNR_STAGE_COMPUTE), computes) << id;
    }
    EXPECT_FALSE(vnr_upscaler_supported(Averager().add(), view.device.get(), VNR_STAGE_FRAGMENT));
    EXPECT_NE(std::string(vnr_error_message()).find("only as SPIR-V"), std::string::npos);

    view.device_desc.disabled_features = VNR_GL_COMPUTE | VNR_GL_TIMERS;
    view.desc.options.stage = VNR_STAGE_COMPUTE;
    EXPECT_TRUE(refused(view.create(), VNR_ERROR_UNSUPPORTED, computes ? "disabled_features" : "OpenGL ES 3.1"));
    view.desc.options.stage = VNR_STAGE_FRAGMENT;
    view.desc.timers = true;
    EXPECT_TRUE(refused(view.create(), VNR_ERROR_UNSUPPORTED, "EXT_disjoint_timer_query"));

    if (tested_api() == GlApi::kEs30 && !computes) {
        Spy::hide_extensions("color_buffer");
        View bare;
        EXPECT_TRUE(refused(bare.create(vnr_gl_camera_motion_create), VNR_ERROR_FORMAT,
                            "GL_RG16F, which the device cannot draw"));
        bare.gl_desc.output_format = 0;
        EXPECT_TRUE(refused(bare.create(), VNR_ERROR_FORMAT, "GL_RGBA16F, which the device cannot draw"));
    }
}

struct Mistake {
    vnr_result result;
    const char* words;
    void (*make)(View& view);
};

constexpr const char* kHook = "vec4 vnr_output_hook(vec4 color, ivec2 pixel) { return color; }";
constexpr const char* kHookWithConstants = R"(layout(std140) uniform vnr_hook_constants { vec4 gain, lift; };
vec4 vnr_output_hook(vec4 color, ivec2 pixel) { return color * gain + lift; })";
// Without a precision, as a desktop programmer writes it.
constexpr const char* kHookWithTable = R"(uniform sampler3D lut;
vec4 vnr_output_hook(vec4 color, ivec2 pixel) { return texture(lut, color.rgb); })";

TEST_F(ErrorsTest, AContextsDescriptorsAreChecked) {
    const Mistake mistakes[] = {
        {VNR_ERROR_RESERVED, "vnr_gl_context_desc", [](View& view) { view.gl_desc.reserved[0] = 1; }},
        {VNR_ERROR_VALUE, "clip_depth", [](View& view) { view.gl_desc.clip_depth = vnr_gl_clip_depth{2}; }},
        {VNR_ERROR_FORMAT, "sized picture format", [](View& view) { view.gl_desc.output_format = GL_RGBA; }},
        {VNR_ERROR_FORMAT, "cannot draw to", [](View& view) { view.gl_desc.output_format = GL_RGB9_E5; }},
        {VNR_ERROR_OUTPUT_HOOK, "source is null", [](View& view) { view.gl_desc.output_hook.samplers[3] = "lut"; }},
        {VNR_ERROR_VALUE, "constant_bytes",
         [](View& view) {
             view.gl_desc.output_hook = {kHook, 132};
         }},
        {VNR_ERROR_OUTPUT_HOOK, "no uniform block",
         [](View& view) {
             view.gl_desc.output_hook = {kHook, 4};
         }},
        {VNR_ERROR_OUTPUT_HOOK, "has 32 bytes",
         [](View& view) {
             view.gl_desc.output_hook = {kHookWithConstants, 16};
         }},
        {VNR_ERROR_OUTPUT_HOOK, "names lut",
         [](View& view) {
             view.gl_desc.output_hook = {kHook, 0, {"lut"}};
         }},
        {VNR_ERROR_OUTPUT_HOOK, "the uniform lut",
         [](View& view) { view.gl_desc.output_hook.source = kHookWithTable; }},
        {VNR_ERROR_OUTPUT_HOOK, "the uniform gain",
         [](View& view) {
             view.gl_desc.output_hook.source =
                 "uniform float gain;\nvec4 vnr_output_hook(vec4 c, ivec2 p) { return c * gain; }";
         }},
    };
    for (const Mistake& mistake : mistakes) {
        View view("bilinear");
        mistake.make(view);
        EXPECT_TRUE(refused(view.create(), mistake.result, mistake.words)) << mistake.words;
        EXPECT_FALSE(view.context);
    }

    View view("bilinear");
    if (view.has(VNR_GL_COMPUTE)) {
        view.desc.options.stage = VNR_STAGE_COMPUTE;
        view.gl_desc = {.output_to_framebuffer = true};
        EXPECT_TRUE(refused(view.create(), VNR_ERROR_UNSUPPORTED, "compute cannot write a framebuffer"));
        view.gl_desc = {.output_format = GL_SRGB8_ALPHA8};
        EXPECT_TRUE(refused(view.create(), VNR_ERROR_FORMAT, "cannot store to"));
        view.gl_desc = {.output_hook = {kHook}};
        EXPECT_TRUE(refused(view.create(), VNR_ERROR_UNSUPPORTED, "VNR_STAGE_FRAGMENT"));
    }
}

TEST_F(ErrorsTest, AHookThatDoesNotCompileGetsTheCompilersWordsAndItsOwnLineNumber) {
    glDisable(GL_DEBUG_OUTPUT);
    View view("bilinear");
    view.gl_desc.output_hook.source = "vec4 vnr_output_hook(vec4 color, ivec2 pixel) {\n\n    return colour;\n}";
    EXPECT_TRUE(refused(view.create(), VNR_ERROR_OUTPUT_HOOK, "colour"));
    const std::string message = vnr_error_message();
    EXPECT_TRUE(message.find("0:3") != std::string::npos || message.find("0(3)") != std::string::npos) << message;
}

TEST_F(ErrorsTest, ARefusedFrameOrResizeLeavesTheHistoryAsItWas) {
    const Mistake mistakes[] = {
        {VNR_ERROR_RESERVED, "vnr_gl_frame", [](View& view) { view.gl_frame.reserved[13] = 1; }},
        {VNR_ERROR_MISSING_IMAGE, "depth", [](View& view) { view.gl_frame.depth = {}; }},
        {VNR_ERROR_MISSING_IMAGE, "output_to_framebuffer", [](View& view) { view.gl_frame.output.texture = 0; }},
        {VNR_ERROR_UNUSED_IMAGE, "framebuffer", [](View& view) { view.gl_frame.framebuffer = 1; }},
        {VNR_ERROR_FORMAT, "not a sized format", [](View& view) { view.gl_frame.color.format = GL_RGBA; }},
        {VNR_ERROR_FORMAT, "cannot hold depth", [](View& view) { view.gl_frame.depth.format = GL_RGBA8; }},
        {VNR_ERROR_FORMAT, "GL_RGBA8", [](View& view) { view.gl_frame.output.format = GL_RGBA16F; }},
        {VNR_ERROR_RECTANGLE, "color",
         [](View& view) {
             view.gl_frame.color.offset = {1, 0};
         }},
        {VNR_ERROR_VALUE, "color.texture", [](View& view) { view.gl_frame.color.texture = 9999; }},
        {VNR_ERROR_UNSUPPORTED, "same image as depth",
         [](View& view) { view.gl_frame.output.texture = view.gl_frame.depth.texture; }},
        {VNR_ERROR_OUTPUT_HOOK, "hook_constants", [](View& view) { view.gl_frame.hook_constants = &view; }},
        {VNR_ERROR_GRAPHICS_API, "cannot draw to output.texture",
         [](View& view) { view.gl_frame.output.texture = make_texture(GL_DEPTH_COMPONENT16, View::kDisplay).texture; }},
    };
    glDisable(GL_DEBUG_OUTPUT);  // drivers remark on an incomplete framebuffer
    View view;
    const auto make_mistakes = [&] {
        const vnr_gl_frame sound = view.gl_frame;
        for (const Mistake& mistake : mistakes) {
            mistake.make(view);
            EXPECT_TRUE(refused(view.record(), mistake.result, mistake.words)) << mistake.words;
            view.gl_frame = sound;
        }
        vnr_gl_context_desc changed = view.gl_desc;
        changed.output_to_framebuffer = true;
        EXPECT_TRUE(
            refused(vnr_gl_context_resize(view.context.get(), &view.desc, &changed), VNR_ERROR_OPTIONS, "resize"));
    };
    EXPECT_EQ(view.play(3, make_mistakes), View().play(3));
}

// Mesa leaves the rest of the larger attachment alone, but OpenGL does not promise it.
TEST_F(ErrorsTest, AnOutputLargerThanTheHistoryIsRefusedWithTwoRemedies) {
    const auto record_left_half = [](vnr_offset max_output_offset, vnr_output_pass output) {
        View view;
        view.desc.max_output_offset = max_output_offset;
        view.desc.options.output = output;
        view.gl_frame.output = make_texture(GL_RGBA8, {2 * View::kDisplay.width, View::kDisplay.height});
        check(view.create());
        view.prepare(0);
        return view.record();
    };
    EXPECT_TRUE(refused(record_left_half({}, VNR_OUTPUT_FINAL_BLIT), VNR_ERROR_SIZE, "max_output_offset to (64, 0)"));
    EXPECT_EQ(record_left_half({64, 0}, VNR_OUTPUT_FINAL_BLIT), VNR_OK);
    EXPECT_EQ(record_left_half({}, VNR_OUTPUT_OFF_SCREEN), VNR_OK);
}

TEST_F(ErrorsTest, TexturesAndFramebuffersAreComparedWithWhatGlKnows) {
    glDisable(GL_DEBUG_OUTPUT);  // drivers remark on an incomplete framebuffer
    View view("bilinear");
    view.gl_desc.output_to_framebuffer = true;
    check(view.create());
    view.prepare(0);
    view.gl_frame.framebuffer = 9999;
    EXPECT_TRUE(refused(view.record(), VNR_ERROR_VALUE, "no framebuffer"));
    view.gl_frame.framebuffer = make_framebuffer(0);
    EXPECT_TRUE(refused(view.record(), VNR_ERROR_GRAPHICS_API, "cannot draw to framebuffer"));
    view.gl_frame.output = make_texture(GL_RGBA8, View::kDisplay);
    EXPECT_TRUE(refused(view.record(), VNR_ERROR_UNUSED_IMAGE, "output.texture"));
    if (!view.has(VNR_GL_COMPUTE)) {
        return;
    }
    view.gl_desc.output_to_framebuffer = false;
    view.gl_frame.framebuffer = 0;
    view.desc.options.stage = VNR_STAGE_COMPUTE;
    check(view.create());
    glGenTextures(1, &view.gl_frame.output.texture);
    glBindTexture(GL_TEXTURE_2D, view.gl_frame.output.texture);
    EXPECT_TRUE(refused(view.record(), VNR_ERROR_SIZE, "output.size is 64x48, but the texture is 0x0"));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 64, 48, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    EXPECT_TRUE(refused(view.record(), VNR_ERROR_FORMAT, "glTexStorage2D"));
}

TEST_F(ErrorsTest, VulkansCallsRefuseTheseHandles) {
    View view("bilinear");
    check(view.create());
    vnr_context* context = nullptr;
    EXPECT_TRUE(refused(vnr_vk_context_create(view.device.get(), &view.desc, nullptr, &context), VNR_ERROR_VALUE,
                        "another graphics API"));
    const vnr_vk_frame vk_frame{};
    EXPECT_TRUE(
        refused(vnr_vk_record(view.context.get(), &view.frame, &vk_frame), VNR_ERROR_VALUE, "another graphics API"));
}

}  // namespace
}  // namespace vernier::tests
