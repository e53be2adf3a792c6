// What the analyzer notes of one recording.
#pragma once

#include "layer/analyzer/darkroom.hpp"
#include "layer/tracking/command_buffer.hpp"

namespace vernier::layer {

// A pass, with what remains to be read of it once the GPU has run it.
struct NotedPass {
    struct Picture {
        size_t target;
        ImageView view;
        VkImageLayout layout;  // after the pass; UNDEFINED if it is discarded
        Negative negative;
    };
    struct Constants {
        size_t step, block;
        std::shared_ptr<const Buffer> buffer;
        std::span<const std::byte> copy;
    };

    CapturedPass pass;
    std::vector<Picture> pictures;
    std::vector<Constants> constants;
    std::vector<std::shared_ptr<const Image>> images;  // all that it names
    std::shared_ptr<Darkroom> darkroom;                // null until the copies have been recorded

    // For copies that come after further commands.
    void take_layouts_from(const CommandBuffer& commands);
    // Records the copies.
    void photograph(const std::shared_ptr<Darkroom>& room, const Device& device, VkCommandBuffer commands,
                    bool can_blit);
    [[nodiscard]] CapturedPass develop(bool with_thumbnails) const;
};

class Notes : public Listener {
public:
    // With `photographs`, copies are added to the game's command buffer after each pass.
    explicit Notes(bool photographs) : photographs_(photographs) {}

    [[nodiscard]] bool keeps_attachments() const override { return photographs_; }
    void before_pass(CommandBuffer& commands) override;
    void after_pass(CommandBuffer& commands) override;
    bool before_draw(CommandBuffer& commands, const Draw& draw) override;
    bool before_dispatch(CommandBuffer& commands, const Dispatch& dispatch) override;
    void after_dispatch(CommandBuffer& commands) override;
    void after_transfer(CommandBuffer& commands, const Transfer& transfer) override;
    void before_secondary(CommandBuffer& commands, const std::shared_ptr<Listener>& secondary) override;

protected:
    std::vector<NotedPass> passes_;
    uint32_t unseen_secondaries_ = 0;

private:
    NotedPass& add_pass(const CommandBuffer& commands, const char* kind);
    void finish_pass(CommandBuffer& commands);

    bool photographs_;
    std::shared_ptr<Darkroom> darkroom_;
    size_t finished_ = 0;                      // passes that have had their chance to be photographed
    const Pipeline* last_pipeline_ = nullptr;  // of the pass's last step
    uint32_t draws_ = 0;                       // in the pass
};

bool can_blit(const CommandBuffer& commands);

}  // namespace vernier::layer
