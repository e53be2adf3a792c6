// Reads a profile, and names each mistake in it with its line.
#include <fmt/format.h>
#include <toml++/toml.h>

#include <charconv>
#include <fstream>
#include <map>

#include "layer/profile/fields.hpp"
#include "layer/profile/formats.hpp"
#include "layer/profile/order.hpp"

namespace vernier::layer {
namespace {

// toml++ recurses for each dot of a key, without limit, and this runs on the game's stack.
constexpr int kMaxDots = 2000;

// As people type names: in either case, with spaces, hyphens or underscores.
std::string plain_spelling(std::string_view text) {
    std::string plain;
    for (const char letter : text) {
        const bool capital = letter >= 'A' && letter <= 'Z';
        plain += letter == '-' || letter == ' ' ? '_' : static_cast<char>(capital ? letter - 'A' + 'a' : letter);
    }
    return plain;
}

std::string_view without_prefix(std::string_view text, std::string_view prefix) {
    return text.starts_with(prefix) ? text.substr(prefix.size()) : text;
}

// A value in the file, and the keys that lead to it.
struct Place {
    const toml::node& node;
    std::string path;
    Limits limits;

    [[nodiscard]] std::string path_to(std::string_view key) const {
        return fmt::format("{}{}{}", path, path.empty() ? "" : ".", key);
    }
    // This place, if it has no such key.
    [[nodiscard]] Place at(std::string_view key, Limits inner = {}) const {
        const toml::node* child = node.as_table()->get(key);
        return {child != nullptr ? *child : node, path_to(key), inner};
    }
};

class Reader {
public:
    void read_file(const toml::table& table, Profile& profile) {
        const Place top{table, "", {}};
        const toml::node* version = table.get("version");
        if (version == nullptr) {
            complain(top.at("version"), fmt::format("is missing: begin the file with version = {}", kProfileVersion));
        } else if (version->value<int>() != kProfileVersion || !version->is_number()) {
            complain(top.at("version"),
                     fmt::format("must be {}, the only one that this Vernier reads", kProfileVersion));
            return;  // its keys may mean other things
        }
        read(top, profile);
    }

    void note(uint32_t line, std::string what) { mistakes_.emplace(std::max(line, 1U), std::move(what)); }

    [[nodiscard]] std::vector<std::string> mistakes(std::string_view file_name) const {
        std::vector<std::string> lines;
        lines.reserve(mistakes_.size());
        for (const auto& [line, what] : mistakes_) {
            lines.push_back(fmt::format("{}:{}: {}", file_name, line, what));
            std::ranges::replace_if(
                lines.back(), [](unsigned char letter) { return letter < ' '; }, '?');
        }
        return lines;
    }

private:
    void complain(const Place& place, std::string_view what) {
        note(place.node.source().begin.line, fmt::format("{} {}", place.path, what));
    }

    bool require(bool holds, const Place& place, std::string_view what) {
        if (!holds) {
            complain(place, what);
        }
        return holds;
    }

    void read(const Place& place, bool& value) {
        if (require(place.node.is_boolean(), place, "must be true or false, without quotes")) {
            value = place.node.value_or(false);
        }
    }

    void read(const Place& place, std::string& value) {
        if (require(place.node.is_string(), place, "must be text in quotes")) {
            value = place.node.as_string()->get();
        }
    }

    bool read_number(const Place& place, bool whole, double& value) {
        const toml::node& node = place.node;
        const double number = node.is_integer() ? static_cast<double>(node.as_integer()->get()) : node.value_or(0.0);
        const bool sound = node.is_number() && number >= place.limits.least && number <= place.limits.most &&
                           (!whole || number == std::floor(number));
        value = sound ? number : value;
        return require(sound, place,
                       fmt::format("must be a {}number from {:g} to {:g}", whole ? "whole " : "", place.limits.least,
                                   place.limits.most));
    }

    void read(const Place& place, double& value) { read_number(place, false, value); }

    void read(const Place& place, uint32_t& value) {
        double number = 0;
        read_number(place, true, number);
        value = static_cast<uint32_t>(number);
    }

    // An offset.
    void read(const Place& place, int32_t& value) {
        double number = 0;
        read_number(place, true, number);
        value = static_cast<int32_t>(number);
        require(value % 4 == 0, place, "counts bytes, and must be a multiple of 4");
    }

    // A shader's hash. TOML's integers are too small for it.
    void read(const Place& place, uint64_t& value) {
        constexpr size_t kDigits = 16;
        const std::string text = plain_spelling(place.node.value_or(std::string_view{}));
        const std::string_view digits = without_prefix(text, "0x");
        const char* end = digits.data() + digits.size();
        require(digits.size() == kDigits && std::from_chars(digits.data(), end, value, 16).ptr == end, place,
                "must be 16 hexadecimal digits in quotes, as the frame analyzer shows them");
    }

