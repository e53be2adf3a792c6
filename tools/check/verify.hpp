// Whether two results are the same to the bit, and if not, where they differ.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sequence/image.hpp"

namespace vernier::tools::checker {

struct FrameDifference {
    size_t frame = 0;
    std::string mismatch;  // Why the pixels cannot be compared, such as "only in A". The rest is then zero.
    size_t pixels = 0;
    uint32_t left = 0;  // The box round those pixels.
    uint32_t top = 0;
    Size box;
    float largest = 0;  // Infinite where either value is NaN.
};

class Verification {
public:
    // Throws if either is neither a dump nor a folder with a frame in it.
    Verification(const std::filesystem::path& a, const std::filesystem::path& b);

    [[nodiscard]] size_t frame_count() const { return frames_.size(); }
    void compare(const std::function<void()>& on_frame_done);

    [[nodiscard]] const std::vector<FrameDifference>& differences() const { return differences_; }

    // Of the frame in which most pixels differ, as a PNG file. Absent if no pixel does.
    [[nodiscard]] std::optional<std::string> difference_picture() const;

    // Each ends with a newline. `picture` is where the difference picture went, or empty.
    [[nodiscard]] std::string to_text(const std::filesystem::path& picture) const;
    [[nodiscard]] std::string to_json(const std::filesystem::path& picture) const;

private:
    [[nodiscard]] FrameDifference compare_frame(size_t frame) const;
    [[nodiscard]] const FrameDifference& worst() const;

    std::filesystem::path a_;
    std::filesystem::path b_;
    std::vector<size_t> frames_;  // Those that either has.
    std::vector<FrameDifference> differences_;
};

}  // namespace vernier::tools::checker
