// The viewer's loop: events, settings, frames, UI, present.
#pragma once

#include <filesystem>

#include "view/content.hpp"
#include "view/window.hpp"

namespace vernier::tools::view {

struct Session {
    std::string subject_name;
    Settings settings;                 // To start with.
    uint32_t frames = 0;               // Ends after so many, each a sixtieth of a second; 0 runs until the user quits.
    std::filesystem::path screenshot;  // Of the window at the end, unless empty.
    bool reports = false;              // Prints the state after every pass of the loop.
};

void run_viewer(const gpu::Device& device, const Window& window, const Subject& subject, const Session& session);

}  // namespace vernier::tools::view
