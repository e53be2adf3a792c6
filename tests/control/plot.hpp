// Just enough SVG for line charts.
#pragma once

#include <span>
#include <string>

namespace vernier::tests {

struct Point {
    double x, y;
};

struct Axis {
    double least, most, tick;
};

class Chart {
public:
    // `top` is in pixels. Lines are cut off at the ends of the axes.
    Chart(int top, const std::string& title, const std::string& x_title, Axis x, Axis y);

    void line(std::span<const Point> points, const char* color);
    void dots(std::span<const Point> points, const char* color);
    void label(Point at, const std::string& words, const char* color = "#333", const char* anchor = "middle");

    static constexpr int kHeight = 230;
    static std::string document(std::span<const Chart> charts);

private:
    [[nodiscard]] Point to_pixels(Point point) const;
    void text(Point pixel, const std::string& words, const char* color, const char* anchor);

    int top_;
    Axis x_;
    Axis y_;
    std::string body_;
};

}  // namespace vernier::tests
