// Uses the viewer as a person would, on an X server of the test's own and under the validation layers. Every wait is
// for something that the viewer reports.
#pragma once

#include <functional>

#include "sequence/image.hpp"
#include "support/x_server.hpp"
#include "tools/program.hpp"

namespace vernier::tests {

using Json = nlohmann::json;
using Shot = tools::Image<uint8_t, 3>;

struct Point {
    int x = 0;
    int y = 0;
};

struct Area {
    Point corner;
    Point size;
};

Shot read_png(const std::filesystem::path& file);
// The share of an area's pixels that are not the same in both.
double changed_share(const Shot& before, const Shot& after, const Area& area);

class ViewerTest : public ProgramTest {
protected:
    // Writes scene.gltf, which is far cheaper to draw than the demo scene.
    ViewerTest();
    void TearDown() override;

    // Keeps the program from any display or session bus of the machine's.
    [[nodiscard]] std::string without_display() const;
    // Starts the X server, on the first call.
    std::string with_display();

    // Returns once the window is shown and has the keyboard.
    void open(const std::string& arguments, int dpi = 96);

    [[nodiscard]] const Json& state() const { return state_; }
    [[nodiscard]] const Json& left() const { return state_.at("sides").at(0); }
    // Throws if it does not come true.
    void wait_until(const std::function<bool()>& condition);
    // Until the viewer has dealt with all the events so far, and shown the result.
    void settle();

    // Each of these settles. In `arguments`, WINDOW stands for the viewer's.
    void xdotool(const std::string& arguments);
    void press(const std::string& keys) { xdotool("key " + keys); }
    // At a share of the control's width.
    Point place_of(const std::string& control, double share = 0.5);
    void click(const std::string& control, double share = 0.5);
    void drag(Point from, Point to, int button = 1);

    // What the X server shows of the window.
    Shot look();

private:
    void read_state();

    std::optional<XServer> server_;
    std::optional<ChildProcess> viewer_;
    std::string window_;
    Json state_;
};

}  // namespace vernier::tests
