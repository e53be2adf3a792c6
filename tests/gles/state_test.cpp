// What the backend does to the host's GL context and asks of its driver: state, calls, loss, the cache and timers.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <span>

#include "gles/view.hpp"

namespace vernier::tests {
namespace {

using StateTest = GlesTest;

constexpr GLenum kColorLogicOp = 0x0BF2;
constexpr GLenum kPolygonMode = 0x0B40;
constexpr GLenum kLine = 0x1B01;
constexpr GLenum kClipOrigin = 0x935C;
constexpr GLenum kUpperLeft = 0x8CA2;
constexpr GLenum kZeroToOne = 0x935F;
constexpr GLenum kClipDistance0 = 0x3000;
constexpr GLuint kUnitCount = 16;

template <typename... Arguments>
void call(const char* name, Arguments... arguments) {
    reinterpret_cast<void (*)(Arguments...)>(GlContext::get_proc_address(name))(arguments...);
}

// A host's state at its most awkward, and all that can be read back of it.
class AwkwardState {
public:
    // `latest` means OpenGL ES 3.2 or OpenGL 4.5.
    AwkwardState(bool desktop, bool latest) : desktop_(desktop), latest_(latest) {
        switches_ = {GL_BLEND,       GL_CULL_FACE,       GL_DEPTH_TEST,         GL_STENCIL_TEST,
                     GL_DITHER,      GL_SAMPLE_COVERAGE, GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE,
                     GL_SCISSOR_TEST};
        if (desktop) {
            switches_.insert(switches_.end(), {kColorLogicOp, kClipDistance0, GL_FRAMEBUFFER_SRGB_EXT});
        }
        glGenBuffers(1, &buffer_);
        glBindBuffer(GL_UNIFORM_BUFFER, buffer_);
        glBufferData(GL_UNIFORM_BUFFER, 1024, nullptr, GL_STATIC_DRAW);
        glGenSamplers(1, &sampler_);
        glGenVertexArrays(1, &vertex_array_);
        for (GLuint& texture : textures_) {
            texture = make_texture(GL_RGBA8, {2, 2}).texture;
        }
        framebuffer_ = make_framebuffer(textures_[0]);
        for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
            const char* source = desktop ? "#version 330\nvoid main() {}" : "#version 300 es\nvoid main() {}";
            const GLuint shader = glCreateShader(stage);
            glShaderSource(shader, 1, &source, nullptr);
            glCompileShader(shader);
            glAttachShader(program_, shader);
        }
        glLinkProgram(program_);
    }

    void set() const {
        std::ranges::for_each(switches_, glEnable);
        glBlendFunc(GL_ZERO, GL_ONE);
        glCullFace(GL_FRONT_AND_BACK);
        glDepthFunc(GL_NEVER);
        glStencilFunc(GL_NEVER, 0, 0);
        glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
        glViewport(1, 2, 3, 4);
        glScissor(5, 6, 7, 8);
        glUseProgram(program_);
        glBindVertexArray(vertex_array_);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
        glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer_, 256, 64);
        glBindBufferBase(GL_UNIFORM_BUFFER, 1, buffer_);
        glBindBuffer(GL_UNIFORM_BUFFER, 0);
        for (GLuint unit = 0; unit < kUnitCount; ++unit) {
            glActiveTexture(GL_TEXTURE0 + unit);
            glBindTexture(GL_TEXTURE_2D, textures_[unit]);
            glBindSampler(unit, sampler_);
        }
        if (desktop_) {
            call("glLogicOp", GLenum{GL_INVERT});
            call("glPolygonMode", GLenum{GL_FRONT_AND_BACK}, kLine);
        }
        if (latest_) {
            glDisablei(GL_BLEND, 1);
            glColorMaski(2, GL_TRUE, GL_FALSE, GL_FALSE, GL_FALSE);
            glBindImageTexture(1, textures_[1], 0, GL_FALSE, 0, GL_READ_ONLY, GL_R32F);
        }
        if (latest_ && desktop_) {
            call("glClipControl", kUpperLeft, kZeroToOne);
            call("glViewportIndexedf", 0U, 0.25F, 0.5F, 3.0F, 4.0F);  // jittered
            call("glViewportIndexedf", 1U, 9.0F, 9.0F, 9.0F, 9.0F);
        }
    }

