#include "sequence/manifest_text.hpp"

#include <fstream>
#include <set>

#include "sequence/files.hpp"

namespace vernier::tools::manifest {
namespace {

constexpr uintmax_t kMaxManifestMib = 64;
constexpr size_t kMaxFrames = 100'000;
constexpr int kMaxNesting = 32;
constexpr size_t kMaxValues = 20'000;  // In a frame, and outside the frames.

[[noreturn]] void fail_on_frame_count() {
    throw std::runtime_error(fmt::format("frames must be a list of 1 to {} frames", kMaxFrames));
}

// Follows the parser. It enforces the limits as the text goes by, and takes each frame out of the tree.
class FrameSieve {
public:
    explicit FrameSieve(const std::function<void(const Field&)>& visit) : visit_(visit) {}

    // Returns whether the value stays in the tree.
    bool operator()(int depth, Json::parse_event_t event, const Json& value) {
        using Event = Json::parse_event_t;
        if (depth > kMaxNesting) throw std::runtime_error(fmt::format("nesting is deeper than {} levels", kMaxNesting));
        if (event == Event::key) {
            note_key(depth, value.get<std::string>());
            return true;
        }
        if (depth == 1) in_frames_ = event == Event::array_start && after_frames_key_;
        if (event != Event::object_end && event != Event::array_end) count_value();
        if (event == Event::object_start) keys_.at(depth + 1).clear();
        if (!in_frames_ || depth != 2 || event == Event::object_start || event == Event::array_start) return true;

        if (frames_ == kMaxFrames) fail_on_frame_count();
        visit_(Field(value, place()));
        ++frames_;
        values_in_frame_ = 0;
        return false;
    }

private:
    [[nodiscard]] std::string place() const { return in_frames_ ? fmt::format("frames[{}]", frames_) : "the file"; }

    void note_key(int depth, const std::string& key) {
        if (depth == 1) after_frames_key_ = key == "frames";
        if (!keys_.at(depth).insert(key).second) {
            throw std::runtime_error(fmt::format("{} has the key \"{:.100}\" twice", place(), key));
        }
    }

    void count_value() {
        if (++(in_frames_ ? values_in_frame_ : other_values_) <= kMaxValues) return;
        throw std::runtime_error(fmt::format("{} holds more than {} values", place(), kMaxValues));
    }

    const std::function<void(const Field&)>& visit_;
    std::array<std::set<std::string>, kMaxNesting + 2> keys_;  // Of the open object at each depth.
    bool after_frames_key_ = false;
    bool in_frames_ = false;
    size_t frames_ = 0;
    size_t values_in_frame_ = 0;
    size_t other_values_ = 0;
};

Json parse_file(const std::filesystem::path& file, const std::function<void(const Field&)>& visit_frame) {
    if (std::filesystem::file_size(file) > kMaxManifestMib << 20U) {
        throw std::runtime_error(fmt::format("the file is larger than {} MiB", kMaxManifestMib));
    }
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw std::system_error(errno, std::generic_category());
    FrameSieve sieve(visit_frame);
    try {
        return Json::parse(stream, std::ref(sieve), /*allow_exceptions=*/true, /*ignore_comments=*/true);
    } catch (const Json::exception& error) {
        // The parser quotes all that it last read, which may be most of the file.
        throw std::runtime_error(fmt::format("not valid JSON in UTF-8: {:.300}", error.what()));
    }
}

}  // namespace

ManifestText::ManifestText(std::filesystem::path file)
    : file_(std::move(file)), root_(parse_file(file_, [this](const Field& /*frame*/) { ++frame_count_; })) {}

void ManifestText::for_each_frame(const std::function<void(const Field&)>& visit) const {
    bool any = false;
    parse_file(file_, [&](const Field& frame) {
        any = true;
        visit(frame);
    });
    if (!any) fail_on_frame_count();
}

void write_manifest_text(const std::filesystem::path& file, const Json& root, size_t frame_count,
                         const std::function<Json(size_t)>& frame_at) {
    const auto compact = [](const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); };
    write_file(file, [&](std::ofstream& stream) {
        stream << "{\n";
        for (const auto& [key, value] : root.items()) stream << fmt::format(" \"{}\": {},\n", key, compact(value));
        stream << " \"frames\": [";
        for (size_t index = 0; index < frame_count; ++index)
            stream << (index > 0 ? ",\n  " : "\n  ") << compact(frame_at(index));
        stream << "\n ]\n}\n";
    });
}

}  // namespace vernier::tools::manifest
