// A shader's source while it is being fitted, in a buffer of fixed size.
#pragma once

#include <array>
#include <cstdio>
#include <span>
#include <string_view>

#include "core/shader_text.hpp"

namespace vernier {

// A short text, made as by printf.
class Phrase {
public:
    template <typename... Values>
    explicit Phrase(const char* format, Values... values) {
        std::snprintf(text_.data(), text_.size(), format, values...);
    }

    operator std::string_view() const { return text_.data(); }

private:
    std::array<char, 256> text_{};
};

class Source {
public:
    // `room` is zeroed, and a zero stays after the text.
    explicit Source(std::span<char> room) : room_(room) {}

    void append(std::string_view text) { splice(size_, 0, text); }
    // Everywhere.
    void replace(std::string_view from, std::string_view to);
    void remove_lines_with(std::string_view part);

    [[nodiscard]] std::string_view text() const { return {room_.data(), size_}; }
    [[nodiscard]] bool overflowed() const { return overflowed_; }

private:
    void splice(size_t at, size_t removed, std::string_view added);

    std::span<char> room_;
    size_t size_ = 0;
    bool overflowed_ = false;
};

// `body` is the embedded text.
void write_glsl(std::string_view body, const Pass& pass, bool vertex_stage, const Variant& variant,
                const Dialect& dialect, Source& source);

}  // namespace vernier
