#include "control/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace vernier::tests {
namespace {

// Pixels.
constexpr int kWidth = 860;
constexpr int kLeft = 45;
constexpr int kRight = 20;
constexpr int kAbove = 30;
constexpr int kBelow = 40;

constexpr const char* kInk = "#333";
constexpr const char* kGrid = "#e4e4e4";

double share_of(const Axis& axis, double value) {
    return std::clamp((value - axis.least) / (axis.most - axis.least), 0.0, 1.0);
}

long tick_count(const Axis& axis) { return std::lround((axis.most - axis.least) / axis.tick); }

}  // namespace

Chart::Chart(int top, const std::string& title, const std::string& x_title, Axis x, Axis y) : top_(top), x_(x), y_(y) {
    text({kLeft, top + kAbove - 10.0}, title, "#000", "start");
    text({kWidth - kRight, top + kHeight - 8.0}, x_title, kInk, "end");
    for (int tick = 0; tick <= tick_count(y); ++tick) {
        const double value = y.least + tick * y.tick;
        line(std::array{Point{x.least, value}, Point{x.most, value}}, kGrid);
        text({kLeft - 6, to_pixels({0, value}).y + 4}, fmt::format("{:g}", value), kInk, "end");
    }
    for (int tick = 0; tick <= tick_count(x); ++tick) {
        const double value = x.least + tick * x.tick;
        text({to_pixels({value, 0}).x, top + kHeight - kBelow + 16.0}, fmt::format("{:g}", value), kInk, "middle");
    }
}

Point Chart::to_pixels(Point point) const {
    return {std::lerp(kLeft, kWidth - kRight, share_of(x_, point.x)),
            std::lerp(top_ + kHeight - kBelow, top_ + kAbove, share_of(y_, point.y))};
}

void Chart::line(std::span<const Point> points, const char* color) {
    body_ += fmt::format(R"(<polyline fill="none" stroke-linejoin="round" stroke="{}" points=")", color);
    for (const Point& point : points) {
        const auto [x, y] = to_pixels(point);
        body_ += fmt::format("{:.0f},{:.0f} ", x, y);
    }
    body_ += "\"/>\n";
}

void Chart::dots(std::span<const Point> points, const char* color) {
    for (const Point& point : points) {
        const auto [x, y] = to_pixels(point);
        body_ += fmt::format("<circle r=\"3\" cx=\"{:.0f}\" cy=\"{:.0f}\" fill=\"{}\"/>\n", x, y, color);
    }
}

void Chart::label(Point at, const std::string& words, const char* color, const char* anchor) {
    text(to_pixels(at), words, color, anchor);
}

void Chart::text(Point pixel, const std::string& words, const char* color, const char* anchor) {
    body_ += fmt::format("<text x=\"{:.0f}\" y=\"{:.0f}\" fill=\"{}\" text-anchor=\"{}\">{}</text>\n", pixel.x, pixel.y,
                         color, anchor, words);
}

std::string Chart::document(std::span<const Chart> charts) {
    std::string svg = fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
        "font-family=\"sans-serif\" font-size=\"13\">\n<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n",
        kWidth, kHeight * charts.size());
    for (const Chart& chart : charts) svg += chart.body_;
    return svg + "</svg>\n";
}

}  // namespace vernier::tests
