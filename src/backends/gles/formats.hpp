// The formats that the host's textures may have, and those that hold the techniques' own images.
#pragma once

#include "backends/gles/driver.hpp"
#include "core/technique.hpp"

namespace vernier::gles {

struct FormatInfo {
    GLenum format;
    const char* name;
    uint32_t roles;  // a bit for each HostImage that the format can serve as
    uint32_t texel_bytes;
    // The abilities that a driver needs for each use.
    uint32_t to_filter = kImpossible;
    uint32_t to_draw = kImpossible;
    uint32_t to_store = kImpossible;
    const char* qualifier = nullptr;  // as a compute shader names it
};

// Null if Vernier does not know the format.
const FormatInfo* find_format(GLenum format);

// The choices for one of a technique's own images.
struct OwnFormats {
    GLenum exact;
    GLenum widened;  // among those that compute on OpenGL ES 3.1 can write
    GLenum packed;   // as Packing says
};
OwnFormats own_formats(Format format);

}  // namespace vernier::gles
