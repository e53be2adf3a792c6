// What the environment asks of the layer. `vernier run` sets the same variables.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace vernier::layer {

struct Settings {
    float scale = 1;                // VERNIER_SCALE: the window's size / the size that the game draws
    float sharpness = 0;            // VERNIER_SHARPNESS
    uint32_t frame_multiplier = 1;  // VERNIER_FRAME_MULTIPLIER: frames shown for each that the game draws
    float refresh_rate = 0;         // VERNIER_REFRESH_RATE; 0 leaves it to the presenter
    float min_frame_rate = 0;       // VERNIER_MIN_FRAME_RATE; likewise
    std::string upscaler;           // VERNIER_UPSCALER: for the swapchain or, if temporal, for the profile
    uint32_t capture_frame = 0;     // VERNIER_CAPTURE_FRAME: from 1; 0 means none

    // VERNIER_FFX_LIBRARY and so on, by vnr_vendor. These start at the program's folder, never the working one.
    std::array<std::string, 3> vendor_libraries;
    std::string ffx_version;  // VERNIER_FFX_VERSION

    // Absolute, since games change their working folder.
    std::string profile;          // VERNIER_PROFILE, or empty
    std::string capture_folder;   // VERNIER_CAPTURE_FOLDER
    std::string capture_trigger;  // VERNIER_CAPTURE_TRIGGER
};

// Read once. A bad value is logged, and the default stands.
const Settings& settings();

}  // namespace vernier::layer
