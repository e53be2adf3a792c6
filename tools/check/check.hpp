// Names the mistakes of an integration from the frames that it gave the upscaler.
#pragma once

#include <functional>

#include "check/report.hpp"
#include "sequence/sequence.hpp"

namespace vernier::tools::checker {

// Both readers are called once for each frame, on several threads.
struct FrameSource {
    std::function<FrameImages(size_t frame)> input;
    std::function<ColorImage(size_t frame)> output;  // Optional: what the upscaler made of it.
    std::function<void()> on_frame_done;             // Optional, and called on the caller's thread.
};

Report check_sequence(const Sequence& sequence, const FrameSource& source);

// "2 mistakes found"
std::string headline(const Report& report);

// Each ends with a newline.
std::string to_text(const Report& report);
std::string to_json(const Sequence& sequence, const Report& report);
std::string to_page(const Sequence& sequence, const FrameSource& source, const Report& report);

}  // namespace vernier::tools::checker
