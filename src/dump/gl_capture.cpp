// On OpenGL a draw packs each image into an integer texture, which is read into a pixel buffer behind a fence.
#include "backends/gles/context.hpp"
#include "backends/gles/linking.hpp"
#include "backends/gles/state.hpp"
#include "dump/failure.hpp"
#include "dump/twinned_capture.hpp"

namespace vernier::dump {
namespace {

using namespace gles;

constexpr std::string_view kVertexShader = R"(
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }
)";
constexpr std::string_view kFragmentDeclarations = R"(
precision highp float;
precision highp int;
uniform highp sampler2D source;
uniform ivec2 origin;
uniform ivec3 shape;
out uvec4 target;
)";
constexpr std::string_view kPackFunctions =
#include "pack.glsl.inc"
    ;
constexpr std::string_view kFragmentMain = "void main() { target = chunk_at(ivec2(gl_FragCoord.xy)); }\n";

constexpr TextureUnits kFirstUnit{1};
constexpr uint32_t kFeaturesThatChangePictures =
    VNR_GL_FLOAT16_TARGETS | VNR_GL_FLOAT32_TARGETS | VNR_GL_GATHER | VNR_GL_COMPUTE | VNR_GL_IMAGE_FORMATS;

// clang-format off
#define VNR_GL_DUMP_FUNCTIONS(X) \
    X(UNIFORM2I, Uniform2i) X(UNIFORM3I, Uniform3i) X(PIXELSTOREI, PixelStorei) X(READPIXELS, ReadPixels) \
    X(FENCESYNC, FenceSync) X(CLIENTWAITSYNC, ClientWaitSync) X(DELETESYNC, DeleteSync) \
    X(MAPBUFFERRANGE, MapBufferRange) X(UNMAPBUFFER, UnmapBuffer)
// clang-format on

// With those of OpenGL ES 3.0 that the core has no use for.
struct MoreFunctions : Functions {
    explicit MoreFunctions(const Driver& driver) : Functions(driver.gl()) {
#define VNR_LOAD(type, name) load(driver, "gl" #name, gl##name);
        VNR_GL_DUMP_FUNCTIONS(VNR_LOAD)
#undef VNR_LOAD
    }

    template <typename Function>
    static void load(const Driver& driver, const std::string& name, Function& function) {
        function = reinterpret_cast<Function>(driver.address_of(name.c_str()));
        if (function == nullptr) {
            throw Failure(VNR_ERROR_UNSUPPORTED, "get_proc_address finds no " + name + ".");
        }
    }

#define VNR_DECLARE(type, name) PFNGL##type##PROC gl##name = nullptr;
    VNR_GL_DUMP_FUNCTIONS(VNR_DECLARE)
#undef VNR_DECLARE
};

// Makes reads tightly packed, and puts the host's state for them back when destroyed.
class SavedReading {
public:
    explicit SavedReading(const MoreFunctions& gl)
        : gl_(gl),
          framebuffer_(gl.integer(GL_READ_FRAMEBUFFER_BINDING)),
          buffer_(gl.integer(GL_PIXEL_PACK_BUFFER_BINDING)) {
        for (size_t index = 0; index < kPacking.size(); ++index) {
            packing_[index] = gl.integer(kPacking[index]);
            gl.glPixelStorei(kPacking[index], 0);
        }
    }
    SavedReading(const SavedReading&) = delete;
    SavedReading& operator=(const SavedReading&) = delete;
    ~SavedReading() {
        for (size_t index = 0; index < kPacking.size(); ++index) {
            gl_.glPixelStorei(kPacking[index], packing_[index]);
        }
        gl_.glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_);
        gl_.glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
    }

private:
    // Rows of whole chunks meet any GL_PACK_ALIGNMENT.
    static constexpr std::array<GLenum, 3> kPacking = {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS};

    const MoreFunctions& gl_;
    GLint framebuffer_;
    GLint buffer_;
    std::array<GLint, kPacking.size()> packing_{};
};

// A frame needs one only until its fence is passed, so a few serve a whole dump.
struct PackBuffer {
    OwnedBuffer object;
    size_t bytes = 0;
};
using IdleBuffers = std::vector<PackBuffer>;

// The bytes are copied out before the host's call returns: a mapping would vanish if it then lost the GL context.
class PixelBuffer final : public Readback {
public:
    PixelBuffer(const Device& device, const MoreFunctions& gl, size_t bytes)
        : Readback(bytes), device_(device), gl_(gl) {}
    ~PixelBuffer() override { delete_fence(); }

