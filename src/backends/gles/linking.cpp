#include "backends/gles/linking.hpp"

#include <cinttypes>
#include <cstdio>
#include <cstring>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/heap.hpp"

namespace vernier::gles {
namespace {

// A cache entry is this, and then the driver's bytes.
struct EntryHeader {
    static constexpr uint32_t kVersion = 1;

    uint32_t version;
    GLenum binary_format;
    uint64_t checksum;  // some drivers crash on a damaged binary
};

bool is_linked(const Functions& gl, GLuint program) {
    GLint linked = GL_FALSE;
    gl.glGetProgramiv(program, GL_LINK_STATUS, &linked);
    return linked != GL_FALSE;
}

class CacheEntry {
public:
    CacheEntry(const Device& device, const vnr_gl_program_cache& cache, std::span<const StageSource> stages)
        : device_(device), cache_(cache) {
        for (const GLenum name : {GL_VENDOR, GL_RENDERER, GL_VERSION}) {
            digest_.add(device.driver().string(name));
        }
        for (const StageSource& stage : stages) {
            for (const std::string_view part : stage.parts) {
                digest_.add(part);
            }
        }
        std::snprintf(key_.data(), key_.size(), "%016" PRIx64, digest_.value());
    }

    [[nodiscard]] bool load_into(GLuint program) const {
        size_t size = 0;
        const auto* bytes = static_cast<const char*>(cache_.load(cache_.user, key_.data(), &size));
        if (bytes == nullptr || size <= sizeof(EntryHeader)) {
            return false;
        }
        EntryHeader header{};
        std::memcpy(&header, bytes, sizeof(header));
        const std::string_view binary(bytes + sizeof(header), size - sizeof(header));
        if (header.version != EntryHeader::kVersion || header.checksum != checksum(header.binary_format, binary)) {
            return false;
        }
        device_.gl().glProgramBinary(program, header.binary_format, binary.data(), static_cast<GLsizei>(binary.size()));
        device_.clear_errors();  // a driver may have dropped the format and kept its version string
        return is_linked(device_.gl(), program);
    }

    vnr_result store(GLuint program) const {
        GLint size = 0;
        device_.gl().glGetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &size);
        if (size <= 0) {
            return VNR_OK;
        }
        HeapArray<char> entry;
        VNR_TRY(entry.create(device_.callbacks, sizeof(EntryHeader) + size));
        char* binary = &entry[sizeof(EntryHeader)];
        EntryHeader header{.version = EntryHeader::kVersion};
        device_.gl().glGetProgramBinary(program, size, &size, &header.binary_format, binary);
        header.checksum = checksum(header.binary_format, {binary, static_cast<size_t>(size)});
        std::memcpy(&entry[0], &header, sizeof(header));
        cache_.store(cache_.user, key_.data(), &entry[0], sizeof(header) + size);
        return VNR_OK;
    }

private:
    // It covers the key, so that another key's entry is refused too.
    [[nodiscard]] uint64_t checksum(GLenum format, std::string_view binary) const {
        return Digest(digest_).add(format).add(binary).value();
    }

    const Device& device_;
    const vnr_gl_program_cache& cache_;
    Digest digest_;
    std::array<char, 17> key_{};
};

vnr_result fail_with_log(PFNGLGETSHADERINFOLOGPROC get_log, GLuint object, Blame blame, const char* verb) {
    std::array<char, 256> log{};
    get_log(object, static_cast<GLsizei>(log.size()), nullptr, log.data());
    return fail(blame.result, "GL cannot %s %s: %s", verb, blame.name, log.data());
}

vnr_result compile(const Device& device, const StageSource& source, Blame blame, OwnedShader& shader) {
    const Functions& gl = device.gl();
    constexpr size_t kPartCount = std::tuple_size_v<decltype(source.parts)>;
    std::array<const GLchar*, kPartCount> texts{};
    std::array<GLint, kPartCount> lengths{};
    GLsizei count = 0;
    for (const std::string_view part : source.parts) {
        if (!part.empty()) {
            texts[count] = part.data();
            lengths[count++] = static_cast<GLint>(part.size());
        }
    }
    shader = OwnedShader(device, source.stage);
    gl.glShaderSource(shader.get(), count, texts.data(), lengths.data());
    gl.glCompileShader(shader.get());
    VNR_TRY(device.check_errors("compile a shader"));  // a lack of memory is not the text's fault
    GLint compiled = GL_FALSE;
    gl.glGetShaderiv(shader.get(), GL_COMPILE_STATUS, &compiled);
    return compiled != GL_FALSE ? VNR_OK : fail_with_log(gl.glGetShaderInfoLog, shader.get(), blame, "compile");
}

vnr_result compile_and_link(const Device& device, std::span<const StageSource> stages, Blame blame, GLuint program) {
    const Functions& gl = device.gl();
    // They last until the link, since some Android drivers free a deleted shader even while it is attached.
    std::array<OwnedShader, 2> shaders;
    for (size_t index = 0; index < stages.size(); ++index) {
        VNR_TRY(compile(device, stages[index], blame, shaders[index]));
        gl.glAttachShader(program, shaders[index].get());
    }
    gl.glLinkProgram(program);
    VNR_TRY(device.check_errors("link a program"));
    return is_linked(gl, program) ? VNR_OK : fail_with_log(gl.glGetProgramInfoLog, program, blame, "link");
}

}  // namespace

vnr_result link_program(const Device& device, std::span<const StageSource> stages, Blame blame, OwnedProgram& program) {
    program = OwnedProgram(device);
    VNR_TRY(device.check_errors("create a program"));
    if (device.program_cache() == nullptr) {
        return compile_and_link(device, stages, blame, program.get());
    }
    const CacheEntry entry(device, *device.program_cache(), stages);
    if (entry.load_into(program.get())) {
        return VNR_OK;
    }
    device.gl().glProgramParameteri(program.get(), GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    VNR_TRY(compile_and_link(device, stages, blame, program.get()));
    return entry.store(program.get());
}

}  // namespace vernier::gles