    // By name and index.
    [[nodiscard]] std::map<std::pair<GLenum, GLuint>, std::array<float, 4>> read() const {
        std::map<std::pair<GLenum, GLuint>, std::array<float, 4>> state;
        const auto read_plain = [&](const std::vector<GLenum>& names, GLuint index = 0) {
            for (const GLenum name : names) {
                glGetFloatv(name, state[{name, index}].data());
            }
        };
        const auto read_indexed = [&](const std::vector<GLenum>& names, GLuint count) {
            for (const GLenum name : names) {
                for (GLuint index = 0; index < count; ++index) {
                    std::array<GLint, 4> values{};
                    glGetIntegeri_v(name, index, values.data());
                    std::ranges::copy(values, state[{name, index + 1}].begin());
                }
            }
        };
        read_plain(switches_);
        read_plain({GL_VIEWPORT, GL_SCISSOR_BOX, GL_COLOR_WRITEMASK, GL_CURRENT_PROGRAM, GL_VERTEX_ARRAY_BINDING,
                    GL_DRAW_FRAMEBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING, GL_UNIFORM_BUFFER_BINDING,
                    GL_ACTIVE_TEXTURE});
        read_indexed({GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE}, 3);
        for (GLuint unit = 0; unit < kUnitCount; ++unit) {
            glActiveTexture(GL_TEXTURE0 + unit);
            read_plain({GL_TEXTURE_BINDING_2D, GL_SAMPLER_BINDING}, unit);
        }
        if (desktop_) {
            read_plain({kPolygonMode});
        }
        if (latest_) {
            read_indexed({GL_BLEND, GL_COLOR_WRITEMASK}, 6);
            read_indexed({GL_IMAGE_BINDING_NAME, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT}, 4);
        }
        if (latest_ && desktop_) {
            read_plain({kClipOrigin});
            read_indexed({GL_VIEWPORT, GL_SCISSOR_BOX}, 2);
        }
        return state;
    }

private:
    bool desktop_, latest_;
    std::vector<GLenum> switches_;
    std::array<GLuint, kUnitCount> textures_{};
    GLuint buffer_ = 0, sampler_ = 0, vertex_array_ = 0, framebuffer_ = 0;
    GLuint program_ = glCreateProgram();
};

TEST_F(StateTest, TheHostsStateNeitherChangesThePictureNorIsChanged) {
    const bool computes = View().has(VNR_GL_COMPUTE);
    const bool latest = computes && GLAD_GL_ES_VERSION_3_2 != 0;
    for (const vnr_stage stage : {VNR_STAGE_FRAGMENT, computes ? VNR_STAGE_COMPUTE : VNR_STAGE_FRAGMENT}) {
        open_context();
        View calm;
        View view;
        calm.desc.options.stage = view.desc.options.stage = stage;
        const Pixels expected = calm.play();

        const AwkwardState awkward(is_desktop(), latest);
        const auto keeps_state = [&](const std::function<vnr_result()>& work, vnr_result result = VNR_OK) {
            awkward.set();
            const auto before = awkward.read();
            EXPECT_EQ(work(), result) << vnr_error_message();
            EXPECT_EQ(awkward.read(), before);
        };
        view.gl_frame.output = make_texture(GL_RGBA8, View::kDisplay);
        keeps_state([&] { return view.create(); });
        keeps_state([&] { return vnr_gl_context_resize(view.context.get(), &view.desc, &view.gl_desc); });
        for (int index = 0; index < 3; ++index) {
            view.prepare(index);
            keeps_state([&] { return view.record(); });
        }
        EXPECT_EQ(view.read(), expected);
        view.gl_frame.depth.texture = 9999;
        keeps_state([&] { return view.record(); }, VNR_ERROR_VALUE);

        View skipping;
        skipping.desc = view.desc;
        skipping.gl_desc.skip_state_restore = true;
        EXPECT_EQ(skipping.play(3, [&] { awkward.set(); }), expected);
    }
}

