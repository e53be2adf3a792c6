// Reads and writes sequence.json.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "sequence/dump.hpp"
#include "sequence/dump_fields.hpp"
#include "sequence/manifest_text.hpp"
#include "sequence/sequence.hpp"
#include "sequence/texel_layout.hpp"

namespace vernier::tools {

namespace fs = std::filesystem;

namespace {

using manifest::Field;
using manifest::Json;
using manifest::ManifestText;

constexpr const char* kFormat = "vernier-sequence";
constexpr int kPlainVersion = 1;
// A dump's fields and images are in its host's conventions, which a reader of plain sequences would misread.
constexpr int kDumpVersion = 2;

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
            const Size size = dump.rectangle_size(frame, static_cast<DumpedImage>(image));
            images[key].require(!is_input || (place.offset.x + size.width <= place.size.width &&
                                              place.offset.y + size.height <= place.size.height),
                                fmt::format("large enough for a rectangle of {} at its offset", to_string(size)));
        }
        if (file != nullptr && (is_input ? images : field).has(key)) files.*file = field[key].path();
    }
    return files;
}

Sequence parse_dump(const ManifestText& text) {
    const Field root = text.root();
    Sequence sequence{.display_size = root["display_size"].size()};
    Dump dump = parse_host(root["host"]);
    DumpReader{root}("cut_short", dump.cut_short);
    sequence.frames.reserve(text.frame_count());
    dump.frames.reserve(text.frame_count());
    text.for_each_frame([&](const Field& frame) {
        sequence.frames.push_back({.files = parse_dump_frame(frame, sequence.display_size, dump)});
    });
    sequence.dump = std::make_shared<Dump>(std::move(dump));
    translate_dump(sequence);
    return sequence;
}

Sequence parse_sequence(const ManifestText& text) {
    const Field root = text.root();
    root["format"].require(root["format"].text() == kFormat, fmt::format("\"{}\"", kFormat));
    if (root["version"].number() == kDumpVersion) return parse_dump(text);
    root["version"].require(root["version"].number() == kPlainVersion,
                            fmt::format("{} or {}, the versions that this program reads", kPlainVersion, kDumpVersion));
    Sequence sequence{.display_size = root["display_size"].size(), .depth = parse_depth(root["depth"])};
    sequence.frames.reserve(text.frame_count());
    text.for_each_frame([&](const Field& frame) { sequence.frames.push_back(parse_frame(frame)); });
    return sequence;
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
}

Json dump_frame_to_json(const DumpFrame& frame, const FrameFiles& files) {
    Json json;
    visit_frame(DumpWriter{json}, frame);
    add_files(files, json);
    for (size_t image = 0; image < kDumpedImageCount; ++image) {
        if (const auto& place = frame.images[image]) {
            visit_place(DumpWriter{json["images"][kDumpedImages[image].key]}, *place);
        }
    }
    return json;
}

void add_plain_sequence(const Sequence& sequence, Json& root) {
    const DepthConvention& depth = sequence.depth;
    root["version"] = kPlainVersion;
    root["depth"] = {{"reversed", depth.reversed},
                     {"near", depth.near_plane},
                     {"far", depth.far_plane ? Json(*depth.far_plane) : Json()}};
}

}  // namespace

Sequence read_sequence(const fs::path& location) {
    const fs::path file = fs::is_directory(location) ? location / kManifestName : location;
    if (!fs::is_regular_file(file)) {
        throw std::runtime_error(
            fmt::format("{} is missing; a sequence is a folder with a {} in it", file.string(), kManifestName));
    }
    try {
        Sequence sequence = parse_sequence(ManifestText(file));
        sequence.folder = file.parent_path();
        return sequence;
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", file.string(), error.what()));
    }
}

void write_manifest(const Sequence& sequence) {
    Json root = {{"format", kFormat}, {"display_size", to_json(sequence.display_size)}};
    (sequence.dump ? add_dump : add_plain_sequence)(sequence, root);
    manifest::write_manifest_text(sequence.folder / kManifestName, root, sequence.frames.size(), [&](size_t index) {
        const Frame& frame = sequence.frames[index];
        return sequence.dump ? dump_frame_to_json(sequence.dump->frames.at(index), frame.files) : to_json(frame);
    });
}

}  // namespace vernier::tools
