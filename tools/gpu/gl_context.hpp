// A headless OpenGL or OpenGL ES context for the program and the tests. EGL is loaded when the first one is made, so
// the program starts without it. Call OpenGL through <glad/gles2.h>, whose functions serve desktop contexts too.
// Failures throw std::runtime_error.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace vernier::tools::gpu {

// The least that will do; a context has the newest version that its driver offers. tests/picture/test_device.cpp shows
// how to hold Mesa to ES 3.0.
enum class GlApi : uint8_t { kEs30, kEs32, kDesktop33 };

struct GlOptions {
    GlApi api = GlApi::kEs30;
    // When set, this is a debug context, which reports every error and warning here, but no advice on speed.
    std::function<void(std::string_view message)> on_debug_message;
};

// Takes the first of EGL's devices that offers the API, which puts GPUs before Mesa's software renderer. The
// environment variable VERNIER_DEVICE narrows the choice to devices whose name contains its value.
class GlContext {
public:
    using Function = void (*)();

    // Leaves the context current.
    explicit GlContext(GlOptions options = {});
    ~GlContext();
    GlContext(const GlContext&) = delete;
    GlContext& operator=(const GlContext&) = delete;

    // eglGetProcAddress, once a context has been made.
    static Function get_proc_address(const char* name);

    // GL_RENDERER and GL_VERSION.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::string& version() const { return version_; }

    // A context is current on one thread at a time, so one must release it before another takes it.
    void make_current() const;
    void release() const;

    // The default framebuffer is an RGBA8 pbuffer, of one pixel at first. Leaves the context current.
    void resize_default_framebuffer(uint32_t width, uint32_t height);

private:
    bool open(void* device);
    void close();
    void listen();

    GlOptions options_;
    std::string name_;
    std::string version_;
    // EGL's handles, without its header.
    void* display_ = nullptr;
    void* config_ = nullptr;
    void* context_ = nullptr;
    void* surface_ = nullptr;
};

}  // namespace vernier::tools::gpu