TEST_F(StateTest, AFrameCreatesNothingAndWithSkipStateRestoreAsksNothing) {
    static int allocations = 0;
    SPY_COUNT(glGetError), SPY_COUNT(glLinkProgram), SPY_COUNT(glGenTextures), SPY_COUNT(glGenFramebuffers);
    SPY_COUNT(glGenBuffers), SPY_COUNT(glBufferData), SPY_COUNT(glDrawArrays);
    for (const bool skip_state_restore : {false, true}) {
        if (skip_state_restore) {
            SPY_COUNT(glGetIntegerv), SPY_COUNT(glGetIntegeri_v), SPY_COUNT(glGetFloatv), SPY_COUNT(glIsEnabled);
            SPY_COUNT(glIsTexture), SPY_COUNT(glCheckFramebufferStatus), SPY_COUNT(glGetUniformLocation);
        }
        View view;
        view.gl_desc.skip_state_restore = skip_state_restore;
        view.device_desc.callbacks = {
            .allocate = [](void*, size_t size, size_t) { return ++allocations, malloc(size); },
            .deallocate = [](void*, void* memory) { free(memory); }};
        check(view.create());
        ASSERT_GT(std::exchange(allocations, 0), 0);
        Spy::calls.clear();
        view.play(3);
        EXPECT_EQ(Spy::calls, (std::map<std::string, int>{{"glDrawArrays", 6}}));
        EXPECT_EQ(allocations, 0);
    }
}

TEST_F(StateTest, EveryTargetIsInvalidatedBeforeItsDrawUnlessItsAlphaIsKept) {
    static std::set<GLenum> invalidated;
    static std::vector<int> loaded;  // how many targets each draw would load
    Spy::replace(
        "glInvalidateFramebuffer", +[](GLenum target, GLsizei count, const GLenum* attachments) {
            invalidated.insert(attachments, attachments + count);
            glInvalidateFramebuffer(target, count, attachments);
        });
    Spy::replace(
        "glDrawArrays", +[](GLenum mode, GLint first, GLsizei count) {
            loaded.push_back(0);
            for (GLenum target = 0; target < 4; ++target) {
                GLint buffer = GL_NONE;
                glGetIntegerv(GL_DRAW_BUFFER0 + target, &buffer);
                const bool is_window = buffer < GL_COLOR_ATTACHMENT0;
                loaded.back() += buffer != GL_NONE && !invalidated.contains(is_window ? GL_COLOR : buffer) ? 1 : 0;
            }
            invalidated.clear();
            glDrawArrays(mode, first, count);
        });
    const auto loads = [](View& view) {
        loaded.clear();
        view.play(1);
        return loaded;
    };
    View plain;
    EXPECT_EQ(loads(plain), (std::vector{0, 0}));
    View window;
    window.gl_desc.output_to_framebuffer = true;
    gl_->resize_default_framebuffer(View::kDisplay.width, View::kDisplay.height);
    EXPECT_EQ(loads(window), (std::vector{0, 0, 0}));
    View keeping;
    keeping.desc.options.alpha = VNR_ALPHA_UNTOUCHED;
    EXPECT_EQ(loads(keeping), (std::vector{0, 1}));
}

// What a tiled GPU may do, and Mesa does not: fill each invalidated attachment with anything.
void spoil_attachments(GLenum target, GLsizei count, const GLenum* attachments) {
    std::array<GLboolean, 4> mask{};
    glGetBooleanv(GL_COLOR_WRITEMASK, mask.data());
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDisable(GL_SCISSOR_TEST);
    for (const GLenum attachment : std::span(attachments, count)) {
        GLint type = GL_NONE;
        glGetFramebufferAttachmentParameteriv(target, attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE, &type);
        const auto slot = static_cast<GLint>(attachment - GL_COLOR_ATTACHMENT0);
        const float value = type == GL_FLOAT ? NAN : 1;
        if (type == GL_UNSIGNED_INT) {
            glClearBufferuiv(GL_COLOR, slot, std::vector(4, UINT32_MAX).data());
        } else {
            glClearBufferfv(GL_COLOR, slot, std::vector(4, value).data());
        }
    }
    glEnable(GL_SCISSOR_TEST);
    glColorMask(mask[0], mask[1], mask[2], mask[3]);
}

