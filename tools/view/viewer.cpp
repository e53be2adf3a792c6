#include "view/viewer.hpp"

#include <SDL_events.h>
#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "view/compositor.hpp"
#include "view/input.hpp"
#include "view/report.hpp"
#include "view/screen.hpp"
#include "view/screenshot.hpp"
#include "view/ui/gui.hpp"
#include "view/ui/mouse.hpp"
#include "view/ui/panels.hpp"

namespace vernier::tools::view {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// How long a replay may keep the UI waiting.
constexpr auto kLongestReplay = 250ms;
constexpr auto kUsualFrameTime = 17ms;
constexpr auto kNoticeTime = 3s;
constexpr int kIdleMilliseconds = 250;
// Dear ImGui sizes a panel in one frame, and shows it in a later one.
constexpr int kFramesToSettle = 3;

bool next_event(SDL_eventaction action, SDL_Event& event) {
    return SDL_PeepEvents(&event, 1, action, SDL_FIRSTEVENT, SDL_LASTEVENT) > 0;
}

class Viewer {
public:
    Viewer(const gpu::Device& device, const Window& window, const Subject& subject, const Session& session)
        : device_(device),
          window_(window),
          session_(session),
          settings_(session.settings),
          playback_(subject),
          stage_(device, subject),
          compositor_(device, window.pixel_size()),
          gui_(std::in_place, device, window.ui_scale(), compositor_.render_pass()),
          screen_(device, window, subject) {}

    void run() {
        Requests requests;
        do {
            requests = read_events();
            if (!window_.minimised() || session_.frames > 0) show(requests);
            if (requests.screenshot) take_screenshot();
            report();
        } while (!requests.quit && (session_.frames == 0 || playback_.frame_count() < session_.frames));
        finish();
    }

private:
    Requests read_events() {
        if (lively_frames_ > 0) {
            --lively_frames_;
        } else {
            SDL_WaitEventTimeout(nullptr, kIdleMilliseconds);
            last_frame_ = Clock::now() - kUsualFrameTime;
        }

        Requests requests;
        SDL_PumpEvents();
        // What follows a step or a screenshot must wait for that to be done.
        for (SDL_Event event; !requests.step && !requests.screenshot && next_event(SDL_PEEKEVENT, event);) {
            if (!mouse_.take(event) && !window_.minimised()) break;
            next_event(SDL_GETEVENT, event);
            lively_frames_ = kFramesToSettle;
            requests.quit |= event.type == SDL_QUIT;
            if (event.type == SDL_KEYDOWN) {
                const bool shifted = (event.key.keysym.mod & KMOD_SHIFT) != 0;
                press_key(event.key, {settings_, requests, pointer(), shifted}, stage_.sequence() == nullptr);
            }
        }
        return requests;
    }

    [[nodiscard]] std::optional<glm::vec2> pointer() const {
        int x = 0;
        int y = 0;
        SDL_GetMouseState(&x, &y);
        const Box& picture = arrangement_.picture.box;
        const glm::vec2 share = (glm::vec2(x, y) * window_.ui_scale().pixels_per_point - picture.corner) / picture.size;
        const bool inside = share.x >= 0 && share.x <= 1 && share.y >= 0 && share.y <= 1;
        if (!inside || SDL_GetMouseFocus() == nullptr) return std::nullopt;
        return share;
    }

    void show(Requests& requests) {
        if (gui_->widgets().scale() != window_.ui_scale())
            gui_.emplace(device_, window_.ui_scale(), compositor_.render_pass());
        screen_.begin_frame(settings_.generation);
        const Size window_size = window_.pixel_size();
        const Clock::time_point now = Clock::now();
        const float seconds = std::chrono::duration<float>(now - std::exchange(last_frame_, now)).count();
        mouse_.hand_over();
        const UiFrame ui = {gui_->begin_frame(window_size, seconds), settings_, requests, stage_, playback_, screen_};
        if (settings_.show_ui) draw_settings_panel(ui, session_.subject_name);

        const size_t drawn = draw_frames(requests, window_size, seconds);
        compositor_.configure(stage_, window_size);
        arrangement_ = arrange(settings_, stage_.display_size(), window_size, window_.ui_scale().pixels_per_unit());

        if (settings_.show_ui) draw_timing_panel(ui, device_.name());
        draw_overlays(ui, arrangement_);
        if (Clock::now() > notice_ends_ || requests.screenshot) notice_.clear();
        draw_key_help(ui, notice_);
        Gui::end_frame();
        present(drawn);
    }

