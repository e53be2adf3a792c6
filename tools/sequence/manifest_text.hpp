// sequence.json as JSON, a frame at a time: as a tree, a frame takes several times the memory that a Frame does.
#pragma once

#include <functional>

#include "sequence/json_field.hpp"

namespace vernier::tools::manifest {

class ManifestText {
public:
    // Throws unless the whole file is JSON within the limits.
    explicit ManifestText(std::filesystem::path file);

    // Its list of frames is empty.
    [[nodiscard]] Field root() const { return {root_, ""}; }
    [[nodiscard]] size_t frame_count() const { return frame_count_; }
    // Reads the file again, since what a frame means may be said after it. Throws if there is none.
    void for_each_frame(const std::function<void(const Field&)>& visit) const;

private:
    std::filesystem::path file_;
    size_t frame_count_ = 0;
    Json root_;
};

// `root` lacks the frames. Each of those gets a line.
void write_manifest_text(const std::filesystem::path& file, const Json& root, size_t frame_count,
                         const std::function<Json(size_t)>& frame_at);

}  // namespace vernier::tools::manifest
