// Writes a profile as a person would: its tables in the order of the frame, and each rule on one line.
#include <fmt/format.h>

#include "layer/profile/fields.hpp"
#include "layer/profile/formats.hpp"

namespace vernier::layer {
namespace {

struct Spelling {
    static std::string of(bool value) { return value ? "true" : "false"; }
    static std::string of(uint32_t value) { return std::to_string(value); }
    static std::string of(int32_t value) { return std::to_string(value); }
    static std::string of(double value) { return fmt::format("{}", value); }
    static std::string of(uint64_t hash) { return fmt::format("\"{:016x}\"", hash); }

    static std::string of(std::string_view text) {
        std::string quoted = "\"";
        for (const char letter : text) {
            const auto code = static_cast<unsigned char>(letter);
            const bool plain = code >= ' ' && code != '\x7f' && letter != '"' && letter != '\\';
            quoted += plain ? std::string(1, letter) : fmt::format("\\u{:04x}", code);
        }
        return quoted + '"';
    }

    static std::string of(VkFormat format) {
        const TargetFormat* known = find_target_format(format);
        return known != nullptr ? of(known->name) : of(static_cast<int32_t>(format));
    }

    template <typename Enum>
    requires std::is_enum_v<Enum>
    static std::string of(Enum value) { return of(names_of(value).at(static_cast<size_t>(value))); }

    template <typename Value>
    static std::string of(const std::optional<Value>& value) {
        return value ? of(*value) : "\"*\"";
    }

    template <typename Value>
    static std::string of(const std::array<Value, 2>& pair) {
        return fmt::format("[{}, {}]", of(pair[0]), of(pair[1]));
    }

    // A long signature gets a line for each vec4.
    template <typename Value>
    static std::string of(const std::vector<Value>& list) {
        const size_t per_line = ProfileTable<Value> ? 1 : 4;
        const bool broken = list.size() > per_line;
        std::string text = "[";
        for (size_t index = 0; index < list.size(); ++index) {
            text += index == 0 ? "" : ",";
            text += broken && index % per_line == 0 ? "\n    " : (index == 0 ? "" : " ");
            text += of(list[index]);
        }
        return text + (broken ? ",\n]" : "]");
    }

    template <ProfileTable Table>
    static std::string of(const Table& table) {
        const std::vector<std::string> pairs = pairs_of(table);
        return pairs.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(pairs, ", "));
    }

    template <ProfileTable Table>
    static std::vector<std::string> pairs_of(const Table& table) {
        const Table defaults{};
        std::vector<std::string> pairs;
        visit_fields(&table, [&](const char* key, auto member, Limits limits) {
            if (limits.required || table.*member != defaults.*member) {
                pairs.push_back(fmt::format("{} = {}", key, of(table.*member)));
            }
        });
        return pairs;
    }

    static std::string section(const char* key, const std::string& text) {
        return fmt::format("{} = {}\n", key, of(text));
    }

    template <ProfileTable Table>
    static std::string section(const std::string& key, const Table& table) {
        return fmt::format("\n[{}]\n{}\n", key, fmt::join(pairs_of(table), "\n"));
    }

    template <ProfileTable Table>
    static std::string section(const char* key, const std::vector<Table>& tables) {
        std::string text;
        for (const Table& table : tables) {
            text += section(fmt::format("[{}]", key), table);
        }
        return text;
    }
};

}  // namespace

std::string write_profile(const Profile& profile) {
    const Profile defaults;
    std::string text = fmt::format("version = {}\n", kProfileVersion);
    visit_fields(&profile, [&](const char* key, auto member, Limits limits) {
        if (limits.required || profile.*member != defaults.*member) {
            text += Spelling::section(key, profile.*member);
        }
    });
    return text;
}

std::string to_string(const Anchor& anchor) { return Spelling::of(anchor); }
std::string to_string(const TargetRule& target) { return Spelling::of(target); }
std::string to_string(const SizeRule& size) { return Spelling::of(size); }

}  // namespace vernier::layer
