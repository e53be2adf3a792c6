// What a dump asks of an OpenGL driver.
#include <glad/gles2.h>

#include "dump_test.hpp"
#include "gpu/gl_context.hpp"
#include "vernier/gles.h"

namespace vernier::tests {
namespace {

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

}  // namespace
}  // namespace vernier::tests
