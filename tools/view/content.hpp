// What the viewer shows: a scene that it draws, or a sequence that it plays.
#pragma once

#include <memory>
#include <variant>

#include "render/live_scene.hpp"
#include "view/settings.hpp"

namespace vernier::tools::view {

inline constexpr uint32_t kFramesInFlight = 2;

using Subject = std::variant<render::Scene, Sequence>;

struct SizeRange {
    Size smallest;
    Size largest;

    bool operator==(const SizeRange&) const = default;
};

SizeRange render_sizes_of(const Sequence& sequence);

// One frame's place in time. Drawing the same ticks again gives the same pictures.
struct Tick {
    uint64_t index = 0;
    render::Moment now;  // These two are for scenes.
    render::Moment previous;
    bool cut = false;
};

// A subject on the GPU. What it returns is valid until the next call.
class Content {
public:
    virtual ~Content() = default;

    // Null for a scene.
    [[nodiscard]] virtual const Sequence* sequence() const { return nullptr; }
    // What it can supply of what is asked for.
    [[nodiscard]] virtual Options within_reach(Options options) const { return options; }

    // Only while no frame is in flight.
    virtual void resize(Size display_size) = 0;

    virtual void begin_frame(VkCommandBuffer commands, const Tick& tick) = 0;
    // A sequence has its own jitter and size, whatever is asked for.
    virtual render::LiveFrame inputs(VkCommandBuffer commands, const vnr_upscaler& upscaler, Size render_size) = 0;
    // At display size. The colour is null where a sequence has no reference.
    virtual render::LiveFrame native(VkCommandBuffer commands) = 0;
};

// The device and the subject must outlive the content.
std::unique_ptr<Content> make_content(const gpu::Device& device, const render::Scene& scene);
std::unique_ptr<Content> make_content(const gpu::Device& device, const Sequence& sequence);

}  // namespace vernier::tools::view
