#pragma once

#include "renderer.hpp"

namespace test_game {

// The whole program; returns its exit status. `upscaling` may be null.
int play(int count, char** arguments, Upscaling* upscaling);

}  // namespace test_game
