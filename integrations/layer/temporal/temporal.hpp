// The temporal stage that a game's profile drives. docs/profiles.md says how it works.
#pragma once

#include "layer/tracking/observer.hpp"

namespace vernier::layer {

// Follows the profile that the settings name, and reads it again whenever it is saved.
std::unique_ptr<Observer> make_temporal(Device& device);

}  // namespace vernier::layer
