// One side of the wipe: an upscaler's context, and the picture that it makes.
#pragma once

#include "view/auto_choice.hpp"
#include "view/content.hpp"

namespace vernier::tools::view {

struct FrameNumbers {
    uint64_t recorded = 0;
    uint64_t completed = 0;
};

class Side {
public:
    Side(const gpu::Device& device, const vnr_device& vernier, const Content& content)
        : device_(device), vernier_(vernier), content_(content) {}

    // Whether configure() would make or destroy GPU objects, which it may only while no frame is in flight.
    [[nodiscard]] bool must_rebuild(const SideSettings& settings, Size display_size, SizeRange render_sizes) const;
    void configure(const SideSettings& settings, Size display_size, SizeRange render_sizes);

    // Before a frame's recording begins.
    void prepare();
    // `frame` is the content's inputs for upscaler(). Returns what the next three take.
    render::LiveFrame adapt(VkCommandBuffer commands, render::LiveFrame frame);
    // These two only measure, and go before upscale(), which overwrites their pictures.
    void run_floor(VkCommandBuffer commands, const render::LiveFrame& frame, FrameNumbers numbers);
    void run_trials(VkCommandBuffer commands, const render::LiveFrame& frame, FrameNumbers numbers);
    // A native side copies the frame.
    void upscale(VkCommandBuffer commands, const render::LiveFrame& frame, FrameNumbers numbers);

    // Of a finished frame. Empty if it did not run.
    [[nodiscard]] std::optional<vnr_timings> timings(uint64_t frame_number) const;
    [[nodiscard]] std::optional<vnr_timings> floor_timings(uint64_t frame_number) const;

    [[nodiscard]] const SideSettings& settings() const { return settings_; }
    // What runs: null for native, and the pick for auto.
    [[nodiscard]] const vnr_upscaler* upscaler() const { return running_.upscaler; }
    [[nodiscard]] Options options_in_use() const;
    [[nodiscard]] std::optional<vnr_auto_pick> auto_pick() const;
    // What is shown: none, if what runs lacks the view that was asked for.
    [[nodiscard]] vnr_debug_view debug_view() const;

    [[nodiscard]] const gpu::Image& picture() const { return *picture_; }
    // To show the picture with; 0 if it is tone-mapped already.
    [[nodiscard]] float exposure() const { return tone_mapped() ? 0 : shown_.exposure; }
    [[nodiscard]] Size render_size() const { return shown_.render_size; }
    // Why the picture is black, if it is.
    [[nodiscard]] const std::string& problem() const { return problem_; }

private:
    [[nodiscard]] bool asks_anew(const SideSettings& settings, Size display_size, SizeRange render_sizes) const;
    [[nodiscard]] bool needs_debug_views(const SideSettings& settings) const;
    void choose();
    [[nodiscard]] bool tone_mapped() const;
    [[nodiscard]] vnr_context_desc describe(const vnr_upscaler& upscaler, const Options& options) const;
    [[nodiscard]] vnr_frame describe(const render::LiveFrame& frame, FrameNumbers numbers) const;

    const gpu::Device& device_;
    const vnr_device& vernier_;
    const Content& content_;
    SideSettings settings_;
    SizeRange render_sizes_;
    std::optional<AutoChoice> auto_;
    vnr_auto_candidate running_{};
    // Only from the first view on, so that until then the context is what a game would ship.
    bool with_debug_views_ = false;
    std::optional<gpu::Image> picture_;
    std::optional<render::ToneMappedCopy> tone_mapper_;
    std::optional<render::LiveUpscaler> context_;
    std::optional<render::LiveUpscaler> floor_;
    FrameParameters shown_;
    std::string problem_;
};

}  // namespace vernier::tools::view
