#include "gpu/gl_context.hpp"

#include <fmt/core.h>
#include <glad/egl.h>
#include <glad/gles2.h>

#include <array>
#include <cstdlib>
#include <stdexcept>
#include <utility>
#include <vector>

namespace vernier::tools::gpu {
namespace {

struct ApiTraits {
    const char* name;
    EGLenum api;
    EGLint renderable;
    EGLint least;  // versions are ten times the major and the minor
    EGLint newest;
};

// By GlApi.
constexpr std::array<ApiTraits, 3> kApis = {{{"OpenGL ES 3.0", EGL_OPENGL_ES_API, EGL_OPENGL_ES3_BIT, 30, 32},
                                             {"OpenGL ES 3.2", EGL_OPENGL_ES_API, EGL_OPENGL_ES3_BIT, 32, 32},
                                             {"OpenGL 3.3", EGL_OPENGL_API, EGL_OPENGL_BIT, 33, 46}}};

const ApiTraits& traits_of(GlApi api) { return kApis.at(static_cast<size_t>(api)); }

std::vector<EGLDeviceEXT> list_devices() {
    if (gladLoaderLoadEGL(EGL_NO_DISPLAY) == 0) {
        throw std::runtime_error("OpenGL needs EGL, which is not installed (packages libegl1 and libgl1-mesa-dri)");
    }
    EGLint count = 0;
    const bool has_devices = GLAD_EGL_EXT_device_base != 0 && GLAD_EGL_EXT_platform_device != 0;
    if (!has_devices || eglQueryDevicesEXT(0, nullptr, &count) == EGL_FALSE || count == 0) {
        throw std::runtime_error("EGL has no driver (libgl1-mesa-dri has one that needs no GPU)");
    }
    std::vector<EGLDeviceEXT> devices(count);
    eglQueryDevicesEXT(count, devices.data(), &count);
    return devices;
}

// Null if there is none. EGL sorts deeper formats first.
EGLConfig choose_rgba8_config(EGLDisplay display, EGLint renderable) {
    const std::array<EGLint, 7> wanted = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, renderable, EGL_ALPHA_SIZE, 8, EGL_NONE};
    EGLint count = 0;
    eglChooseConfig(display, wanted.data(), nullptr, 0, &count);
    std::vector<EGLConfig> configs(count);
    eglChooseConfig(display, wanted.data(), configs.data(), count, &count);
    for (EGLConfig config : configs) {
        EGLint red_bits = 0;
        eglGetConfigAttrib(display, config, EGL_RED_SIZE, &red_bits);
        if (red_bits == 8) return config;
    }
    return nullptr;
}

// On desktop OpenGL it has the core profile.
EGLContext create_context(EGLDisplay display, EGLConfig config, EGLint version, bool debug) {
    std::vector<EGLint> attributes = {EGL_CONTEXT_MAJOR_VERSION, version / 10, EGL_CONTEXT_MINOR_VERSION, version % 10};
    if (debug) attributes.insert(attributes.end(), {EGL_CONTEXT_OPENGL_DEBUG, EGL_TRUE});
    attributes.push_back(EGL_NONE);
    return eglCreateContext(display, config, EGL_NO_CONTEXT, attributes.data());
}

std::string gl_string(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

void GLAD_API_PTR forward_message(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum severity, GLsizei /*length*/,
                                  const GLchar* message, const void* options) {
    if (type != GL_DEBUG_TYPE_PERFORMANCE && severity != GL_DEBUG_SEVERITY_NOTIFICATION) {
        static_cast<const GlOptions*>(options)->on_debug_message(message);
    }
}

}  // namespace

GlContext::GlContext(GlOptions options) : options_(std::move(options)) {
    const char* variable = std::getenv("VERNIER_DEVICE");
    const std::string_view wanted = variable != nullptr ? variable : "";
    std::string usable_names;
    for (EGLDeviceEXT device : list_devices()) {
        if (!open(device)) continue;
        if (name_.find(wanted) != std::string::npos) {
            if (options_.on_debug_message) listen();
            return;
        }
        usable_names += fmt::format("\n  {}", name_);
        close();
    }
    if (usable_names.empty()) {
        throw std::runtime_error(fmt::format("no device of EGL's supports {}", traits_of(options_.api).name));
    }
    throw std::runtime_error(fmt::format("VERNIER_DEVICE is \"{}\", which matches none of:{}", wanted, usable_names));
}

GlContext::~GlContext() { close(); }

bool GlContext::open(void* device) {
    const ApiTraits& traits = traits_of(options_.api);
    display_ = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (eglInitialize(display_, nullptr, nullptr) == EGL_FALSE || gladLoaderLoadEGL(display_) == 0) return false;
    config_ = choose_rgba8_config(display_, traits.renderable);
    if (config_ == nullptr || eglBindAPI(traits.api) == EGL_FALSE) return false;

    // NVIDIA gives no more than is asked for.
    for (EGLint version = traits.newest; context_ == EGL_NO_CONTEXT && version >= traits.least; --version) {
        context_ = create_context(display_, config_, version, static_cast<bool>(options_.on_debug_message));
    }
    if (context_ == EGL_NO_CONTEXT) return false;

    resize_default_framebuffer(1, 1);
    gladLoadGLES2(get_proc_address);
    name_ = gl_string(GL_RENDERER);
    version_ = gl_string(GL_VERSION);
    return true;
}

// The display stays initialised, since every context on the device shares it.
void GlContext::close() {
    release();
    eglDestroySurface(display_, std::exchange(surface_, EGL_NO_SURFACE));
    eglDestroyContext(display_, std::exchange(context_, EGL_NO_CONTEXT));
}

void GlContext::listen() {
    if (GLAD_GL_KHR_debug == 0) throw std::runtime_error(name_ + " cannot report errors: it lacks KHR_debug");
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    (GLAD_GL_ES_VERSION_3_2 != 0 ? glDebugMessageCallback : glDebugMessageCallbackKHR)(forward_message, &options_);
}

GlContext::Function GlContext::get_proc_address(const char* name) { return eglGetProcAddress(name); }

void GlContext::make_current() const {
    if (eglGetCurrentContext() == context_ && eglGetCurrentSurface(EGL_DRAW) == surface_) return;
    eglBindAPI(traits_of(options_.api).api);
    if (eglMakeCurrent(display_, surface_, surface_, context_) == EGL_FALSE) {
        throw std::runtime_error(fmt::format("cannot make the OpenGL context current: EGL error {:#x}", eglGetError()));
    }
}

void GlContext::release() const {
    if (eglGetCurrentContext() == context_) eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

void GlContext::resize_default_framebuffer(uint32_t width, uint32_t height) {
    const std::array<EGLint, 5> size = {EGL_WIDTH, static_cast<EGLint>(width), EGL_HEIGHT, static_cast<EGLint>(height),
                                        EGL_NONE};
    EGLSurface resized = eglCreatePbufferSurface(display_, config_, size.data());
    if (resized == EGL_NO_SURFACE) {
        throw std::runtime_error(
            fmt::format("cannot make a default framebuffer of {}x{}: EGL error {:#x}", width, height, eglGetError()));
    }
    EGLSurface old = std::exchange(surface_, resized);
    make_current();
    if (old != EGL_NO_SURFACE) eglDestroySurface(display_, old);
}

}  // namespace vernier::tools::gpu
