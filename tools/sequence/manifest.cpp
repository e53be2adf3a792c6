// Reads and writes sequence.json.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "sequence/files.hpp"
#include "sequence/sequence.hpp"

namespace vernier::tools {

namespace fs = std::filesystem;

namespace {

// Numbers are floats, so that they are written with the few digits that a float needs.
using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, int64_t, uint64_t, float>;

constexpr const char* kFormat = "vernier-sequence";
constexpr int kVersion = 1;
constexpr uintmax_t kMaxManifestMib = 64;
constexpr size_t kMaxFrames = 100'000;
constexpr int kMaxNesting = 32;

// A JSON value that knows where it is, so that every complaint names its field.
class Field {
public:
    Field(const Json& value, std::string name) : value_(value), name_(std::move(name)) {}

    void require(bool holds, std::string_view rule) const {
        if (!holds) throw std::runtime_error(fmt::format("{} must be {}", name_.empty() ? "the file" : name_, rule));
    }

    // A null counts as absent.
    [[nodiscard]] bool has(const char* key) const {
        require(value_.is_object(), "an object");
        return value_.contains(key) && !value_[key].is_null();
    }

    [[nodiscard]] Field operator[](const char* key) const {
        std::string name = name_.empty() ? key : name_ + "." + key;
        if (!has(key)) throw std::runtime_error(name + " is missing");
        return {value_[key], std::move(name)};
    }

    [[nodiscard]] std::vector<Field> elements(size_t fewest, size_t most, std::string_view rule) const {
        require(value_.is_array() && value_.size() >= fewest && value_.size() <= most, rule);
        std::vector<Field> fields;
        for (const Json& element : value_) fields.emplace_back(element, fmt::format("{}[{}]", name_, fields.size()));
        return fields;
    }

    [[nodiscard]] bool boolean() const {
        require(value_.is_boolean(), "true or false");
        return value_.get<bool>();
    }

    [[nodiscard]] std::string text() const {
        require(value_.is_string(), "a string");
        return value_.get<std::string>();
    }

    [[nodiscard]] float number() const {
        require(value_.is_number(), "a number");
        return value_.get<float>();
    }

    [[nodiscard]] float positive_number() const {
        require(number() > 0, "above 0");
        return number();
    }

    template <size_t kCount>
    [[nodiscard]] std::array<float, kCount> numbers() const {
        std::array<float, kCount> result{};
        std::ranges::transform(elements(kCount, kCount, fmt::format("a list of {} numbers", kCount)), result.begin(),
                               &Field::number);
        return result;
    }

    [[nodiscard]] Size size() const {
        const auto [width, height] = numbers<2>();
        for (const float side : {width, height}) {
            require(side >= 1 && side <= kMaxImageSide && side == std::floor(side),
                    fmt::format("two whole numbers from 1 to {}", kMaxImageSide));
        }
        return {static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
    }

    [[nodiscard]] fs::path path() const {
        std::string spelling = text();
        std::ranges::replace(spelling, '\\', '/');
        require(!spelling.empty() && spelling.find('\0') == std::string::npos, "the path of a file");
        return std::u8string(spelling.begin(), spelling.end());
    }

private:
    const Json& value_;
    std::string name_;
};

Frame parse_frame(const Field& field) {
    Frame frame;
    FrameParameters& parameters = frame.parameters;
    parameters.render_size = field["render_size"].size();
    parameters.jitter = field["jitter"].numbers<2>();
    parameters.view = field["view"].numbers<16>();
    parameters.projection = field["projection"].numbers<16>();
    if (field.has("reset")) parameters.reset = field["reset"].boolean();
    parameters.has_exposure = field.has("exposure");
    if (parameters.has_exposure) parameters.exposure = field["exposure"].positive_number();
    if (field.has("delta_ms")) parameters.delta_ms = field["delta_ms"].number();
    for (const auto& [key, member] : kFrameFileKeys) {
        const bool required = member == &FrameFiles::color || member == &FrameFiles::depth;
        if (required || field.has(key)) frame.files.*member = field[key].path();
    }
    return frame;
}

DepthConvention parse_depth(const Field& field) {
    DepthConvention depth{.reversed = field["reversed"].boolean(), .near_plane = field["near"].number()};
    if (field.has("far")) {
        depth.far_plane = field["far"].number();
        field["far"].require(*depth.far_plane > depth.near_plane, "beyond depth.near, or null for no far plane");
    }
    return depth;
}

Sequence parse_sequence(const Field& root) {
    root["format"].require(root["format"].text() == kFormat, fmt::format("\"{}\"", kFormat));
    root["version"].require(root["version"].number() == kVersion,
                            fmt::format("{}, the only version that this program reads", kVersion));
    Sequence sequence{.display_size = root["display_size"].size(), .depth = parse_depth(root["depth"])};
    for (const Field& frame :
         root["frames"].elements(1, kMaxFrames, fmt::format("a list of 1 to {} frames", kMaxFrames))) {
        sequence.frames.push_back(parse_frame(frame));
    }
    return sequence;
}

Json parse_file(const fs::path& file) {
    if (fs::file_size(file) > kMaxManifestMib << 20U) {
        throw std::runtime_error(fmt::format("the file is larger than {} MiB", kMaxManifestMib));
    }
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw std::system_error(errno, std::generic_category());
    const auto limit_nesting = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
        if (depth > kMaxNesting) throw std::runtime_error(fmt::format("nesting is deeper than {} levels", kMaxNesting));
        return true;
    };
    try {
        return Json::parse(stream, limit_nesting, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    } catch (const Json::exception& error) {
        throw std::runtime_error(fmt::format("not valid JSON in UTF-8: {}", error.what()));
    }
}

Json to_json(Size size) { return {size.width, size.height}; }

Json to_json(const Frame& frame) {
    const FrameParameters& parameters = frame.parameters;
    Json json = {{"render_size", to_json(parameters.render_size)},
                 {"jitter", parameters.jitter},
                 {"reset", parameters.reset},
                 {"exposure", parameters.exposure},
                 {"delta_ms", parameters.delta_ms},
                 {"view", parameters.view},
                 {"projection", parameters.projection}};
    if (!parameters.has_exposure) json.erase("exposure");
    for (const auto& [key, member] : kFrameFileKeys) {
        const std::u8string spelling = (frame.files.*member).generic_u8string();
        if (!spelling.empty()) json[key] = std::string(spelling.begin(), spelling.end());
    }
    return json;
}

}  // namespace

Sequence read_sequence(const fs::path& location) {
    const fs::path file = fs::is_directory(location) ? location / kManifestName : location;
    if (!fs::is_regular_file(file)) {
        throw std::runtime_error(
            fmt::format("{} is missing; a sequence is a folder with a {} in it", file.string(), kManifestName));
    }
    try {
        const Json root = parse_file(file);
        Sequence sequence = parse_sequence(Field(root, ""));
        sequence.folder = file.parent_path();
        return sequence;
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", file.string(), error.what()));
    }
}

void write_manifest(const Sequence& sequence) {
    const DepthConvention& depth = sequence.depth;
    Json root = {{"format", kFormat},
                 {"version", kVersion},
                 {"display_size", to_json(sequence.display_size)},
                 {"depth",
                  {{"reversed", depth.reversed},
                   {"near", depth.near_plane},
                   {"far", depth.far_plane ? Json(*depth.far_plane) : Json()}}},
                 {"frames", Json::array()}};
    for (const Frame& frame : sequence.frames) root["frames"].push_back(to_json(frame));
    write_file(sequence.folder / kManifestName, root.dump(1) + "\n");
}

}  // namespace vernier::tools
