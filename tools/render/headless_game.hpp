// A game's frame loop without a window: it draws a scene, spends an artificial load and upscales, with several frames
// in flight, so that their times arrive late.
#pragma once

#include <deque>
#include <optional>

#include "gpu/commands.hpp"
#include "render/artificial_load.hpp"
#include "render/gpu_timer.hpp"
#include "render/live_upscaler.hpp"
#include "render/shot.hpp"

namespace vernier::tools::render {

struct GameSettings {
    const vnr_upscaler* upscaler = nullptr;
    vnr_stage stage = VNR_STAGE_FRAGMENT;
    Size display_size;  // Also the largest render size.
    uint32_t frames_in_flight = 3;
    Shot shot;
};

struct GameFrame {
    uint64_t number = 0;  // From 1.
    Size render_size;
    std::vector<TimedPart> parts;  // "scene", "load" and "upscale"
    float cpu_milliseconds = 0;    // To record it.
};

class HeadlessGame {
public:
    // The device and the scene must outlive the game.
    HeadlessGame(const gpu::Device& device, const Scene& scene, const GameSettings& settings);

    [[nodiscard]] uint64_t next_frame_number() const { return submitted_ + 1; }

    // Submits the next frame. If that makes frames_in_flight of them, waits for the oldest and returns it.
    // The load is its time at display size, and shrinks with the number of pixels.
    std::optional<GameFrame> play(Size render_size, float load_milliseconds);

    // Of the frame submitted last. Waits for it.
    [[nodiscard]] ColorImage picture() const;

private:
    struct Slot {
        explicit Slot(const gpu::Device& device) : timer(device), commands(device) {}

        GpuTimer timer;
        gpu::Commands commands;
        GameFrame frame;
    };

    void record(VkCommandBuffer commands, Slot& slot, float load_milliseconds);

    const Scene& scene_;
    GameSettings settings_;
    Renderer renderer_;
    LiveScene inputs_;
    ArtificialLoad load_;
    UniqueDevice vernier_;
    LiveUpscaler upscaler_;
    gpu::Image output_;
    uint64_t submitted_ = 0;
    std::deque<Slot> slots_;  // Last, so that its frames are waited for first.
};

}  // namespace vernier::tools::render