    void read(const Place& place, VkFormat& value) {
        const std::string text = plain_spelling(place.node.value_or(std::string_view{}));
        for (const TargetFormat& format : kTargetFormats) {
            if (plain_spelling(format.name) == without_prefix(text, "vk_format_")) {
                value = format.format;
                return;
            }
        }
        complain(place, "must name the format of a render target, such as \"R16G16B16A16_SFLOAT\" or \"D32_SFLOAT\"");
    }

    template <typename Enum>
    requires std::is_enum_v<Enum>
    void read(const Place& place, Enum& value) {
        const std::vector<std::string_view> names = names_of(value);
        const auto found =
            std::ranges::find(names, plain_spelling(place.node.value_or(std::string_view{})), plain_spelling);
        if (require(found != names.end(), place, fmt::format("must be one of \"{}\"", fmt::join(names, "\", \"")))) {
            value = static_cast<Enum>(found - names.begin());
        }
    }

    template <typename Value>
    void read(const Place& place, std::optional<Value>& value) {
        read(place, value.emplace());
    }

    template <typename Value>
    void read(const Place& place, std::array<Value, 2>& pair) {
        const toml::array* array = place.node.as_array();
        if (require(array != nullptr && array->size() == 2, place, "must be two numbers in square brackets")) {
            read({(*array)[0], place.path + "[0]", place.limits}, pair[0]);
            read({(*array)[1], place.path + "[1]", place.limits}, pair[1]);
        }
    }

    template <typename Value>
    void read_item(const Place& place, Value& item) {
        read(place, item);
    }

    // A word of a signature.
    void read_item(const Place& place, std::optional<double>& item) {
        if (place.node.value_or(std::string_view{}) != "*" &&
            require(place.node.is_number(), place, "must be a number, or \"*\" for any")) {
            read(place, item);
        }
    }

    template <typename Value>
    void read(const Place& place, std::vector<Value>& list) {
        if (ProfileTable<Value> && place.node.is_table()) {  // a list of one
            read_item(place, list.emplace_back());
            return;
        }
        const toml::array* array = place.node.as_array();
        if (require(array != nullptr && array->size() <= kMaxListLength, place,
                    fmt::format("must be a list in square brackets, of at most {}", kMaxListLength))) {
            for (const toml::node& item : *array) {
                const Place inner{item, fmt::format("{}[{}]", place.path, list.size()), place.limits};
                read_item(inner, list.emplace_back());
            }
        }
    }

    template <ProfileTable Table>
    void read(const Place& place, Table& value) {
        std::vector<std::string_view> keys;
        visit_fields(&value, [&](const char* key, auto /*member*/, Limits /*limits*/) { keys.emplace_back(key); });
        if (!check_keys(place, keys)) {
            return;
        }
        const size_t earlier_mistakes = mistakes_.size();
        visit_fields(&value, [&](const char* key, auto member, Limits limits) {
            if (place.node.as_table()->contains(key)) {
                read(place.at(key, limits), value.*member);
            } else {
                require(!limits.required, place.at(key), "is missing");
            }
        });
        if (mistakes_.size() == earlier_mistakes) {
            check(place, value);
        }
    }

    bool check_keys(const Place& place, const std::vector<std::string_view>& keys) {
        const std::string listed = fmt::format("{}", fmt::join(keys, ", "));
        if (!require(place.node.is_table(), place, "must be a table in curly brackets, with some of: " + listed)) {
            return false;
        }
        for (const auto& [key, unused] : *place.node.as_table()) {
            if (std::ranges::find(keys, key.str()) == keys.end() && place.path_to(key.str()) != "version") {
                note(key.source().begin.line,
                     fmt::format("{} is unknown; the keys here are: {}", place.path_to(key.str()), listed));
            }
        }
        return true;
    }

    // What the keys of one table must satisfy together.
    template <typename Table>
    void check(const Place& /*place*/, const Table& /*table*/) {}

    void check(const Place& place, const TargetRule& target) {
        require(!target.size || !target.scale, place, "has both size and scale: keep one");
    }

    void check(const Place& place, const Anchor& anchor) {
        require(!anchor.is_pass() || anchor.target, place, "needs a shader, a target or a draw's state to match");
        require(!anchor.target || !anchor.target->binding || anchor.shader, place,
                "names its target by a binding, and so needs a shader too");
    }

    void check(const Place& place, const Profile::Upscale& upscale) {
        const vnr_upscaler* upscaler = vnr_upscaler_find(upscale.upscaler.c_str());
        const bool is_built_in = upscaler != nullptr && !vendor_named(upscale.upscaler);
        if (!is_built_in && is_temporal_order(upscale.upscaler)) return;  // which is chosen from as the game runs
        if (upscaler == nullptr && !upscale.upscaler.empty()) {
            std::vector<std::string_view> ids(kVendorIds.begin(), kVendorIds.end());
            for (uint32_t index = 0; index < vnr_upscaler_count(); ++index) {
                const std::string_view id = vnr_upscaler_at(index)->id;
                if (!vendor_named(id)) ids.push_back(without_prefix(id, "vernier."));
            }
            complain(place.at("upscaler"),
                     fmt::format("must be one of \"{}\", or temporal ones between commas", fmt::join(ids, "\", \"")));
            return;
        }
        require(vnr_upscaler_has_debug_view(upscaler, upscale.debug_view), place.at("debug_view"),
                "is a view that this upscaler does not have");
        require(upscale.sharpness == 0 || upscaler == nullptr || upscaler->can_sharpen, place.at("sharpness"),
                "must be 0, as this upscaler cannot sharpen");
    }

