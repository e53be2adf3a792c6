// The viewer's state as one line of JSON. docs/viewer.md lists the fields.
#pragma once

#include "view/playback.hpp"
#include "view/screen.hpp"
#include "view/stage.hpp"
#include "view/ui/widgets.hpp"

namespace vernier::tools::view {

std::string report_state(const Settings& settings, const Stage& stage, const Playback& playback, const Window& window,
                         const Screen& screen, const Widgets& widgets, const char* activity);

}  // namespace vernier::tools::view
