// What the current GL context's version and extensions give, and its functions. No other file looks at either.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "backends/gles/functions.hpp"
#include "vernier/gles.h"

namespace vernier::gles {

// Bits beside those of vnr_gl_feature.
enum Ability : uint32_t {
    kFloat32Filtering = 1U << 16,
    kNorm16Formats = 1U << 17,
    kSrgbSwitch = 1U << 18,  // GL_FRAMEBUFFER_SRGB
    kSampleMask = 1U << 19,
    kClipDistances = 1U << 20,
    kDesktop = 1U << 21,
    kFixedFunction = 1U << 22,  // a compatibility profile
    kImpossible = 1U << 23,     // no driver has it
};

class Driver {
public:
    vnr_result init(const vnr_gl_device_desc& desc);

    [[nodiscard]] const Functions& gl() const { return gl_; }
    [[nodiscard]] uint32_t abilities() const { return abilities_; }
    [[nodiscard]] bool has(uint32_t abilities) const { return (abilities_ & abilities) == abilities; }
    // 300 for 3.0, as in a #version line.
    [[nodiscard]] uint32_t version() const { return version_; }
    [[nodiscard]] uint32_t timestamp_bits() const { return timestamp_bits_; }
    [[nodiscard]] std::string_view string(GLenum name) const;
    [[nodiscard]] vnr_gl_function address_of(const char* name) const { return get_proc_address_(name); }

private:
    // Where something comes from. A version of 0 means none.
    struct Source {
        uint32_t es_version = 0;
        uint32_t desktop_version = 0;
        std::array<std::string_view, 3> extensions{};
    };

    vnr_result read_version();
    [[nodiscard]] bool has_extension(std::string_view name) const;
    // What its functions' names end in; null if the context lacks it.
    [[nodiscard]] const char* suffix_of(const Source& source) const;
    void find_abilities();
    vnr_result load_optional_functions(bool debug_labels);
    vnr_result load_timer_functions(const char* suffix);
    void find_timers();
    template <typename Function>
    vnr_result load(const char* name, const char* suffix, Function& function) const;

    vnr_gl_function (*get_proc_address_)(const char*) = nullptr;
    Functions gl_;
    uint32_t version_ = 0;
    uint32_t abilities_ = 0;
    uint32_t timestamp_bits_ = 0;
};

}  // namespace vernier::gles
