// A GL object that is deleted with its owner, unless its GL context is gone.
#pragma once

#include <type_traits>
#include <utility>

#include "backends/gles/device.hpp"

namespace vernier::gles {

// `make` and `remove` are members of Functions.
template <auto make, auto remove>
class Owned {
public:
    Owned() = default;
    // `kind` is a shader's stage; other objects have none.
    template <typename... Kind>
    explicit Owned(const Device& device, Kind... kind) : device_(&device) {
        if constexpr (kComesInArrays) {
            (device.gl().*make)(1, &name_);
        } else {
            name_ = (device.gl().*make)(kind...);
        }
    }
    Owned(Owned&& other) noexcept : device_(other.device_), name_(std::exchange(other.name_, 0)) {}
    Owned& operator=(Owned&& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(name_, other.name_);
        return *this;
    }
    ~Owned() {
        if (name_ == 0 || device_->is_abandoned()) {
            return;
        }
        if constexpr (kComesInArrays) {
            (device_->gl().*remove)(1, &name_);
        } else {
            (device_->gl().*remove)(name_);
        }
    }

    [[nodiscard]] GLuint get() const { return name_; }

private:
    static constexpr bool kComesInArrays = !std::is_invocable_v<decltype(Functions{}.*remove), GLuint>;

    const Device* device_ = nullptr;
    GLuint name_ = 0;
};

using OwnedBuffer = Owned<&Functions::glGenBuffers, &Functions::glDeleteBuffers>;
using OwnedFramebuffer = Owned<&Functions::glGenFramebuffers, &Functions::glDeleteFramebuffers>;
using OwnedProgram = Owned<&Functions::glCreateProgram, &Functions::glDeleteProgram>;
using OwnedQuery = Owned<&Functions::glGenQueries, &Functions::glDeleteQueries>;
using OwnedSampler = Owned<&Functions::glGenSamplers, &Functions::glDeleteSamplers>;
using OwnedShader = Owned<&Functions::glCreateShader, &Functions::glDeleteShader>;
using OwnedTexture = Owned<&Functions::glGenTextures, &Functions::glDeleteTextures>;
using OwnedVertexArray = Owned<&Functions::glGenVertexArrays, &Functions::glDeleteVertexArrays>;

}  // namespace vernier::gles
