// Which picture files `upscale` reads, and where each result goes.
#pragma once

#include <filesystem>
#include <vector>

#include "picture/picture_file.hpp"

namespace vernier::tools {

struct PictureJob {
    std::filesystem::path input;
    std::filesystem::path output;
    PictureFormat format;  // of the output
};

struct PictureJobs {
    std::vector<PictureJob> jobs;
    // Their outputs' names differ from an earlier one's only in case, so some file systems make the two one file.
    std::vector<PictureJob> namesakes;
    size_t skipped = 0;  // other things in the folder
};

// Whether `input` stands for pictures, not for a sequence.
bool names_pictures(const std::filesystem::path& input);

// Throws if there is no picture, or if a result would replace one.
PictureJobs find_picture_jobs(const std::filesystem::path& input, const std::filesystem::path& output);

}  // namespace vernier::tools
