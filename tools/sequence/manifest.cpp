// Reads and writes sequence.json.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "sequence/dump.hpp"
#include "sequence/dump_fields.hpp"
#include "sequence/files.hpp"
#include "sequence/sequence.hpp"
#include "sequence/texel_layout.hpp"

namespace vernier::tools {

namespace fs = std::filesystem;

namespace {

// Numbers are floats, so that they are written with the few digits that a float needs.
using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, int64_t, uint64_t, float>;

constexpr const char* kFormat = "vernier-sequence";
constexpr int kPlainVersion = 1;
// A dump's fields and images are in its host's conventions, which a reader of plain sequences would misread.
constexpr int kDumpVersion = 2;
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

    // JSON has no numbers for what a host can give by mistake.
    [[nodiscard]] float any_float() const {
        if (value_ == "nan") return NAN;
        if (value_ == "inf") return INFINITY;
        return value_ == "-inf" ? -INFINITY : number();
    }

    [[nodiscard]] uint32_t whole_number(uint32_t largest) const {
        const float value = number();
        require(value >= 0 && value <= static_cast<float>(largest) && value == std::floor(value),
                fmt::format("a whole number from 0 to {}", largest));
        return static_cast<uint32_t>(value);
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
        if (member == &FrameFiles::output) continue;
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

std::vector<Field> frames_of(const Field& root) {
    return root["frames"].elements(1, kMaxFrames, fmt::format("a list of 1 to {} frames", kMaxFrames));
}

// Fills in what dump_fields.hpp lists. An absent key leaves its default, unless it is a size.
struct DumpReader {
    static constexpr uint32_t kLargestExactFloat = 1U << 24U;

    const Field& object;

    void operator()(const char* key, vnr_size& value) const {
        const Size size = object[key].size();
        value = {size.width, size.height};
    }

    template <typename Value>
    void operator()(const char* key, Value& value) const {
        if (object.has(key)) read(object[key], value);
    }

    template <typename Enumeration>
    void operator()(const char* key, Enumeration& value, std::span<const char* const> words) const {
        if (!object.has(key)) return;
        const auto word = std::ranges::find(words, object[key].text());
        std::string choices;
        for (const char* each : words) choices += fmt::format(" \"{}\"", each);
        object[key].require(word != words.end(), "one of" + choices);
        value = static_cast<Enumeration>(word - words.begin());
    }

    static void read(const Field& field, bool& value) { value = field.boolean(); }
    static void read(const Field& field, float& value) { value = field.any_float(); }
    static void read(const Field& field, uint32_t& value) { value = field.whole_number(kLargestExactFloat); }
    static void read(const Field& field, std::string& value) { value = field.text(); }

    static void read(const Field& field, std::span<float, 16> matrix) {
        std::ranges::transform(field.elements(16, 16, "a list of 16 numbers"), matrix.begin(), &Field::any_float);
    }

    static void read(const Field& field, vnr_vec2& value) {
        const std::vector<Field> axes = field.elements(2, 2, "a list of 2 numbers");
        value = {axes[0].any_float(), axes[1].any_float()};
    }

    static void read(const Field& field, vnr_offset& value) {
        const std::vector<Field> axes = field.elements(2, 2, "a list of 2 numbers");
        value = {axes[0].whole_number(kMaxImageSide), axes[1].whole_number(kMaxImageSide)};
    }
};

void require_known_format(const Field& field) {
    field.require(find_texel_layout(field.text()).has_value(), "the name of a format that Vernier takes");
}

Dump parse_host(const Field& host) {
    Dump dump;
    visit_host(DumpReader{host}, dump);
    require_known_format(host["output_format"]);
    dump.conventions.motion_scale = {1, 1};
    dump.conventions.motion_sentinel = VNR_NO_MOTION;
    visit_conventions(DumpReader{host["conventions"]}, dump.conventions);
    constexpr size_t kMost = VNR_MAX_OTHER_OPTIONS + 1;
    for (const Field& options : host["options"].elements(1, kMost, fmt::format("a list of 1 to {} objects", kMost))) {
        visit_options(DumpReader{options}, dump.options.emplace_back());
    }
    return dump;
}

// Adds the frame to the dump, and returns its files.
FrameFiles parse_dump_frame(const Field& field, Size display_size, Dump& dump) {
    DumpFrame& frame = dump.frames.emplace_back();
    visit_frame(DumpReader{field}, frame);
    frame.given.display_size = {display_size.width, display_size.height};
    if (frame.options >= dump.options.size()) field["options"].require(false, "an index into host.options");
    FrameFiles files;
    const Field images = field["images"];
    for (size_t image = 0; image < kDumpedImageCount; ++image) {
        const auto& [key, channels, file] = kDumpedImages[image];
        const bool is_input = image != kDumpedOutput;
        if (image == kDumpedColor || images.has(key)) {
            HostImagePlace& place = frame.images[image].emplace();
            visit_place(DumpReader{images[key]}, place);
            require_known_format(images[key]["format"]);
            const Size size = dump.rectangle_size(dump.frames.size() - 1, static_cast<DumpedImage>(image));
            images[key].require(!is_input || (place.offset.x + size.width <= place.size.width &&
                                              place.offset.y + size.height <= place.size.height),
                                fmt::format("large enough for a rectangle of {} at its offset", to_string(size)));
        }
        if (file != nullptr && (is_input ? images.has(key) : frame.refusal.empty())) files.*file = field[key].path();
    }
    return files;
}

Sequence parse_dump(const Field& root) {
    Sequence sequence{.display_size = root["display_size"].size()};
    Dump dump = parse_host(root["host"]);
    DumpReader{root}("cut_short", dump.cut_short);
    for (const Field& frame : frames_of(root)) {
        sequence.frames.push_back({.files = parse_dump_frame(frame, sequence.display_size, dump)});
    }
    sequence.dump = std::make_shared<Dump>(std::move(dump));
    translate_dump(sequence);
    return sequence;
}

Sequence parse_sequence(const Field& root) {
    root["format"].require(root["format"].text() == kFormat, fmt::format("\"{}\"", kFormat));
    if (root["version"].number() == kDumpVersion) return parse_dump(root);
    root["version"].require(root["version"].number() == kPlainVersion,
                            fmt::format("{} or {}, the versions that this program reads", kPlainVersion, kDumpVersion));
    Sequence sequence{.display_size = root["display_size"].size(), .depth = parse_depth(root["depth"])};
    for (const Field& frame : frames_of(root)) sequence.frames.push_back(parse_frame(frame));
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

void add_files(const FrameFiles& files, Json& json) {
    for (const auto& [key, member] : kFrameFileKeys) {
        const std::u8string spelling = (files.*member).generic_u8string();
        if (!spelling.empty()) json[key] = std::string(spelling.begin(), spelling.end());
    }
}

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
    add_files(frame.files, json);
    return json;
}

// Writes what dump_fields.hpp lists, less empty texts and unset matrices.
struct DumpWriter {
    Json& object;

    static Json any_float(float value) {
        if (std::isfinite(value)) return value;
        if (std::isnan(value)) return "nan";
        return value > 0 ? "inf" : "-inf";
    }

    void operator()(const char* key, bool value) const { object[key] = value; }
    void operator()(const char* key, uint32_t value) const { object[key] = value; }
    void operator()(const char* key, float value) const { object[key] = any_float(value); }
    void operator()(const char* key, vnr_size value) const { object[key] = {value.width, value.height}; }
    void operator()(const char* key, vnr_offset value) const { object[key] = {value.x, value.y}; }
    void operator()(const char* key, vnr_vec2 value) const {
        object[key] = Json::array({any_float(value.x), any_float(value.y)});
    }

    void operator()(const char* key, const std::string& value) const {
        if (!value.empty()) object[key] = value;
    }

    void operator()(const char* key, const float (&matrix)[16]) const {
        if (std::ranges::count(matrix, 0.0F) == 16) return;
        for (const float value : matrix) object[key].push_back(any_float(value));
    }

    template <typename Enumeration>
    void operator()(const char* key, Enumeration value, std::span<const char* const> words) const {
        object[key] = words[static_cast<size_t>(value)];
    }
};

void add_dump(const Sequence& sequence, Json& root) {
    const Dump& dump = *sequence.dump;
    root["version"] = kDumpVersion;
    DumpWriter{root}("cut_short", dump.cut_short);
    Json& host = root["host"];
    visit_host(DumpWriter{host}, dump);
    visit_conventions(DumpWriter{host["conventions"]}, dump.conventions);
    for (const vnr_options& options : dump.options) visit_options(DumpWriter{host["options"].emplace_back()}, options);
    for (size_t index = 0; index < dump.frames.size(); ++index) {
        Json& json = root["frames"].emplace_back();
        visit_frame(DumpWriter{json}, dump.frames[index]);
        add_files(sequence.frames[index].files, json);
        for (size_t image = 0; image < kDumpedImageCount; ++image) {
            if (const auto& place = dump.frames[index].images[image]) {
                visit_place(DumpWriter{json["images"][kDumpedImages[image].key]}, *place);
            }
        }
    }
}

void add_plain_sequence(const Sequence& sequence, Json& root) {
    const DepthConvention& depth = sequence.depth;
    root["version"] = kPlainVersion;
    root["depth"] = {{"reversed", depth.reversed},
                     {"near", depth.near_plane},
                     {"far", depth.far_plane ? Json(*depth.far_plane) : Json()}};
    for (const Frame& frame : sequence.frames) root["frames"].push_back(to_json(frame));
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
    Json root = {{"format", kFormat}, {"display_size", to_json(sequence.display_size)}, {"frames", Json::array()}};
    (sequence.dump ? add_dump : add_plain_sequence)(sequence, root);
    write_file(sequence.folder / kManifestName, root.dump(1, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace vernier::tools