TEST_F(StateTest, NothingReadsWhatWasInvalidatedAsTheRenderSizeChanges) {
    if (tested_api() != GlApi::kEs30) {
        GTEST_SKIP() << "One version will do: that of the cheapest phones.";
    }
    constexpr vnr_size kRenderSizes[] = {{40, 30}, {25, 19}, {63, 47}, {61, 46}, {33, 25}};  // two for a single pass
    const auto expect_no_change = [&](const char* id, uint32_t disabled_features) {
        const auto play = [&] {
            View view(id);
            view.device_desc.disabled_features = disabled_features;
            view.desc.max_render_size = View::kDisplay;
            view.desc.options.alpha = VNR_ALPHA_UNTOUCHED;  // whose mask covers the other targets too
            size_t index = 0;
            return view.play(std::size(kRenderSizes), [&] { view.frame.render_size = kRenderSizes[index++]; });
        };
        Spy::replacements.clear();
        const Pixels expected = play();
        Spy::replace("glInvalidateFramebuffer", spoil_attachments);
        EXPECT_EQ(mean_difference(play(), expected), 0) << id << ", without features " << disabled_features;
    };
    for (const char* id : {"spatial", "fast", "quality", "sgsr2", "sgsr2-3pass", "fsr1", "nis"}) {
        expect_no_change(id, 0);
    }
    expect_no_change("fast", VNR_GL_FLOAT16_TARGETS | VNR_GL_FLOAT32_TARGETS);
}

TEST_F(StateTest, DestroyingAContextDeletesItsTexturesUnlessTheGlContextWasLost) {
    const auto live_textures = [] {
        std::array<GLuint, 64> names{};
        std::iota(names.begin(), names.end(), 1);
        return std::ranges::count_if(names, glIsTexture);
    };
    View lost;
    const Pixels expected = lost.play();
    const auto all = live_textures();
    lost.context.reset();
    EXPECT_EQ(live_textures(), 3);  // the view's own
    check(lost.create());

    open_context();
    vnr_gl_device_abandon(lost.device.get());
    EXPECT_TRUE(refused(lost.record(), VNR_ERROR_GRAPHICS_API, "abandoned"));
    EXPECT_TRUE(refused(vnr_gl_context_resize(lost.context.get(), &lost.desc, &lost.gl_desc), VNR_ERROR_GRAPHICS_API,
                        "abandoned"));
    View again;
    again.play();
    lost.context.reset();  // its names are now those of `again`
    lost.device.reset();
    EXPECT_EQ(live_textures(), all);
    EXPECT_EQ(again.play(), expected);
}

TEST_F(StateTest, AWarmCacheCompilesNothingAndADamagedOneIsRepaired) {
    if (!View().has(VNR_GL_PROGRAM_BINARIES)) {
        GTEST_SKIP() << "The driver has no program binaries.";
    }
    static std::map<std::string, std::string> cache;
    cache.clear();
    SPY_COUNT(glLinkProgram);
    const Pixels expected = View().play();
    const auto links = [&] {
        View view;
        view.device_desc.program_cache = {
            .load = [](void*, const char* key, size_t* size) -> const void* {
                return cache.contains(key) ? (*size = cache[key].size(), cache[key].data()) : nullptr;
            },
            .store = [](void*, const char* key, const void* bytes,
                        size_t size) { cache[key].assign(static_cast<const char*>(bytes), size); }};
        Spy::calls.clear();
        EXPECT_EQ(view.play(), expected);
        return Spy::calls["glLinkProgram"];
    };
    ASSERT_EQ(links(), 2);
    EXPECT_EQ(links(), 0);
    std::string& first = cache.begin()->second;
    first[first.size() / 2] ^= 1;
    EXPECT_EQ(links(), 1);
    first.resize(5);
    EXPECT_EQ(links(), 1);
    std::swap(first, cache.rbegin()->second);
    EXPECT_EQ(links(), 2);
    EXPECT_EQ(links(), 0);

    Spy::replace(
        "glGetString", +[](GLenum name) { return glGetString(name == GL_RENDERER ? GL_VENDOR : name); });
    EXPECT_EQ(links(), 2) << "on another driver";
}

