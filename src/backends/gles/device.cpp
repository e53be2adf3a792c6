#include "backends/gles/device.hpp"

#include <algorithm>
#include <cstdio>

#include "core/error.hpp"
#include "core/foreign.hpp"

namespace vernier::gles {
namespace {

constexpr uint32_t kAllFeatures = 2 * VNR_GL_PROGRAM_BINARIES - 1;

vnr_result check_desc(const vnr_gl_device_desc& desc) {
    if ((desc.disabled_features & ~kAllFeatures) != 0) {
        return fail(VNR_ERROR_VALUE, "disabled_features is %#x, with bits that have no meaning.",
                    desc.disabled_features);
    }
    if ((desc.program_cache.load == nullptr) != (desc.program_cache.store == nullptr)) {
        return fail(VNR_ERROR_NULL, "program_cache.load and program_cache.store must be given together.");
    }
    return desc.get_proc_address == nullptr ? require(nullptr, "get_proc_address") : VNR_OK;
}

}  // namespace

vnr_result Device::init() {
    VNR_TRY(check_desc(desc_));
    VNR_TRY(driver_.init(desc_));
    const auto limit = [&](auto... name) { return static_cast<uint32_t>(gl().integer(name...)); };
    largest_texture_ = limit(GL_MAX_TEXTURE_SIZE);
    constants_alignment_ = limit(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT);
    std::array<GLint, 2> viewport{};
    gl().glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
    largest_viewport_ = {static_cast<uint32_t>(viewport[0]), static_cast<uint32_t>(viewport[1])};
    if (driver_.has(VNR_GL_COMPUTE)) {
        largest_group_ = {limit(GL_MAX_COMPUTE_WORK_GROUP_SIZE, 0), limit(GL_MAX_COMPUTE_WORK_GROUP_SIZE, 1)};
        most_group_threads_ = limit(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS);
    }
    return VNR_OK;
}

uint32_t Device::features() const { return driver_.abilities() & kAllFeatures & ~desc_.disabled_features; }

bool Device::supports(const Technique& technique, vnr_stage stage) const {
    Setup setup;
    return setup.init({.display_size = {1, 1}, .options = {.stage = stage}}, &technique) == VNR_OK &&
           check_support(setup) == VNR_OK;
}

vnr_result Device::check_support(const Setup& setup) const {
    const Technique& technique = setup.technique();
    if (as_foreign(technique) != nullptr) {
        return fail(VNR_ERROR_UNSUPPORTED, "%s runs only on the Vulkan backend.", technique.info.id);
    }
    if (setup.has_buffers()) {
        return fail(VNR_ERROR_UNSUPPORTED, "%s does not run on OpenGL; it needs Vulkan, or a pass list.",
                    technique.info.id);
    }
    if (setup.has_stage(VNR_STAGE_COMPUTE) && !may_use(VNR_GL_COMPUTE)) {
        return fail(VNR_ERROR_UNSUPPORTED, "options.stage is VNR_STAGE_COMPUTE, which %s.",
                    driver_.has(VNR_GL_COMPUTE) ? "disabled_features rules out" : "needs OpenGL ES 3.1 or OpenGL 4.3");
    }
    if (!std::ranges::all_of(technique.passes, [](const Pass& pass) { return pass.shader->has(Language::kGlsl); })) {
        return fail(VNR_ERROR_UNSUPPORTED, "%s has its shaders only as SPIR-V, which needs Vulkan.", technique.info.id);
    }
    for (const ImageUse& use : setup.own_images()) {
        VNR_TRY(check_own_format(setup, use, support(own_format(setup, *use.image))));
    }
    return check_work_groups(setup, largest_group_, most_group_threads_);
}

FormatSupport Device::support(const FormatInfo& format) const {
    return {format.name,
            format.roles,
            {.sampled = true,
             .filtered = driver_.has(format.to_filter),
             .drawn = driver_.has(format.to_draw),
             .stored = driver_.has(format.to_store)}};
}

vnr_size Device::largest_image(const ImageUse& use) const {
    const uint32_t side = largest_texture_;
    return use.drawn ? vnr_size{std::min(side, largest_viewport_.width), std::min(side, largest_viewport_.height)}
                     : vnr_size{side, side};
}

Packing Device::packing(const Setup& setup) const {
    return setup.has_stage(VNR_STAGE_COMPUTE)
               ? Packing{}
               : Packing{.halves = !may_use(VNR_GL_FLOAT16_TARGETS), .floats = !may_use(VNR_GL_FLOAT32_TARGETS)};
}

const FormatInfo& Device::own_format(const Setup& setup, const Image& image) const {
    const OwnFormats formats = own_formats(image.format);
    if (packing(setup).packs(image.format)) {
        return *find_format(formats.packed);
    }
    // By the stages and not by the image's uses, which a resize may change while the programs stay.
    const bool widened = setup.has_stage(VNR_STAGE_COMPUTE) && !may_use(VNR_GL_IMAGE_FORMATS);
    return *find_format(widened ? formats.widened : formats.exact);
}

uint32_t Device::glsl_version(vnr_stage stage) const {
    constexpr uint32_t kLatestNeeded = 450;
    if (stage == VNR_STAGE_FRAGMENT && !may_use(VNR_GL_GATHER)) {
        return driver_.has(kDesktop) ? 330 : 300;
    }
    return std::min(driver_.version(), kLatestNeeded);
}

const vnr_gl_program_cache* Device::program_cache() const {
    return desc_.program_cache.load != nullptr && may_use(VNR_GL_PROGRAM_BINARIES) ? &desc_.program_cache : nullptr;
}

void Device::label(GLenum kind, GLuint object, const char* name) const {
    if (gl().glObjectLabel != nullptr) {
        std::array<char, 64> full_name{};
        std::snprintf(full_name.data(), full_name.size(), "vernier %s", name);
        gl().glObjectLabel(kind, object, -1, full_name.data());
    }
}

// A driver may hold a flag for each kind of error. A lost context may never stop giving one.
void Device::clear_errors() const {
    constexpr int kErrorKinds = 8;
    for (int read = 0; read < kErrorKinds && gl().glGetError() != GL_NO_ERROR; ++read) {
    }
}

vnr_result Device::check_errors(const char* action) const {
    const GLenum error = gl().glGetError();
    if (error == GL_NO_ERROR) {
        return VNR_OK;
    }
    clear_errors();
    return error == GL_OUT_OF_MEMORY ? fail(VNR_ERROR_OUT_OF_MEMORY, "GL has no memory to %s.", action)
                                     : fail(VNR_ERROR_GRAPHICS_API, "GL failed to %s: error 0x%04X.", action, error);
}

vnr_result Device::check_not_abandoned() const {
    return abandoned_ ? fail(VNR_ERROR_GRAPHICS_API,
                             "The device was abandoned with its GL context: destroy it and its contexts, and create "
                             "them again.")
                      : VNR_OK;
}

}  // namespace vernier::gles
