// The parts of load_gltf(). tinygltf checks neither indices nor byte ranges, so everything here does.
#pragma once

#include <fmt/core.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <span>
#include <stdexcept>

#include "render/scene.hpp"

namespace vernier::tools::render::gltf {

// With every instance counted. A small file can ask for far more than memory holds.
inline constexpr size_t kMaxVertices = 20'000'000;

template <typename... Args>
void require(bool condition, fmt::format_string<Args...> problem, Args&&... args) {
    if (!condition) {
        throw std::runtime_error(fmt::format(problem, std::forward<Args>(args)...));
    }
}

template <typename T>
const T& element(const std::vector<T>& list, int index, const char* kind) {
    require(index >= 0 && index < std::ssize(list), "{} {} does not exist", kind, index);
    return list[index];
}

// A vector or matrix property; tinygltf leaves an absent one empty.
template <typename T>
T numbers_or(const std::vector<double>& numbers, T absent, const char* property) {
    constexpr size_t kCount = sizeof(T) / sizeof(float);
    require(numbers.empty() || numbers.size() == kCount, "a {} has {} numbers in place of {}", property, numbers.size(),
            kCount);
    const std::vector<float> floats(numbers.begin(), numbers.end());
    std::ranges::copy(std::as_bytes(std::span(floats)), reinterpret_cast<std::byte*>(&absent));
    return absent;
}

std::span<const unsigned char> view_bytes(const tinygltf::Model& model, int buffer_view);

// Empty for points and lines. `uv_set` is the n of TEXCOORD_n.
Mesh read_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive, int uv_set);

}  // namespace vernier::tools::render::gltf
