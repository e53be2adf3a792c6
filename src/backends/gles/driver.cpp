#include "backends/gles/driver.hpp"

#include <cstdio>

#include "core/error.hpp"

#define VNR_LOAD(type, name) VNR_TRY(load("gl" #name, suffix, gl_.gl##name));

namespace vernier::gles {
namespace {

// Desktop GL's, which the OpenGL ES headers lack.
constexpr GLenum kContextProfileMask = 0x9126;
constexpr GLint kCompatibilityProfileBit = 2;

}  // namespace

template <typename Function>
vnr_result Driver::load(const char* name, const char* suffix, Function& function) const {
    std::array<char, 64> full_name{};
    std::snprintf(full_name.data(), full_name.size(), "%s%s", name, suffix);
    function = reinterpret_cast<Function>(get_proc_address_(full_name.data()));
    return function != nullptr ? VNR_OK
                               : fail(VNR_ERROR_UNSUPPORTED, "get_proc_address finds no %s.", full_name.data());
}

vnr_result Driver::init(const vnr_gl_device_desc& desc) {
    get_proc_address_ = desc.get_proc_address;
    const char* suffix = "";
    VNR_LOAD(GETSTRING, GetString)
    VNR_TRY(read_version());
    VNR_GL_CORE_FUNCTIONS(VNR_LOAD)
    if (suffix_of({300, 420, {"GL_ARB_texture_storage"}}) == nullptr) {
        return fail(VNR_ERROR_UNSUPPORTED, "The GL context lacks ARB_texture_storage.");
    }
    VNR_TRY(load_optional_functions(desc.debug_labels));
    find_abilities();
    find_timers();
    return VNR_OK;
}

std::string_view Driver::string(GLenum name) const {
    const GLubyte* text = gl_.glGetString(name);
    return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

// From the string, since contexts before 3.0 have no other way to tell.
vnr_result Driver::read_version() {
    const std::string_view text = string(GL_VERSION);
    const size_t dot = text.find('.');
    if (dot == 0 || dot == std::string_view::npos || dot + 1 == text.size()) {
        return fail(VNR_ERROR_GRAPHICS_API, "GL has no version to tell: no GL context is current on this thread.");
    }
    version_ = static_cast<uint32_t>(100 * (text[dot - 1] - '0') + 10 * (text[dot + 1] - '0'));
    abilities_ = text.starts_with("OpenGL ES") ? 0U : kDesktop;
    return suffix_of({300, 330}) != nullptr
               ? VNR_OK
               : fail(VNR_ERROR_UNSUPPORTED, "The GL context is \"%.*s\"; Vernier needs OpenGL ES 3.0 or OpenGL 3.3.",
                      static_cast<int>(text.size()), text.data());
}

bool Driver::has_extension(std::string_view name) const {
    for (GLint index = gl_.integer(GL_NUM_EXTENSIONS); index-- > 0;) {
        if (name == reinterpret_cast<const char*>(gl_.glGetStringi(GL_EXTENSIONS, index))) {
            return true;
        }
    }
    return false;
}

const char* Driver::suffix_of(const Source& source) const {
    const uint32_t core_version = has(kDesktop) ? source.desktop_version : source.es_version;
    if (core_version != 0 && version_ >= core_version) {
        return "";
    }
    for (const std::string_view extension : source.extensions) {
        if (extension.empty() || !has_extension(extension)) {
            continue;
        }
        // The extensions that desktop GL took into its core have the core's names there.
        for (const char* vendor : {"EXT", "OES", "KHR", "NV"}) {
            if (!has(kDesktop) && extension.substr(std::size("GL_") - 1).starts_with(vendor)) {
                return vendor;
            }
        }
        return "";
    }
    return nullptr;
}

vnr_result Driver::load_optional_functions(bool debug_labels) {
#define VNR_LOAD_GROUP(group, ...)                       \
    if (const char* suffix = suffix_of({__VA_ARGS__})) { \
        VNR_GL_##group##_FUNCTIONS(VNR_LOAD)             \
    }
    VNR_LOAD_GROUP(INVALIDATE, 300, 430, {"GL_ARB_invalidate_subdata"})
    VNR_LOAD_GROUP(BINARY, 300, 410, {"GL_ARB_get_program_binary"})
    VNR_LOAD_GROUP(LEVEL, 310, 330)
    VNR_LOAD_GROUP(COMPUTE, 310, 430)
    VNR_LOAD_GROUP(PER_TARGET, 320, 330, {"GL_OES_draw_buffers_indexed", "GL_EXT_draw_buffers_indexed"})
    VNR_LOAD_GROUP(PER_VIEWPORT, 0, 410, {"GL_ARB_viewport_array", "GL_OES_viewport_array"})
    VNR_LOAD_GROUP(CLIP, 0, 450, {"GL_ARB_clip_control", "GL_EXT_clip_control"})
    VNR_LOAD_GROUP(POLYGON, 0, 330, {"GL_NV_polygon_mode"})
    if (debug_labels) {
        VNR_LOAD_GROUP(DEBUG, 320, 430, {"GL_KHR_debug"})
    }
#undef VNR_LOAD_GROUP
    return VNR_OK;
}

void Driver::find_abilities() {
    struct Entry {
        uint32_t abilities;
        Source source;
    };
    static constexpr Entry kEntries[] = {
        {VNR_GL_FLOAT16_TARGETS, {0, 0, {"GL_EXT_color_buffer_half_float"}}},
        {VNR_GL_FLOAT16_TARGETS | VNR_GL_FLOAT32_TARGETS, {320, 330, {"GL_EXT_color_buffer_float"}}},
        {VNR_GL_GATHER, {310, 400}},
        {VNR_GL_COMPUTE, {310, 430}},
        {VNR_GL_IMAGE_FORMATS, {0, 430, {"GL_NV_image_formats"}}},
        {kFloat32Filtering, {0, 330, {"GL_OES_texture_float_linear"}}},
        {kNorm16Formats, {0, 330, {"GL_EXT_texture_norm16"}}},
        {kSrgbSwitch, {0, 330, {"GL_EXT_sRGB_write_control"}}},
        {kSampleMask, {310, 330}},
        {kClipDistances, {0, 330, {"GL_EXT_clip_cull_distance"}}},
    };
    for (const Entry& entry : kEntries) {
        abilities_ |= suffix_of(entry.source) != nullptr ? entry.abilities : 0;
    }
    if (gl_.glProgramBinary != nullptr && gl_.integer(GL_NUM_PROGRAM_BINARY_FORMATS) > 0) {
        abilities_ |= VNR_GL_PROGRAM_BINARIES;
    }
    if (has(kDesktop) && (gl_.integer(kContextProfileMask) & kCompatibilityProfileBit) != 0) {
        abilities_ |= kFixedFunction;
    }
}

vnr_result Driver::load_timer_functions(const char* suffix) {
    VNR_GL_TIMER_FUNCTIONS(VNR_LOAD)
    return VNR_OK;
}

// Either kind of counter may have no bits, and on phones the timestamp often has none. Nothing else needs the
// extension, so a driver that lacks some of its functions only has no timers.
void Driver::find_timers() {
    const char* suffix = suffix_of({0, 330, {"GL_EXT_disjoint_timer_query"}});
    if (suffix == nullptr || load_timer_functions(suffix) != VNR_OK) {
        return;
    }
    GLint elapsed_bits = 0;
    GLint timestamp_bits = 0;
    gl_.glGetQueryiv(GL_TIME_ELAPSED_EXT, GL_QUERY_COUNTER_BITS_EXT, &elapsed_bits);
    gl_.glGetQueryiv(GL_TIMESTAMP_EXT, GL_QUERY_COUNTER_BITS_EXT, &timestamp_bits);
    timestamp_bits_ = static_cast<uint32_t>(timestamp_bits);
    if (elapsed_bits > 0) {
        abilities_ |= timestamp_bits > 0 ? VNR_GL_TIMERS | VNR_GL_TIMESTAMPS : VNR_GL_TIMERS;
    }
}

}  // namespace vernier::gles
