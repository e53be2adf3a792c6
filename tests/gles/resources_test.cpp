// Memory and objects, over long runs and when things fail.
#include <cstdlib>
#include <utility>

#include "gles/view.hpp"
#include "support/long_runs.hpp"

namespace vernier::tests {
namespace {

// Counts what the library holds, and makes one of its requests fail.
class ResourcesTest : public GlesTest {
protected:
    ResourcesTest() {
        held = 0;
        until_failure = -1;
        // clang-format off
#define WATCH(function, objects) watch<glad_##function, objects>(#function)
#define WATCH_ARRAYS(Kind) WATCH(glGen##Kind, 1), WATCH(glDelete##Kind, -1)
        WATCH_ARRAYS(Textures), WATCH_ARRAYS(Framebuffers), WATCH_ARRAYS(Buffers), WATCH_ARRAYS(Samplers);
        WATCH_ARRAYS(VertexArrays), WATCH_ARRAYS(Queries);
        WATCH(glCreateShader, 1), WATCH(glDeleteShader, -1), WATCH(glCreateProgram, 1), WATCH(glDeleteProgram, -1);
        WATCH(glTexStorage2D, 0), WATCH(glBufferData, 0), WATCH(glFramebufferTexture2D, 0);
        WATCH(glCompileShader, 0), WATCH(glLinkProgram, 0);
#undef WATCH_ARRAYS
#undef WATCH
        Spy::replace("glGetError", +[] { return flag != GL_NO_ERROR ? std::exchange(flag, GL_NO_ERROR) : glGetError(); });
        // clang-format on
    }

    void TearDown() override {
        EXPECT_EQ(held, 0);
        GlesTest::TearDown();
    }

    static View watched(const char* upscaler) {
        View view(upscaler);
        view.desc.frames_in_flight = 1;
        view.device_desc.callbacks = {
            .allocate = [](void*, size_t size, size_t) { return is_due() ? nullptr : (++held, std::malloc(size)); },
            .deallocate = [](void*, void* memory) { --held, std::free(memory); }};
        return view;
    }

    // Each allocation and each watched call fails in turn, until `call` gets through.
    static void fail_each_in_turn(const std::function<vnr_result()>& call, const std::function<void()>& afterwards) {
        glDisable(GL_DEBUG_OUTPUT);  // the driver knows nothing of the failure, and objects to what follows it
        for (int turn = 0;; ++turn) {
            until_failure = turn;
            const vnr_result result = call();
            if (std::exchange(until_failure, -1) >= 0) {
                EXPECT_EQ(result, VNR_OK) << vnr_error_message();
                EXPECT_GT(turn, 0);
                return;
            }
            ASSERT_EQ(result, VNR_ERROR_OUT_OF_MEMORY) << turn << ": " << vnr_error_message();
            ASSERT_EQ(std::pair(flag, glGetError()), std::pair(GLenum{GL_NO_ERROR}, GLenum{GL_NO_ERROR})) << turn;
            afterwards();
        }
    }

    static inline int held = 0;  // blocks of memory and GL objects
    static inline int until_failure = -1;
    static inline GLenum flag = GL_NO_ERROR;

private:
    static bool is_due() { return until_failure >= 0 && until_failure-- == 0; }

