#include "sequence/manifest_text.hpp"

#include <fstream>

#include "sequence/files.hpp"

namespace vernier::tools::manifest {
namespace {

constexpr uintmax_t kMaxManifestMib = 64;
constexpr size_t kMaxFrames = 100'000;
constexpr size_t kMaxGapMib = 1;
constexpr size_t kMaxNesting = 32;
constexpr size_t kMaxValues = 20'000;  // In a frame, and outside the frames.

[[noreturn]] void fail_on_frame_count() {
    throw std::runtime_error(fmt::format("frames must be a list of 1 to {} frames", kMaxFrames));
}

// The parser keeps all that it has read since the last value, several times over.
class GapLimitedFile : public std::filebuf {
public:
    void note_value() { gap_ = 0; }

protected:
    int_type underflow() override {
        gap_ += egptr() - eback();
        if (gap_ > kMaxGapMib << 20U) {
            throw std::runtime_error(fmt::format("a string, comment or space is longer than {} MiB", kMaxGapMib));
        }
        return std::filebuf::underflow();
    }

private:
    size_t gap_ = 0;
};

// Builds the tree within the limits, but hands over each frame and drops it. The parser's own filter would do the same
// in time that grows with the square of a list's length.
class FrameSieve final : public Json::json_sax_t {
public:
    FrameSieve(Json& root, GapLimitedFile& file, const std::function<void(const Field&)>& visit)
        : root_(root), file_(file), visit_(visit) {}

    bool null() override { return add_whole(nullptr); }
    bool boolean(bool value) override { return add_whole(value); }
    bool number_integer(int64_t value) override { return add_whole(value); }
    bool number_unsigned(uint64_t value) override { return add_whole(value); }
    bool number_float(float value, const std::string& /*text*/) override { return add_whole(value); }
    bool string(std::string& value) override { return add_whole(std::move(value)); }
    bool binary(Json::binary_t& /*value*/) override { return false; }
    bool start_object(size_t /*size*/) override { return open(Json::object()); }
    bool start_array(size_t /*size*/) override { return open(Json::array()); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(std::string& name) override {
        if (open_.back()->contains(name)) {
            throw std::runtime_error(fmt::format("{} has the key \"{:.100}\" twice", place(), name));
        }
        key_ = std::move(name);
        return true;
    }

    bool parse_error(size_t /*position*/, const std::string& /*token*/, const Json::exception& error) override {
        throw std::runtime_error(fmt::format("not valid JSON in UTF-8: {:.300}", error.what()));
    }

private:
    [[nodiscard]] bool in_frames() const { return open_.size() > 1 && open_[1] == frames_; }
    [[nodiscard]] std::string place() const { return in_frames() ? fmt::format("frames[{}]", frame_) : "the file"; }

    Json& add(Json value) {
        file_.note_value();
        if (++(in_frames() ? values_in_frame_ : other_values_) > kMaxValues) {
            throw std::runtime_error(fmt::format("{} holds more than {} values", place(), kMaxValues));
        }
        if (open_.empty()) return root_ = std::move(value);
        Json& parent = *open_.back();
        return (parent.is_array() ? parent.emplace_back() : parent[key_]) = std::move(value);
    }

    bool add_whole(Json value) {
        add(std::move(value));
        return hand_over_any_frame();
    }

    bool open(Json empty) {
        if (open_.size() == kMaxNesting) {
            throw std::runtime_error(fmt::format("nesting is deeper than {} levels", kMaxNesting));
        }
        Json& added = add(std::move(empty));
        if (open_.size() == 1 && key_ == "frames" && added.is_array() && root_.is_object()) frames_ = &added;
        open_.push_back(&added);
        return true;
    }

    bool close() {
        open_.pop_back();
        return hand_over_any_frame();
    }

    bool hand_over_any_frame() {
        if (open_.size() != 2 || !in_frames()) return true;
        if (frame_ == kMaxFrames) fail_on_frame_count();
        visit_(Field(frames_->back(), place()));
        frames_->clear();
        ++frame_;
        values_in_frame_ = 0;
        return true;
    }

    Json& root_;
    GapLimitedFile& file_;
    const std::function<void(const Field&)>& visit_;
    std::vector<Json*> open_;  // From the root inwards.
    std::string key_;
    Json* frames_ = nullptr;
    size_t frame_ = 0;
    size_t values_in_frame_ = 0;
    size_t other_values_ = 0;
};

Json parse_file(const std::filesystem::path& file, const std::function<void(const Field&)>& visit_frame) {
    if (std::filesystem::file_size(file) > kMaxManifestMib << 20U) {
        throw std::runtime_error(fmt::format("the file is larger than {} MiB", kMaxManifestMib));
    }
    GapLimitedFile text;
    if (text.open(file, std::ios::in | std::ios::binary) == nullptr) {
        throw std::system_error(errno, std::generic_category());
    }
    std::istream stream(&text);
    Json root;
    FrameSieve sieve(root, text, visit_frame);
    Json::sax_parse(stream, &sieve, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
    return root;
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
