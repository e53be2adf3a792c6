// The host's GL context, and what Vernier may do in it. Nothing here changes after init(), until it is abandoned.
#pragma once

#include <atomic>

#include "backends/gles/formats.hpp"
#include "core/handles.hpp"
#include "core/image_checks.hpp"
#include "core/shader_text.hpp"

namespace vernier::gles {

class Device final : public vnr_device {
public:
    static constexpr Backend kBackend = Backend::kGles;

    explicit Device(const vnr_gl_device_desc& desc) : vnr_device(kBackend, desc.callbacks), desc_(desc) {}
    vnr_result init();

    [[nodiscard]] bool supports(const Technique& technique, vnr_stage stage) const override;
    // Whether the technique's shaders, own images and work groups suit the device.
    vnr_result check_support(const Setup& setup) const;
    // By what the driver has, whichever features are disabled.
    [[nodiscard]] FormatSupport support(const FormatInfo& format) const;
    [[nodiscard]] vnr_size largest_image(const ImageUse& use) const;

    [[nodiscard]] Packing packing(const Setup& setup) const;
    // What holds one of the setup's own images.
    [[nodiscard]] const FormatInfo& own_format(const Setup& setup, const Image& image) const;
    [[nodiscard]] uint32_t glsl_version(vnr_stage stage) const;

    [[nodiscard]] uint32_t features() const;
    [[nodiscard]] bool may_use(vnr_gl_feature feature) const { return (features() & feature) != 0; }
    [[nodiscard]] const Driver& driver() const { return driver_; }
    [[nodiscard]] const Functions& gl() const { return driver_.gl(); }
    // Null if there is none, or the driver has no binaries to put in it.
    [[nodiscard]] const vnr_gl_program_cache* program_cache() const;
    [[nodiscard]] uint32_t constants_alignment() const { return constants_alignment_; }

    // Names an object for debuggers, with debug_labels.
    void label(GLenum kind, GLuint object, const char* name) const;
    // Forgets the errors that GL holds from the host's calls.
    void clear_errors() const;
    // Turns an error since then into ours. `action` completes "GL failed to ...".
    vnr_result check_errors(const char* action) const;

    void abandon() { abandoned_ = true; }
    [[nodiscard]] bool is_abandoned() const { return abandoned_; }
    vnr_result check_not_abandoned() const;

private:
    vnr_gl_device_desc desc_;
    Driver driver_;
    uint32_t largest_texture_ = 0;
    vnr_size largest_viewport_{};
    vnr_size largest_group_{};
    uint32_t most_group_threads_ = 0;
    uint32_t constants_alignment_ = 0;
    std::atomic<bool> abandoned_ = false;
};

}  // namespace vernier::gles