    void check_aspect(const Place& place, const TargetRule& target, bool depth) {
        const TargetFormat* format = find_target_format(target.format);
        require(format == nullptr || format->has(TargetFormat::kDepth) == depth, place,
                depth ? "must have a depth format" : "must have a colour format");
    }

    void check(const Place& place, const Profile::Scene& scene) {
        check_aspect(place.at("color"), scene.color, false);
        check_aspect(place.at("depth"), scene.depth, true);
        require(!scene.depth.binding, place.at("depth"), "is found among the attachments, so it takes no binding");
    }

    void check(const Place& place, const Profile::Motion& motion) {
        if (motion.velocity) {
            check_aspect(place.at("velocity"), *motion.velocity, false);
            require(motion.velocity->format != VK_FORMAT_UNDEFINED || !motion.velocity->name.empty(),
                    place.at("velocity"), "needs a format or a name, to tell it from the scene's other targets");
        }
    }

    void check(const Place& place, const Profile::Objects& objects) {
        require(!objects.draws.empty(), place.at("draws"), "is empty: name some draws, or remove the table");
    }

    void check(const Place& place, const Profile::Constants& constants) {
        require(constants.view_projection ? !constants.view && !constants.projection
                                          : constants.view && constants.projection,
                place, "needs either view and projection, or view_projection");
        for (const auto& [key, matrix] :
             {std::pair{"projection", constants.projection}, std::pair{"view_projection", constants.view_projection}}) {
            require(!matrix || matrix->layout <= VNR_MATRIX_4X4_ROWS, place.at(key), "must have a 4x4 layout");
        }
        const auto is_known = [](const std::optional<double>& word) { return word.has_value(); };
        require(constants.signature.empty() || std::ranges::any_of(constants.signature, is_known),
                place.at("signature"), "has only wildcards, and would match anything");
    }

    void check(const Place& place, const SizeRule& size) {
        require(size.binding || !place.node.as_table()->contains("set"), place.at("set"),
                "needs binding beside it; leave both out for push constants");
    }

    void check(const Place& place, const Profile::Scaling& scale) {
        require(scale.is_on() || scale.frames_per_second == 0, place.at("factor"),
                "is the least scale for frames_per_second, and must be below 1");
        require(scale.sizes.size() <= kMaxSizeRules, place.at("sizes"),
                fmt::format("has over {} rules", kMaxSizeRules));
        for (const TargetRule& target : scale.targets) {
            require(!target.set && !target.binding && target != TargetRule{}, place.at("targets"),
                    "must name each image by its format, size, scale or name alone");
        }
        for (const Anchor& anchor : scale.also) {
            require(anchor.shader.has_value(), place.at("also"), "names dispatches, so each needs a shader");
        }
    }

    void check(const Place& place, const Profile::Skip& skip) {
        require(skip.at.shader.has_value(), place.at("at"), "needs a shader");
        require(skip.copy || !skip.to, place.at("to"), "needs copy beside it");
    }

    std::multimap<uint32_t, std::string> mistakes_;
};

}  // namespace

ProfileReading read_profile(std::string_view text, std::string_view file_name) {
    Reader reader;
    Profile profile;
    if (text.size() > kMaxProfileBytes) {
        reader.note(1, fmt::format("the file is larger than {} KiB, so it is no profile", kMaxProfileBytes >> 10));
    } else if (std::ranges::count(text, '.') > kMaxDots) {
        reader.note(1, fmt::format("the file has more than {} dots, so it is no profile", kMaxDots));
    } else if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        reader.note(1, "the file is UTF-16: save it as UTF-8");
    } else {
        try {
            reader.read_file(toml::parse(text), profile);
        } catch (const toml::parse_error& error) {
            reader.note(error.source().begin.line, std::string(error.description()));
        }
    }
    ProfileReading reading{.mistakes = reader.mistakes(file_name)};
    if (reading.mistakes.empty()) {
        reading.profile = std::move(profile);
    }
    return reading;
}

ProfileReading read_profile_file(const std::filesystem::path& file) {
    std::error_code error;
    const bool regular = std::filesystem::is_regular_file(file, error);
    std::ifstream stream;
    if (regular) {
        stream.open(file, std::ios::binary);
    }
    if (!stream.is_open()) {
        return {.mistakes = {fmt::format("{}: {}", file.string(), error ? error.message() : "not a readable file")}};
    }
    std::string text(kMaxProfileBytes + 1, '\0');
    stream.read(text.data(), static_cast<std::streamsize>(text.size()));
    text.resize(static_cast<size_t>(stream.gcount()));
    return read_profile(text, file.string());
}

}  // namespace vernier::layer
