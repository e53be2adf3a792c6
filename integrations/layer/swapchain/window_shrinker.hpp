// For a program that takes its size from its window, as every OpenGL program does: its passes on the window's images
// are drawn smaller, in their corner. That is right only while nothing else looks at those pixels, so the shrinker
// first watches, and stands back whenever it sees another use.
#pragma once

#include <map>

#include "layer/tracking/device.hpp"
#include "layer/tracking/scale.hpp"

namespace vernier::layer {

// Any threads may call it.
class WindowShrinker final : public Observer {
public:
    explicit WindowShrinker(Device& device) : device_(device) {}

    std::shared_ptr<Listener> listen(CommandBuffer& commands) override;
    void before_unheard_submit(CommandBuffer& commands) override;

    // A stand-in, which can be copied to and from.
    void add(VkImage image, VkExtent2D whole, VkExtent2D shrunk);
    void remove(VkImage image);
    void note_acquired(VkImage image);
    // Ends a frame. Returns the corner that holds its picture, if that is not the whole image.
    std::optional<VkExtent2D> note_presented(VkImage image);

private:
    class Watch;

    struct WindowImage {
        VkExtent2D whole{}, shrunk{};
        bool may_shrink = false;  // until it is presented
        bool is_corner_recorded = false, is_corner_submitted = false;
    };

    std::optional<WindowImage> find(VkImage image);
    bool has_window_size(const Image& image);
    void stand_back(const char* cause);
    void note_recorded(VkImage image, bool in_corner);
    void note_submitted(VkImage image, bool in_corner);

    Device& device_;
    std::mutex mutex_;
    std::map<VkImage, WindowImage> images_;
    const char* obstacle_ = nullptr;                   // of this frame
    uint32_t plain_frames_ = 0, hindered_frames_ = 0;  // in a row
    uint32_t frames_to_watch_ = 8;
};

}  // namespace vernier::layer
