#include "runner/gl_device.hpp"

#include <glad/gles2.h>

#include <deque>
#include <map>
#include <vector>

#include "runner/describe.hpp"
#include "runner/gl_texture.hpp"

namespace vernier::tools {
namespace {

class MemoryProgramCache {
public:
    vnr_gl_program_cache callbacks() { return {this, load, store}; }
    void clear() { programs_.clear(); }

private:
    static const void* load(void* cache, const char* key, size_t* size) {
        const auto& programs = static_cast<MemoryProgramCache*>(cache)->programs_;
        const auto found = programs.find(key);
        if (found == programs.end()) return nullptr;
        *size = found->second.size();
        return found->second.data();
    }

    static void store(void* cache, const char* key, const void* bytes, size_t size) {
        const auto* first = static_cast<const std::byte*>(bytes);
        static_cast<MemoryProgramCache*>(cache)->programs_[key].assign(first, first + size);
    }

    std::map<std::string, std::vector<std::byte>> programs_;
};

// The tools' matrices give depth from 0 to 1, and they set all the state that they rely on.
vnr_gl_context_desc describe(Format output) {
    return {.output_format = to_gl(output),
            .output_to_framebuffer = output == Format::kDefaultFramebuffer,
            .skip_state_restore = true,
            .clip_depth = VNR_GL_ZERO_TO_ONE};
}

vnr_gl_frame describe(const FrameTextures& textures) {
    return {.color = GlTexture::describe(textures.color),
            .depth = GlTexture::describe(textures.depth),
            .motion = GlTexture::describe(textures.motion),
            .reactive = GlTexture::describe(textures.reactive),
            .exposure = GlTexture::describe(textures.exposure),
            .output = GlTexture::describe(textures.output),
            .previous_color = GlTexture::describe(textures.previous_color),
            .ui = GlTexture::describe(textures.ui),
            .previous_ui = GlTexture::describe(textures.previous_ui)};
}

class GlUpscalerContext final : public Context {
public:
    GlUpscalerContext(const gpu::GlContext& gl, const vnr_device* device, const vnr_context_desc& desc, Format output)
        : gl_(gl), gl_desc_(describe(output)) {
        gl.make_current();
        check(vnr_gl_context_create(device, &desc, &gl_desc_, out(handle_)));
    }
    ~GlUpscalerContext() override { gl_.make_current(); }

    void resize(const vnr_context_desc& desc) override {
        gl_.make_current();
        check(vnr_gl_context_resize(handle(), &desc, &gl_desc_));
    }

    void record(const vnr_frame& frame, const FrameTextures& textures) override {
        const vnr_gl_frame gl_frame = describe(textures);
        gl_.make_current();
        check(vnr_gl_record(handle(), &frame, &gl_frame));
    }

private:
    const gpu::GlContext& gl_;
    vnr_gl_context_desc gl_desc_;
};

class GlChooser final : public Chooser {
public:
    GlChooser(const gpu::GlContext& gl, const vnr_device* device, const AutoQuestion& question, Format output)
        : gl_(gl) {
        const vnr_gl_context_desc gl_desc = describe(output);
        gl.make_current();
        check(vnr_gl_auto_create(device, &question.context, &gl_desc, &question.wishes, out(handle_)));
    }
    ~GlChooser() override { gl_.make_current(); }

    void record(const vnr_frame& frame, const FrameTextures& textures) override {
        const vnr_gl_frame gl_frame = describe(textures);
        gl_.make_current();
        check(vnr_gl_auto_record(handle(), &frame, &gl_frame));
    }

private:
    const gpu::GlContext& gl_;
};

uint32_t disabled_features(const DeviceOptions& options) {
    return options.gl_disabled_features | (options.es30 ? VNR_GL_GATHER | VNR_GL_COMPUTE | VNR_GL_IMAGE_FORMATS : 0) |
           (options.no_float_targets ? VNR_GL_FLOAT16_TARGETS | VNR_GL_FLOAT32_TARGETS : 0);
}

class GlDevice final : public Device {
public:
    explicit GlDevice(const DeviceOptions& options)
        : is_desktop_(options.backend == Backend::kGl),
          gl_({.api = is_desktop_ ? gpu::GlApi::kDesktop33 : gpu::GlApi::kEs30,
               .on_debug_message = options.on_message}),
          desc_{.get_proc_address = gpu::GlContext::get_proc_address,
                .callbacks = printing_warnings(),
                .disabled_features = disabled_features(options),
                .debug_labels = static_cast<bool>(options.on_message)},
          has_norm16_(is_desktop_ || GLAD_GL_EXT_texture_norm16 != 0) {
        GLint largest_side = 0;
        glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest_side);
        properties_ = {.name = gl_.name(),
                       .api = (is_desktop_ ? "OpenGL " : "") + gl_.version(),
                       .largest_side = static_cast<uint32_t>(largest_side),
                       .is_cpu = gl_.name().starts_with("llvmpipe")};
        check(vnr_gl_device_create(&desc_, out(handle_)));
    }

    ~GlDevice() override {
        gl_.make_current();
        handle_.reset();
    }

    [[nodiscard]] bool has(Format format) const override {
        return has_norm16_ || (format != Format::kRgba16 && format != Format::kRg16Snorm && format != Format::kR16);
    }

    std::unique_ptr<Texture> create_texture(const TextureDesc& desc) override {
        return std::make_unique<GlTexture>(gl_, desc);
    }

    std::unique_ptr<Context> create_context(const vnr_context_desc& desc, Format output) override {
        return std::make_unique<GlUpscalerContext>(gl_, handle(), desc, output);
    }

    std::unique_ptr<Chooser> create_chooser(const AutoQuestion& question, Format output) override {
        return std::make_unique<GlChooser>(gl_, handle(), question, output);
    }

    void start_shader_cache() override {
        gl_.make_current();
        cache_.clear();
        desc_.program_cache = cache_.callbacks();
        check(vnr_gl_device_create(&desc_, out(handle_)));
    }

    // Older versions have no such command.
    void barrier() override {
        gl_.make_current();
        if ((vnr_gl_device_features(handle()) & VNR_GL_COMPUTE) != 0) glMemoryBarrier(GL_ALL_BARRIER_BITS);
    }

    void submit() override {
        gl_.make_current();
        fences_.push_back(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
        glFlush();
    }

    [[nodiscard]] bool oldest_has_finished() const override { return oldest_finishes_within(0); }

    void wait_for_oldest() override {
        constexpr GLuint64 kSecond = 1'000'000'000;
        while (!oldest_finishes_within(kSecond)) {
        }
        glDeleteSync(fences_.front());
        fences_.pop_front();
    }

    void finish() override {
        submit();
        while (!fences_.empty()) wait_for_oldest();
    }

    void leave_thread() override { gl_.release(); }

private:
    [[nodiscard]] bool oldest_finishes_within(GLuint64 nanoseconds) const {
        gl_.make_current();
        const GLenum status = glClientWaitSync(fences_.front(), 0, nanoseconds);
        if (status == GL_WAIT_FAILED) throw std::runtime_error("cannot wait for OpenGL to finish a frame");
        return status != GL_TIMEOUT_EXPIRED;
    }

    bool is_desktop_;
    gpu::GlContext gl_;
    vnr_gl_device_desc desc_;
    bool has_norm16_;
    MemoryProgramCache cache_;
    std::deque<GLsync> fences_;
};

}  // namespace

std::unique_ptr<Device> open_gl_device(const DeviceOptions& options) { return std::make_unique<GlDevice>(options); }

}  // namespace vernier::tools
