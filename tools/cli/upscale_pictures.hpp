// `vernier upscale` on a picture file, or on a folder of them.
#pragma once

#include "cli/device_option.hpp"
#include "cli/variant.hpp"
#include "picture/enlarge.hpp"

namespace vernier::tools {

inline constexpr const char* kDefaultPictureUpscaler = "spatial";
inline constexpr float kDefaultPictureScale = 2;
inline constexpr float kLargestPictureScale = 16;

struct PictureRequest {
    std::filesystem::path input;
    std::filesystem::path output;
    const vnr_upscaler& upscaler;
    Enlargement enlargement;
    Variant variant;
    bool json = false;
};

// A picture that fails is reported, and gives ExitStatus::kBadInput once the others are done.
ExitStatus upscale_pictures(const PictureRequest& request, const DeviceOption& device);

}  // namespace vernier::tools