    // The library makes and deletes its objects one at a time.
    template <auto& real, int kObjects>
    static void watch(const char* name) {
        Spy::replace(name, static_cast<std::remove_reference_t<decltype(real)>>([](auto... arguments) {
                         if (kObjects >= 0 && is_due()) {
                             flag = GL_OUT_OF_MEMORY;
                             return decltype(real(arguments...))();
                         }
                         held += kObjects;
                         return real(arguments...);
                     }));
    }
};

TEST_F(ResourcesTest, AFailureInCreatingLeavesNothing) {
    View view = watched("fast");
    fail_each_in_turn([&] { return view.create_device(); }, [] { EXPECT_EQ(held, 0); });
    const int by_device = held;
    for (const auto create : {vnr_gl_context_create, vnr_gl_reactive_mask_create, vnr_gl_camera_motion_create}) {
        const vnr_gl_context_desc gl_desc{.output_format = create == vnr_gl_context_create ? GL_RGBA8 : 0U};
        view.desc.timers = create == vnr_gl_reactive_mask_create && view.has(VNR_GL_TIMERS);
        fail_each_in_turn([&] { return create(view.device.get(), &view.desc, &gl_desc, out(view.context)); },
                          [&] { EXPECT_EQ(held, by_device); });
        view.context.reset();
    }
    const vnr_auto_desc wishes{.color_only = true, .keep_precision = true, .keep_fetch = true};
    UniqueAuto chooser;
    const auto prepare_trials = [&] {
        const vnr_result result = vnr_gl_auto_create(view.device.get(), &view.desc, nullptr, &wishes, out(chooser));
        return result == VNR_OK ? vnr_auto_prepare(chooser.get()) : result;
    };
    if (tested_api() == GlApi::kEs32) {
        fail_each_in_turn(prepare_trials, [&] { EXPECT_LE(held, by_device + 1); });
    }
}

TEST_F(ResourcesTest, AFailureInAResizeLosesNeitherHistoryNorImages) {
    View view = watched("fast");
    View undisturbed;
    undisturbed.desc = view.desc;
    vnr_context_desc native = view.desc;
    native.max_render_size = native.display_size;
    const auto resize = [&](View& one) { return vnr_gl_context_resize(one.context.get(), &native, &one.gl_desc); };
    view.frame.render_size = undisturbed.frame.render_size = View::kRender;
    // The first time links a program, and keeps it, so that later turns pass over some calls.
    for (int time = 0; time < 2; ++time) {
        ASSERT_EQ(view.play(1), undisturbed.play(1));
        int index = 0;
        const auto expect_no_change = [&] {
            ++index;
            for (View* one : {&view, &undisturbed}) {
                one->prepare(index);
                check(one->record());
            }
            EXPECT_EQ(view.read(), undisturbed.read()) << index;
        };
        fail_each_in_turn([&] { return resize(view); }, expect_no_change);
        check(resize(undisturbed));
    }
    EXPECT_EQ(view.play(), undisturbed.play());
}

TEST_F(ResourcesTest, AFailedLinkIsReportedAndTheHostsOwnErrorIsNot) {
    View view = watched("bilinear");
    Spy::replacements["glLinkProgram"] = reinterpret_cast<GlContext::Function>(+[](GLuint) {});
    EXPECT_TRUE(refused(view.create(), VNR_ERROR_GRAPHICS_API, "cannot link bilinear"));
    Spy::replacements.erase("glLinkProgram");
    flag = GL_OUT_OF_MEMORY;
    EXPECT_EQ(view.create(), VNR_OK);
}

// OpenGL ES lets the host choose a texture's name, so there a new one gets that of the one just deleted.
void renew(vnr_gl_image& image, bool same_name) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glDeleteTextures(1, &image.texture);
    if (!same_name) {
        glGenTextures(1, &image.texture);
    }
    glBindTexture(GL_TEXTURE_2D, image.texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, image.format, image.size.width, image.size.height);
}

TEST_F(ResourcesTest, TexturesMayBeNewOnEveryFrameAndNothingGrows) {
    constexpr int kFramesInRun = 100;
    View steady;
    const Pixels expected = steady.play(kFramesInRun);
    View view = watched("fast");
    view.play(1);
    const int at_first = held;
    for (uint32_t run = 0; run < run_count(1); ++run) {
        for (int index = 0; index < kFramesInRun; ++index) {
            renew(view.gl_frame.color, !is_desktop());
            renew(view.gl_frame.output, !is_desktop());
            view.prepare(index);
            check(view.record());
        }
        ASSERT_EQ(view.read(), expected);
    }
    EXPECT_EQ(held, at_first);
}

TEST_F(ResourcesTest, RoundsOfCreateRecordResizeDestroyLeaveNothing) {
    View view = watched("fast");
    for (uint32_t round = 0; round < 5 * run_count(1); ++round) {
        view.desc.max_output_offset = {};
        check(view.create());
        const int when_new = held;
        view.prepare(0);
        check(view.record());
        view.desc.max_output_offset = {round % 7, 1};
        check(vnr_gl_context_resize(view.context.get(), &view.desc, &view.gl_desc));
        check(view.record());
        ASSERT_EQ(held, when_new);
        view.context.reset();
        ASSERT_EQ(held, 1) << "the device alone";
    }
}

}  // namespace
}  // namespace vernier::tests
