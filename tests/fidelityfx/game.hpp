// A game that knows only the FidelityFX API, and a scene for it: a pattern that slides across the screen.
#pragma once

#include <Imath/half.h>

#include <array>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "gpu/commands.hpp"
#include "gpu/resources.hpp"
#include "vendor/ffx/images.hpp"

namespace vernier::ffx {
// NOLINTBEGIN(readability-identifier-naming)
extern "C" CreateFunction ffxCreateContext;
extern "C" DestroyFunction ffxDestroyContext;
extern "C" ConfigureFunction ffxConfigure;
extern "C" QueryFunction ffxQuery;
extern "C" DispatchFunction ffxDispatch;
// NOLINTEND(readability-identifier-naming)
}  // namespace vernier::ffx

namespace vernier::tests {

using Texel = std::array<float, 4>;
using Painter = std::function<Texel(float u, float v)>;

inline constexpr VkFormat kHalves = VK_FORMAT_R16G16B16A16_SFLOAT;
inline constexpr vnr_size kDisplay{64, 48};
inline constexpr vnr_size kRender{32, 24};
inline constexpr vnr_vec2 kUvPerFrame{4.0F / 64, -2.0F / 48};

inline vnr_vec2 as_floats(vnr_size size) { return {static_cast<float>(size.width), static_cast<float>(size.height)}; }

inline Painter pattern(float time, vnr_vec2 jitter_uv = {}) {
    return [=](float u, float v) {
        u -= kUvPerFrame.x * time + jitter_uv.x;
        v -= kUvPerFrame.y * time + jitter_uv.y;
        const auto wave = [](float phase) { return 0.5F + 0.4F * std::sin(phase); };
        return Texel{wave(31 * u + 5 * v), wave(23 * v - 7 * u), wave(30 * u * v), 1};
    };
}

inline Painter flat(Texel texel) {
    return [=](float /*u*/, float /*v*/) { return texel; };
}

// An image that rests in one layout, with its texels as floats in the order of storage.
class Picture {
public:
    Picture(const tools::gpu::Device& device, VkFormat format, vnr_size size, VkImageUsageFlags usage = 0,
            VkImageLayout layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL)
        : image_(device, {format, size.width, size.height, usage | VK_IMAGE_USAGE_SAMPLED_BIT}), layout_(layout) {
        paint(flat({}));
    }

    [[nodiscard]] vnr_size size() const { return {image_.desc().width, image_.desc().height}; }
    [[nodiscard]] vnr_vk_image described() const {
        return {image_.handle(), image_.view(), image_.desc().format, size(), {}, 0, 0, {layout_}};
    }
    [[nodiscard]] ffx::Resource resource() const { return ffx::resource_of(described()); }

    // uv spans `part`, from the corner.
    void paint(const Painter& painter, vnr_size part = {}) {
        const vnr_vec2 span = as_floats(part.width == 0 ? size() : part);
        std::vector<std::byte> bytes(image_.byte_size());
        for (size_t index = 0; index < bytes.size() / value_bytes(); ++index) {
            const auto pixel = static_cast<uint32_t>(index / channels());
            const vnr_vec2 corner = as_floats({pixel % size().width, pixel / size().width});
            const float value = painter((corner.x + 0.5F) / span.x, (corner.y + 0.5F) / span.y)[index % channels()];
            const Imath::half half(value);
            const auto byte = static_cast<uint8_t>(std::lround(value * 255));
            const std::array<const void*, 5> by_size{nullptr, &byte, &half, nullptr, &value};
            std::memcpy(&bytes[index * value_bytes()], by_size[value_bytes()], value_bytes());
        }
        image_.upload(bytes, layout_);
    }

    [[nodiscard]] std::vector<float> values() const {
        if (value_bytes() == sizeof(Imath::half)) {
            const auto halves = image_.read_back_as<Imath::half>(layout_);
            return {halves.begin(), halves.end()};
        }
        std::vector<float> values;
        for (const uint8_t byte : image_.read_back_as<uint8_t>(layout_)) {
            values.push_back(static_cast<float>(byte) / 255);
        }
        return values;
    }

private:
    [[nodiscard]] size_t value_bytes() const {
        switch (image_.desc().format) {
            case VK_FORMAT_R16G16B16A16_SFLOAT:
            case VK_FORMAT_R16G16_SFLOAT:
                return sizeof(Imath::half);
            case VK_FORMAT_R32_SFLOAT:
            case VK_FORMAT_D32_SFLOAT:
            case VK_FORMAT_D32_SFLOAT_S8_UINT:
                return sizeof(float);
            default:
                return 1;
        }
    }
    [[nodiscard]] size_t channels() const { return image_.byte_size() / value_bytes() / size().width / size().height; }

    tools::gpu::Image image_;
    VkImageLayout layout_;
};

// Of an RGBA picture of the display's size, leaving out `margin` pixels at each edge.
inline float mean_error(const std::vector<float>& values, const Painter& truth, uint32_t margin = 8) {
    float sum = 0;
    float count = 0;
    for (uint32_t y = margin; y < kDisplay.height - margin; ++y) {
        for (uint32_t x = margin; x < kDisplay.width - margin; ++x) {
            const Texel wanted = truth((static_cast<float>(x) + 0.5F) / kDisplay.width,
                                       (static_cast<float>(y) + 0.5F) / kDisplay.height);
            for (size_t channel = 0; channel < 3; ++channel, ++count) {
                sum += std::abs(values.at(size_t{4} * (y * kDisplay.width + x) + channel) - wanted[channel]);
            }
        }
    }
    return sum / count;
}

inline std::vector<std::string> heard;

inline void hear(ffx::Severity /*severity*/, const wchar_t* message) {
    const std::wstring wide = message;
    heard.emplace_back(wide.begin(), wide.end());
}

// One of the API's contexts, whose messages go to `heard`.
class Effect {
public:
    template <typename Desc>
    Effect(const tools::gpu::Device& device, Desc desc, const ffx::Allocator* allocator = nullptr) {
        ffx::VulkanBackend backend{{ffx::VulkanBackend::kType, desc.header.next},
                                   device.handle(),
                                   device.physical_device(),
                                   vkGetDeviceProcAddr};
        desc.header.next = &backend.header;
        const ffx::Listen listen{.listener = hear, .level = ffx::Listen::kWarnings};
        ffx::ffxConfigure(nullptr, &listen.header);
        heard.clear();
        created = ffx::ffxCreateContext(&handle, &desc.header, allocator);
    }
    Effect(const Effect&) = delete;
    Effect& operator=(const Effect&) = delete;
    ~Effect() { ffx::ffxDestroyContext(&handle, nullptr); }

    // Records into a command buffer of its own, submits it and waits.
    template <typename Desc>
    ffx::Code run(const tools::gpu::Device& device, Desc desc) {
        ffx::Code code{};
        tools::gpu::run_once(device, [&](VkCommandBuffer commands) {
            desc.commands = commands;
            code = ffx::ffxDispatch(&handle, &desc.header);
        });
        return code;
    }

    ffx::Handle handle = nullptr;
    ffx::Code created;
};

}  // namespace vernier::tests
