#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "sequence/image.hpp"

namespace vernier::tools::manifest {

// Numbers are floats, so that they are written with the few digits that a float needs.
using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, int64_t, uint64_t, float>;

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

    [[nodiscard]] std::filesystem::path path() const {
        std::string spelling = text();
        std::ranges::replace(spelling, '\\', '/');
        // "color\frame.exr" is valid JSON, with a form feed in it.
        const bool has_control = std::ranges::any_of(spelling, [](unsigned char letter) { return letter < ' '; });
        require(!spelling.empty() && !has_control, R"(the path of a file, with / or \\ after each folder)");
        return std::u8string(spelling.begin(), spelling.end());
    }

private:
    const Json& value_;
    std::string name_;
};

}  // namespace vernier::tools::manifest
