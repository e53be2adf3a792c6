// The frame analyzer: when asked, it captures two frames and writes a report of the first.
#pragma once

#include "layer/tracking/observer.hpp"

namespace vernier::layer {

std::unique_ptr<Observer> make_analyzer(Device& device);

}  // namespace vernier::layer