class TimersTest : public GlesTest {
protected:
    TimersTest() { view_.desc.timers = true; }
    vnr_result read(uint64_t frame_number) {
        glFinish();
        return vnr_context_timings(view_.context.get(), frame_number, &timings_);
    }

    View view_;
    vnr_timings timings_{};
};

TEST_F(TimersTest, CountTheCopyToTheDefaultFramebufferWithEitherKindOfQuery) {
    gl_->resize_default_framebuffer(View::kDisplay.width, View::kDisplay.height);
    view_.gl_desc.output_to_framebuffer = true;
    for (const uint32_t disabled : {0U, uint32_t{VNR_GL_TIMESTAMPS}}) {
        view_.device_desc.disabled_features = disabled;
        check(view_.create());
        EXPECT_EQ(read(0), VNR_ERROR_NOT_READY);
        view_.play(9, [&] { view_.frame.frame_number += 10; });  // never saying that any is complete
        ASSERT_EQ(read(0), VNR_OK);
        EXPECT_EQ(timings_.frame_number, view_.frame.frame_number);
        ASSERT_EQ(timings_.pass_count, 3U);
        EXPECT_STREQ(timings_.passes[2].name, "output");
        EXPECT_GT(timings_.passes[2].milliseconds, 0);
        EXPECT_FLOAT_EQ(timings_.total_milliseconds, timings_.passes[0].milliseconds + timings_.passes[1].milliseconds +
                                                         timings_.passes[2].milliseconds);
        EXPECT_EQ(read(view_.frame.frame_number - 40), VNR_OK);
        EXPECT_EQ(read(view_.frame.frame_number - 50), VNR_ERROR_NOT_READY);
    }
}

TEST_F(TimersTest, WithoutTimestampsGiveWayToTheHostsQuery) {
    view_.device_desc.disabled_features = VNR_GL_TIMESTAMPS;
    GLuint query = 0;
    glGenQueries(1, &query);
    glBeginQuery(GL_TIME_ELAPSED_EXT, query);
    view_.play(1);
    glEndQuery(GL_TIME_ELAPSED_EXT);
    EXPECT_TRUE(refused(read(1), VNR_ERROR_NOT_READY, "GL_TIME_ELAPSED"));
    view_.play(1);
    EXPECT_EQ(read(2), VNR_OK);
}

TEST_F(TimersTest, ADisjointEventDropsEveryFrameSoFar) {
    if (is_desktop()) {
        GTEST_SKIP() << "Desktop GL has no such event.";
    }
    static GLint disjoint = 0;
    Spy::replace(
        "glGetIntegerv", +[](GLenum name, GLint* value) {
            glGetIntegerv(name, value);
            *value = name == GL_GPU_DISJOINT_EXT ? std::exchange(disjoint, 0) : *value;
        });
    disjoint = 1;  // before the context, and so of no concern
    view_.play(3);
    EXPECT_EQ(read(3), VNR_OK);
    disjoint = 1;
    EXPECT_TRUE(refused(read(3), VNR_ERROR_NOT_READY, "disturbed"));
    EXPECT_EQ(read(2), VNR_ERROR_NOT_READY);
    EXPECT_EQ(read(0), VNR_ERROR_NOT_READY);
    view_.play(1);
    EXPECT_EQ(read(0), VNR_OK);
    EXPECT_EQ(timings_.frame_number, 4U);
}

}  // namespace
}  // namespace vernier::tests
