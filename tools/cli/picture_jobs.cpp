#include "cli/picture_jobs.hpp"

#include <set>
#include <stdexcept>

#include "sequence/files.hpp"

namespace vernier::tools {
namespace {

namespace fs = std::filesystem;

PictureJob job_for_file(const fs::path& input, fs::path output) {
    if (fs::is_directory(output) || !output.has_filename()) output /= input.filename();
    const std::optional<PictureFormat> format = format_named_by(output);
    if (!format) throw std::runtime_error(output.string() + " must end in .png, .jpg or .exr");
    return {input, output, *format};
}

PictureJobs jobs_for_folder(const fs::path& input, const fs::path& output) {
    if (fs::exists(output) ? !fs::is_directory(output) : format_named_by(output).has_value()) {
        throw std::runtime_error(input.string() + " is a folder, so " + output.string() + " must be one too");
    }
    PictureJobs found;
    std::set<std::string> names;
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(input), {})) {
        const std::string name = file.filename().string();
        const std::optional<PictureFormat> format = format_named_by(file);
        std::error_code unreadable;  // which reading the file will report
        if (!format || name.starts_with('.') || fs::is_directory(file, unreadable)) {
            ++found.skipped;
            continue;
        }
        const bool is_first = names.insert(in_lower_case(name)).second;
        (is_first ? found.jobs : found.namesakes).push_back({file, output / name, *format});
    }
    if (found.jobs.empty()) {
        throw std::runtime_error(input.string() + " holds neither sequence.json nor PNG, JPEG or OpenEXR pictures");
    }
    return found;
}

// Through links too.
void require_inputs_spared(const PictureJobs& found) {
    std::vector<PictureJob> all = found.jobs;
    all.insert(all.end(), found.namesakes.begin(), found.namesakes.end());
    std::error_code missing;
    std::set<fs::path> inputs;
    for (const PictureJob& job : all) inputs.insert(fs::canonical(job.input, missing));
    inputs.erase(fs::path());
    for (const PictureJob& job : all) {
        const fs::path output = fs::weakly_canonical(fs::absolute(job.output), missing);
        if (inputs.contains(fs::weakly_canonical(output, missing)) || fs::equivalent(job.input, output, missing)) {
            throw std::runtime_error("writing " + job.output.string() + " would replace an input; name another output");
        }
    }
}

}  // namespace

bool names_pictures(const fs::path& input) {
    if (fs::is_directory(input)) return !fs::exists(input / "sequence.json");
    return in_lower_case(input.extension().string()) != ".json";
}

PictureJobs find_picture_jobs(const fs::path& input, const fs::path& output) {
    PictureJobs found =
        fs::is_directory(input) ? jobs_for_folder(input, output) : PictureJobs{.jobs = {job_for_file(input, output)}};
    require_inputs_spared(found);
    return found;
}

}  // namespace vernier::tools
