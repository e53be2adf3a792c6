#include "render/gltf/tidying.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "render/gltf/reading.hpp"

namespace vernier::tools::render::gltf {
namespace {

using nlohmann::json;

bool names_numbers(const std::string& key) {
    return key == "matrix" || key == "translation" || key == "rotation" || key == "scale" || key.ends_with("Factor");
}

void tidy(json& value, const std::string& key, int depth) {
    constexpr int kMaxNesting = 64;
    require(depth <= kMaxNesting, "its nesting is deeper than {} levels", kMaxNesting);
    if (value.is_number_float()) {
        const double number = value.get<double>();
        if (number >= 0 && number <= UINT32_MAX && number == std::floor(number)) value = static_cast<uint32_t>(number);
    } else if (value.is_string() && key == "uri") {
        std::ranges::replace(value.get_ref<std::string&>(), '\\', '/');
    } else if (value.is_object()) {
        value.erase("extras");  // Other programs' own data, of any shape.
        for (const auto& member : value.items()) tidy(member.value(), member.key(), depth + 1);
    } else if (value.is_array()) {
        for (json& element : value) {
            require(element.is_number() || !names_numbers(key), "a {} must hold only numbers", key);
            tidy(element, "", depth + 1);
        }
    }
}

std::string tidied_json(std::string_view text) {
    try {
        json root = json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
        tidy(root, "", 0);
        return root.dump();
    } catch (const json::exception& error) {
        throw std::runtime_error(fmt::format("it is not valid glTF: {:.300}", error.what()));
    }
}

// Words of its header hold the length of the whole and of the JSON, which comes next.
std::string tidied_glb(std::string bytes) {
    enum Word : uint8_t { kMagic, kVersion, kLength, kJsonLength, kJsonType, kWords };
    std::array<uint32_t, kWords> header{};
    require(bytes.size() >= sizeof header, "it is not valid glTF: it is cut short");
    std::memcpy(header.data(), bytes.data(), sizeof header);
    require(header[kVersion] == 2, "it is glTF {}, and only version 2 is supported", header[kVersion]);
    require(header[kLength] <= bytes.size() && sizeof header + header[kJsonLength] <= header[kLength],
            "it is not valid glTF: it is cut short");
    bytes.resize(header[kLength]);
    std::string text = tidied_json(std::string_view(bytes).substr(sizeof header, header[kJsonLength]));
    text.append(-text.size() % sizeof(uint32_t), ' ');
    bytes.replace(sizeof header, header[kJsonLength], text);
    header[kLength] = static_cast<uint32_t>(bytes.size());
    header[kJsonLength] = static_cast<uint32_t>(text.size());
    std::memcpy(bytes.data(), header.data(), sizeof header);
    return bytes;
}

}  // namespace

std::string read_tidied(const std::filesystem::path& file) {
    require(std::filesystem::file_size(file) <= INT32_MAX, "it is larger than 2 GiB");
    std::string bytes(std::filesystem::file_size(file), '\0');
    require(std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes)).good(), "it cannot be read");
    return is_glb(bytes) ? tidied_glb(std::move(bytes)) : tidied_json(bytes);
}

}  // namespace vernier::tools::render::gltf
