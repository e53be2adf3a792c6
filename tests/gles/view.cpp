#include "gles/view.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace vernier::tests {
namespace {

constexpr float kWallDistance = 4;
constexpr float kNear = 1;
constexpr float kFar = 20;

// At a position in display pixels. The finest wave needs the samples of several frames.
glm::vec4 wall(glm::vec2 at) {
    return {0.5F + 0.4F * std::sin(0.9F * at.x + 0.3F * at.y), 0.5F + 0.4F * std::sin(0.8F * at.y - 0.3F * at.x),
            0.5F + 0.4F * std::sin(0.2F * at.x), 1};
}

std::vector<glm::vec4> render(vnr_size size, vnr_size display, vnr_vec2 jitter, int index) {
    const glm::vec2 scale = glm::vec2(display.width, display.height) / glm::vec2(size.width, size.height);
    std::vector<glm::vec4> pixels;
    for (uint32_t y = 0; y < size.height; ++y) {
        for (uint32_t x = 0; x < size.width; ++x) {
            const glm::vec2 sample = glm::vec2(x, y) + 0.5F - glm::vec2(jitter.x, jitter.y);
            pixels.push_back(wall(sample * scale + View::kPan * static_cast<float>(index)));
        }
    }
    return pixels;
}

void upload(const vnr_gl_image& image, const float* pixels) {
    glBindTexture(GL_TEXTURE_2D, image.texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, image.size.width, image.size.height,
                    image.format == GL_DEPTH_COMPONENT32F ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, pixels);
}

}  // namespace

double mean_difference(const Pixels& a, const Pixels& b) {
    double sum = 0;
    for (size_t index = 0; index < a.size(); ++index) {
        for (size_t channel = 0; channel < 3; ++channel) {
            sum += std::abs(a[index][channel] - b.at(index)[channel]);
        }
    }
    return sum / static_cast<double>(3 * a.size());
}

GlApi tested_api() {
    const char* name = std::getenv("VERNIER_TEST_GL");
    const std::map<std::string, GlApi> apis{
        {"es32", GlApi::kEs32}, {"es30", GlApi::kEs30}, {"desktop", GlApi::kDesktop33}};
    return apis.at(name == nullptr ? "es32" : name);
}

GlContext::Function Spy::get_proc_address(const char* name) {
    const auto replacement = replacements.find(name);
    return replacement != replacements.end() ? replacement->second : GlContext::get_proc_address(name);
}

void Spy::hide_extensions(const char* part) {
    static const char* hidden = nullptr;
    hidden = part;
    replace(
        "glGetStringi", +[](GLenum name, GLuint index) {
            const auto* extension = reinterpret_cast<const char*>(glGetStringi(name, index));
            return std::strstr(extension, hidden) == nullptr ? extension : "GL_hidden";
        });
}

GlesTest::GlesTest() {
    Spy::replacements.clear();
    Spy::calls.clear();
    open_context();
}

void GlesTest::open_context() {
    gl_.emplace(tools::gpu::GlOptions{tested_api(), [](std::string_view message) { ADD_FAILURE() << message; }});
}

void GlesTest::TearDown() { EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR}); }

vnr_gl_image make_texture(GLenum format, vnr_size size, const float* pixels) {
    vnr_gl_image image{.format = format, .size = size};
    glGenTextures(1, &image.texture);
    glBindTexture(GL_TEXTURE_2D, image.texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, size.width, size.height);
    if (pixels != nullptr) {
        upload(image, pixels);
    }
    return image;
}

GLuint make_framebuffer(GLuint texture) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return framebuffer;
}

Pixels read_framebuffer(GLuint framebuffer, vnr_size size, vnr_offset offset) {
    Pixels pixels(size.width * size.height);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glReadPixels(offset.x, offset.y, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    return pixels;
}

void fill_framebuffer(GLuint framebuffer, float red, float green, float blue, float alpha) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glClearColor(red, green, blue, alpha);
    glClear(GL_COLOR_BUFFER_BIT);
}

View::View(const char* upscaler) {
    desc.upscaler = vnr_upscaler_find(upscaler);
    desc.conventions.color = VNR_COLOR_TONE_MAPPED;
    desc.options.still_camera = VNR_STILL_CAMERA_NEVER;  // fewer programs to link
}

vnr_result View::create_device() { return vnr_gl_device_create(&device_desc, out(device)); }

bool View::has(vnr_gl_feature feature) {
    if (!device) {
        check(create_device());
    }
    return (vnr_gl_device_features(device.get()) & feature) != 0;
}

vnr_result View::create(decltype(&vnr_gl_context_create) create_context) {
    context.reset();
    check(create_device());
    const vnr_result result = create_context(device.get(), &desc, &gl_desc, out(context));
    if (result == VNR_OK && gl_frame.output.size.width == 0) {
        gl_frame.output = gl_desc.output_to_framebuffer ? vnr_gl_image{.size = desc.display_size}
                                                        : make_texture(gl_desc.output_format, desc.display_size);
    }
    return result;
}

void View::prepare(int index) {
    const vnr_size size = desc.max_render_size;
    const glm::vec2 display(desc.display_size.width, desc.display_size.height);
    frame.jitter = vnr_upscaler_jitter(desc.upscaler, index, display.x / static_cast<float>(size.width)).offset;
    frame.reset = index == 0;

    // The wall's units are display pixels over 100.
    const glm::vec2 half = 0.005F * display * kNear / kWallDistance;
    const auto frustum = projection_depth == VNR_GL_ZERO_TO_ONE ? glm::frustumRH_ZO<float> : glm::frustumRH_NO<float>;
    const glm::mat4 view = glm::translate(glm::mat4(1), glm::vec3(-0.01F * kPan * static_cast<float>(index), 0));
    std::copy_n(glm::value_ptr(view), 16, frame.view);
    const glm::mat4 projection = frustum(-half.x, half.x, -half.y, half.y, kNear, kFar);
    std::copy_n(glm::value_ptr(projection), 16, frame.projection);

    if (gl_frame.color.size.width != size.width) {
        const std::vector<float> depth(size.width * size.height, (1 - kNear / kWallDistance) / (1 - kNear / kFar));
        gl_frame.depth = make_texture(GL_DEPTH_COMPONENT32F, size, depth.data());
        gl_frame.color = make_texture(GL_RGBA16F, size);
    }
    upload(gl_frame.color, &render(size, desc.display_size, frame.jitter, index)[0].x);
}

Pixels View::read() const {
    const GLuint texture = gl_frame.output.texture;
    return read_framebuffer(texture == 0 ? gl_frame.framebuffer : make_framebuffer(texture), desc.display_size,
                            gl_frame.output.offset);
}

Pixels View::play(int frame_count, const std::function<void()>& before_record) {
    if (!context) {
        check(create());
    }
    for (int index = 0; index < frame_count; ++index) {
        prepare(index);
        before_record();
        check(record());
    }
    return read();
}

Pixels View::truth(int index) const {
    Pixels pixels;
    for (const glm::vec4 color : render(desc.display_size, desc.display_size, {}, index)) {
        const glm::u8vec4 bytes(color * 255.0F + 0.5F);
        pixels.push_back({bytes.r, bytes.g, bytes.b, bytes.a});
    }
    return pixels;
}

testing::AssertionResult refused(vnr_result result, vnr_result expected, const char* words) {
    if (result == expected && std::strstr(vnr_error_message(), words) != nullptr) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << vnr_result_name(result) << ": " << vnr_error_message();
}

}  // namespace vernier::tests