    void bind_buffer(IdleBuffers& idle, size_t used_bytes) {
        idle_ = &idle;
        used_bytes_ = used_bytes;
        if (idle_->empty()) {
            idle_->push_back({OwnedBuffer(device_)});
        }
        buffer_ = std::move(idle_->back());
        idle_->pop_back();
        gl_.glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.object.get());
        if (buffer_.bytes < bytes()) {
            buffer_.bytes = bytes();
            gl_.glBufferData(GL_PIXEL_PACK_BUFFER, static_cast<GLsizeiptr>(bytes()), nullptr, GL_STREAM_READ);
        }
    }

    void place_fence() { fence_ = gl_.glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0); }

    bool collect(bool finishing) override {
        if (device_.is_abandoned()) {
            throw Failure(VNR_ERROR_GRAPHICS_API, "The GL context was lost.");
        }
        if (!finishing && gl_.glClientWaitSync(fence_, GL_SYNC_FLUSH_COMMANDS_BIT, 0) == GL_TIMEOUT_EXPIRED) {
            return false;
        }
        delete_fence();
        const SavedReading saved(gl_);
        gl_.glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.object.get());
        const void* mapped =
            gl_.glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, static_cast<GLsizeiptr>(used_bytes_), GL_MAP_READ_BIT);
        if (mapped != nullptr) {
            copy_from(mapped, used_bytes_);
        }
        if (mapped == nullptr || gl_.glUnmapBuffer(GL_PIXEL_PACK_BUFFER) == GL_FALSE) {
            throw Failure(VNR_ERROR_GRAPHICS_API, "GL failed to map a pixel buffer.");
        }
        idle_->push_back(std::move(buffer_));
        return true;
    }

private:
    void delete_fence() {
        if (fence_ != nullptr && !device_.is_abandoned()) {
            gl_.glDeleteSync(std::exchange(fence_, nullptr));
        }
    }

    const Device& device_;
    const MoreFunctions& gl_;
    IdleBuffers* idle_ = nullptr;
    PackBuffer buffer_;
    size_t used_bytes_ = 0;
    GLsync fence_ = nullptr;
};

