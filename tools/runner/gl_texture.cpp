#include "runner/gl_texture.hpp"

#include <fmt/core.h>
#include <glad/gles2.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "runner/describe.hpp"

namespace vernier::tools {
namespace {

struct GlFormat {
    GLenum sized;
    GLenum channels;
    GLenum type;
};

// By Format.
constexpr std::array<GlFormat, 21> kGlFormats = {{
    {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_RGBA16_EXT, GL_RGBA, GL_UNSIGNED_SHORT},
    {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
    {GL_RGBA32F, GL_RGBA, GL_FLOAT},
    {GL_RG16F, GL_RG, GL_HALF_FLOAT},
    {GL_R16F, GL_RED, GL_HALF_FLOAT},
    {GL_R32F, GL_RED, GL_FLOAT},
    {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT},
    {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8},
    {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
    {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV},
    {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV},
    {GL_R11F_G11F_B10F, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV},
    {GL_RGB9_E5, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV},
    {GL_RGB565, GL_RGB, GL_UNSIGNED_SHORT_5_6_5},
    {GL_RG32F, GL_RG, GL_FLOAT},
    {GL_RG16_SNORM_EXT, GL_RG, GL_SHORT},
    {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
    {GL_R16_EXT, GL_RED, GL_UNSIGNED_SHORT},
    {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
}};

const GlFormat& traits_of(Format format) { return kGlFormats.at(static_cast<size_t>(format)); }

// OpenGL takes depth and stencil only together: the stencil in the low byte, or in a word of its own.
std::vector<uint32_t> with_zero_stencil(std::span<const std::byte> depths, Format format) {
    std::vector<uint32_t> words;
    for (size_t offset = 0; offset < depths.size(); offset += sizeof(uint32_t)) {
        uint32_t depth = 0;
        std::memcpy(&depth, &depths[offset], sizeof(depth));
        if (format == Format::kDepth24Stencil8) {
            words.push_back(depth << 8U);
        } else {
            words.insert(words.end(), {depth, 0});
        }
    }
    return words;
}

// Of the framebuffer that is bound for reading.
bool reads_halves(const gpu::GlContext& gl) {
    if (!gl.version().starts_with("OpenGL ES")) return true;
    GLint channels = 0, type = 0;
    glGetIntegerv(GL_IMPLEMENTATION_COLOR_READ_FORMAT, &channels);
    glGetIntegerv(GL_IMPLEMENTATION_COLOR_READ_TYPE, &type);
    return channels == GL_RGBA && type == GL_HALF_FLOAT;
}

void require_success(const char* action, Size size) {
    if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
        throw std::runtime_error(
            fmt::format("cannot {} a texture of {}: OpenGL error {:#x}", action, to_string(size), error));
    }
}

}  // namespace

uint32_t to_gl(Format format) { return traits_of(format).sized; }

GlTexture::GlTexture(gpu::GlContext& gl, const TextureDesc& desc) : Texture(desc), gl_(gl) {
    if (desc.format == Format::kDefaultFramebuffer) {
        gl.resize_default_framebuffer(desc.size.width, desc.size.height);
        return;
    }
    gl.make_current();
    glGenTextures(1, &texture_);
    glBindTexture(GL_TEXTURE_2D, texture_);
    glTexStorage2D(GL_TEXTURE_2D, 1, to_gl(desc.format), static_cast<GLsizei>(desc.size.width),
                   static_cast<GLsizei>(desc.size.height));
    require_success("create", desc.size);
}

GlTexture::~GlTexture() {
    gl_.make_current();
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);  // or the last frame's may be left bound with no attachment
    glDeleteFramebuffers(1, &framebuffer_);
    glDeleteTextures(1, &texture_);
}

void GlTexture::upload(std::span<const std::byte> texels) {
    const GlFormat& format = traits_of(desc().format);
    std::vector<uint32_t> interleaved;
    if (format.channels == GL_DEPTH_STENCIL) {
        interleaved = with_zero_stencil(texels, desc().format);
        texels = std::as_bytes(std::span(interleaved));
    }
    gl_.make_current();
    glBindTexture(GL_TEXTURE_2D, texture_);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, static_cast<GLsizei>(desc().size.width),
                    static_cast<GLsizei>(desc().size.height), format.channels, format.type, texels.data());
    require_success("fill", desc().size);
}

void GlTexture::read_back(std::span<std::byte> texels) {
    gl_.make_current();
    if (texture_ != 0 && framebuffer_ == 0) {
        glGenFramebuffers(1, &framebuffer_);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
        glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    const auto read = [size = desc().size, channels = traits_of(desc().format).channels](GLenum type,
                                                                                         void* destination) {
        glReadPixels(0, 0, static_cast<GLsizei>(size.width), static_cast<GLsizei>(size.height), channels, type,
                     destination);
        require_success("read", size);
    };
    if (desc().format == Format::kRgba16f && !reads_halves(gl_)) {
        // OpenGL ES promises to give halves only as floats.
        std::vector<float> floats(texels.size() / sizeof(Half));
        read(GL_FLOAT, floats.data());
        std::ranges::copy(floats, reinterpret_cast<Half*>(texels.data()));
    } else {
        read(traits_of(desc().format).type, texels.data());
    }
}

vnr_gl_image GlTexture::describe(const FrameTextures::Rectangle& rectangle) {
    if (rectangle.texture == nullptr) return {};
    const auto& texture = static_cast<const GlTexture&>(*rectangle.texture);
    return {.texture = texture.texture_,
            .format = to_gl(texture.desc().format),
            .size = to_api(texture.desc().size),
            .offset = rectangle.offset};
}

}  // namespace vernier::tools