    // Frames are generated only between two that follow each other in play.
    void present(size_t drawn) {
        const bool generates = settings_.generation.on && !settings_.paused;
        if (generates && drawn == 0 && settings_.speed > 0) return;  // A sequence's next frame is not due yet.
        compositor_.draw(stage_, arrangement_, generates, Gui::draw);
        screen_.present(compositor_.canvas(), generates && drawn == 1 ? &compositor_.bare_canvas() : nullptr,
                        stage_.last_drawn());
    }

    // Returns how many.
    size_t draw_frames(const Requests& requests, Size window_size, float seconds) {
        const Steering steering = stage_.sequence() == nullptr ? read_steering(seconds) : Steering();

        settings_.paused |= requests.step;
        const bool outdated = stage_.configure(settings_.stage, window_size);
        if (outdated && settings_.paused) playback_.replay();
        playback_.update(settings_, requests, steering, session_.frames > 0 ? render::kFrameSeconds : seconds,
                         render::aspect_of(window_size));
        if (!settings_.paused || playback_.has_frame_to_draw()) lively_frames_ = kFramesToSettle;
        // A screenshot shows the frame that was asked for, and not one on the way to it.
        const bool to_the_end = requests.screenshot || session_.frames > 0;
        const Clock::time_point deadline = Clock::now() + kLongestReplay;
        size_t count = 0;
        for (; playback_.has_frame_to_draw() && (to_the_end || Clock::now() < deadline); ++count) {
            stage_.draw(playback_.take_frame(), settings_.load_milliseconds);
        }
        stage_.collect();
        return count;
    }

    [[nodiscard]] Screenshot read_canvas() const { return render::read_back<Screenshot>(compositor_.canvas()); }

    void take_screenshot() {
        if (playback_.frame_count() == 0) return;
        try {
            notice_ = "Saved " + save_numbered_screenshot(read_canvas()).string();
        } catch (const std::runtime_error& error) {
            notice_ = error.what();
        }
        notice_ends_ = Clock::now() + kNoticeTime;
    }

    void report() const {
        if (!session_.reports) return;
        const bool behind = playback_.has_frame_to_draw() || SDL_HasEvents(SDL_WINDOWEVENT, SDL_MOUSEWHEEL) == SDL_TRUE;
        const char* activity = behind ? "catching up" : lively_frames_ > 0 ? "drawing" : "idle";
        fmt::print("{}\n", report_state(settings_, stage_, playback_, window_, screen_, gui_->widgets(), activity));
        std::fflush(stdout);
    }

    // Without a user to read the labels, a side that failed is an error.
    void finish() {
        stage_.finish();
        if (session_.frames == 0) return;
        for (size_t index = 0; index < settings_.stage.side_count(); ++index) {
            const Side& side = stage_.side(index);
            if (side.upscaler() != nullptr && !side.problem().empty()) throw std::runtime_error(side.problem());
        }
        report();
        if (session_.screenshot.empty()) return;
        settings_.paused = true;
        for (int frame = 0; frame < kFramesToSettle; ++frame) {
            Requests none;
            show(none);
        }
        save_screenshot(read_canvas(), session_.screenshot);
    }

    const gpu::Device& device_;
    const Window& window_;
    const Session& session_;
    Settings settings_;
    Playback playback_;
    Stage stage_;
    Compositor compositor_;
    Mouse mouse_;
    std::optional<Gui> gui_;
    Screen screen_;  // Last, so that it waits for the device first.
    Arrangement arrangement_;
    Clock::time_point last_frame_ = Clock::now();
    int lively_frames_ = kFramesToSettle;  // To show before the loop may sleep.
    std::string notice_;
    Clock::time_point notice_ends_;
};

}  // namespace

void run_viewer(const gpu::Device& device, const Window& window, const Subject& subject, const Session& session) {
    Viewer(device, window, subject, session).run();
}

}  // namespace vernier::tools::view