OwnedTexture bind_new_texture(const Device& device, GLenum format, vnr_size size) {
    const Functions& gl = device.gl();
    OwnedTexture texture(device);
    gl.glBindTexture(GL_TEXTURE_2D, texture.get());
    gl.glTexStorage2D(GL_TEXTURE_2D, 1, format, static_cast<GLsizei>(size.width), static_cast<GLsizei>(size.height));
    gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

// A framebuffer's format is unknown, and a hook may have mapped HDR colour to the host's.
const FormatInfo& twin_format(const Device& device, const ContextSetup& host) {
    if (!host.has_hook() && !host.gl.output_to_framebuffer) {
        return *host.output_format;
    }
    const FormatInfo& wide = *find_format(GL_RGBA16F);
    return device.support(wide).able.drawn ? wide : *find_format(GL_RGBA8);
}

struct Twin {
    explicit Twin(const Context& host) : format(twin_format(host.device(), host.setup())) {
        const Device& device = host.device();
        fit(device, host.setup());
        const Functions& gl = device.gl();
        const SavedState saved(device.driver(), VNR_STAGE_FRAGMENT, kFirstUnit);
        const std::string_view version = device.driver().has(kDesktop) ? "#version 330\n" : "#version 300 es\n";
        const std::array<StageSource, 2> stages = {
            {{GL_VERTEX_SHADER, {version, kVertexShader}},
             {GL_FRAGMENT_SHADER, {version, kFragmentDeclarations, kPackFunctions, kFragmentMain}}}};
        must(link_program(device, stages, {"a dump's program", VNR_ERROR_GRAPHICS_API}, packer));
        sampler = OwnedSampler(device);
        gl.glSamplerParameteri(sampler.get(), GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl.glSamplerParameteri(sampler.get(), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        no_vertices = OwnedVertexArray(device);
        framebuffer = OwnedFramebuffer(device);
        must(device.check_errors("create a dump's objects"));
    }

    // Creates the context, or resizes it.
    void fit(const Device& device, const ContextSetup& host) {
        std::vector<vnr_options> options;
        const vnr_context_desc desc = describe_twin(host.core, options);
        const vnr_gl_context_desc gl_desc{.output_format = format.format,
                                          .skip_state_restore = host.gl.skip_state_restore,
                                          .clip_depth = host.gl.clip_depth};
        must(handle ? context().resize(&desc, &gl_desc) : vnr_gl_context_create(&device, &desc, &gl_desc, out(handle)));
        handle->warnings.silence();
        size = desc.display_size;
        const SavedState saved(device.driver(), VNR_STAGE_FRAGMENT, kFirstUnit);
        output = bind_new_texture(device, format.format, size);
        must(device.check_errors("create a dump's texture"));
    }

    [[nodiscard]] Context& context() const { return static_cast<Context&>(*handle); }

    [[nodiscard]] vnr_gl_frame frame_for(const void* host_frame) const {
        vnr_gl_frame frame{.output = {output.get(), format.format, size}};
        for (const HostImage input : std::span(kCoreImages).first(tools::kDumpedOutput)) {
            image_of(frame, input) = image_of(*static_cast<const vnr_gl_frame*>(host_frame), input);
        }
        return frame;
    }

    const FormatInfo& format;
    vnr_size size{};
    UniqueContext handle;
    OwnedTexture output;
    OwnedProgram packer;
    OwnedSampler sampler;
    OwnedVertexArray no_vertices;
    OwnedFramebuffer framebuffer;
    OwnedTexture chunks;  // grows to the largest plane
    vnr_size chunks_size{};
};

class GlCapture final : public TwinnedCapture<Context, vnr_gl_frame, Twin> {
public:
    explicit GlCapture(Context& host) : TwinnedCapture(host), device_(host.device()), gl_(device_.driver()) {}

    vnr_result check_host(const vnr_frame& frame, const void* host_frame, Placements& placements) const override {
        CheckedFrame checked;
        FrameRing::Turn turn;
        return host_.check(frame, *static_cast<const vnr_gl_frame*>(host_frame), placements, checked, turn);
    }

    void describe(tools::Dump& dump) const override {
        must(device_.check_not_abandoned());
        dump.api = device_.driver().has(kDesktop) ? tools::GraphicsApi::kGl : tools::GraphicsApi::kGles;
        dump.device = device_.driver().string(GL_RENDERER);
        dump.gl_missing_features = kFeaturesThatChangePictures & ~device_.features();
        dump.signed_clip_depth = host_.setup().core.platform().signed_clip_depth;
        dump.output_format = twin_->format.name;
    }

    vnr_result number(vnr_frame& frame) const override {
        frame.frame_number = frame.completed_frame = 0;
        return VNR_OK;
    }

    vnr_result record_twin(const vnr_frame& frame, const void* host_frame, bool in_place) override {
        twin_->context().act_as_if_in_place(in_place);
        return twin_->context().record(frame, twin_->frame_for(host_frame));
    }

    [[nodiscard]] tools::HostImagePlace place_of(const void* host_frame, HostImage image) const override {
        const vnr_gl_image& given = image_of(*static_cast<const vnr_gl_frame*>(host_frame), image);
        const FormatInfo* format = image == kOutputImage ? host_.setup().output_format : find_format(given.format);
        return {format->name, given.size, given.offset};
    }

    void copy(const void* host_frame, const std::vector<Plane>& planes, Readback& readback) override {
        const vnr_gl_frame frame = twin_->frame_for(host_frame);
        auto& buffer = static_cast<PixelBuffer&>(readback);
        const SavedState saved(device_.driver(), VNR_STAGE_FRAGMENT, kFirstUnit);
        const SavedReading saved_reading(gl_);
        DrawState{}.write(device_.driver());
        DrawState::set_alpha_written(gl_, true);
        gl_.glBindVertexArray(twin_->no_vertices.get());
        gl_.glUseProgram(twin_->packer.get());
        gl_.glBindSampler(0, twin_->sampler.get());
        gl_.glBindFramebuffer(GL_FRAMEBUFFER, twin_->framebuffer.get());
        buffer.bind_buffer(idle_buffers_, planes.back().end_byte());
        for (const Plane& plane : planes) {
            make_room({plane.chunks_across(), plane.rows.size.height});
            pack(plane, image_of(frame, kCoreImages[plane.image]).texture);
        }
        buffer.place_fence();
    }

    void end_copying() override { idle_buffers_.clear(); }

    [[nodiscard]] std::unique_ptr<Readback> make_readback(size_t bytes) const override {
        return std::make_unique<PixelBuffer>(device_, gl_, bytes);
    }

private:
    void make_room(vnr_size needed) const {
        vnr_size& size = twin_->chunks_size;
        if (!fits(needed, size)) {
            size = {std::max(size.width, needed.width), std::max(size.height, needed.height)};
            twin_->chunks = bind_new_texture(device_, GL_RGBA32UI, size);
            gl_.glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, twin_->chunks.get(), 0);
            if (gl_.glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
                size = {};
                device_.clear_errors();
                throw Failure(VNR_ERROR_OUT_OF_MEMORY, "GL could not make the texture that images are copied through.");
            }
        }
    }

    void pack(const Plane& plane, GLuint source) const {
        const GLuint program = twin_->packer.get();
        const ivec2 origin = to_ivec2(plane.origin);
        const ivec2 size = to_ivec2(vnr_size{plane.chunks_across(), plane.rows.size.height});
        gl_.glBindTexture(GL_TEXTURE_2D, source);
        gl_.glUniform2i(gl_.glGetUniformLocation(program, "origin"), origin.x, origin.y);
        gl_.glUniform3i(gl_.glGetUniformLocation(program, "shape"), static_cast<GLint>(plane.rows.size.width),
                        static_cast<GLint>(plane.rows.values_per_pixel), plane.rows.halves ? 1 : 0);
        DrawState::set_rectangles(gl_, {0, 0, static_cast<GLfloat>(size.x), static_cast<GLfloat>(size.y)},
                                  {0, 0, size.x, size.y});
        gl_.glDrawArrays(GL_TRIANGLES, 0, 3);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset into the buffer so.
        void* const offset = reinterpret_cast<void*>(plane.first_byte);
        gl_.glReadPixels(0, 0, size.x, size.y, GL_RGBA_INTEGER, GL_UNSIGNED_INT, offset);
    }

    const Device& device_;
    MoreFunctions gl_;
    IdleBuffers idle_buffers_;
};

}  // namespace

std::unique_ptr<Capture> capture_gl(vnr_context& context) {
    return std::make_unique<GlCapture>(static_cast<Context&>(context));
}

}  // namespace vernier::dump
