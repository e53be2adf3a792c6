#pragma once

#include <filesystem>

#include "sequence/sequence.hpp"
#include "sequence/task_queue.hpp"

namespace vernier::tools {

// Writes a sequence, compressing its images on other threads while the caller makes the next frame.
// sequence.json comes last, so a folder that has one is complete.
class SequenceWriter {
public:
    SequenceWriter(const std::filesystem::path& folder, Size display_size, const DepthConvention& depth);

    // Empty images are left out.
    void add_frame(const FrameParameters& parameters, FrameImages images, ColorImage reference = {});
    void finish();

private:
    Sequence sequence_;
    TaskQueue<void> writes_;
};

}  // namespace vernier::tools
