#include "view/content.hpp"

namespace vernier::tools::view {
namespace {

class SceneContent final : public Content {
public:
    SceneContent(const gpu::Device& device, const render::Scene& scene) : device_(device), renderer_(device, scene) {}

    void resize(Size display_size) override {
        display_size_ = display_size;
        live_.emplace(device_, display_size);
    }

    void begin_frame(VkCommandBuffer commands, const Tick& tick) override {
        index_ = tick.index;
        view_ = {tick.now, tick.previous, render::Shot().lighting()};
        view_.now.camera.aspect = view_.previous.camera.aspect = render::aspect_of(display_size_);
        renderer_.prepare(commands, view_);
    }

    render::LiveFrame inputs(VkCommandBuffer commands, const vnr_upscaler& upscaler, Size render_size) override {
        render::View view = view_;
        render::sample_for(&upscaler, index_, render::width_ratio(display_size_, render_size), view);
        return live_->draw(commands, renderer_, view, render_size);
    }

    render::LiveFrame native(VkCommandBuffer commands) override {
        return live_->draw(commands, renderer_, view_, display_size_);
    }

private:
    const gpu::Device& device_;
    render::Renderer renderer_;
    Size display_size_;
    std::optional<render::LiveScene> live_;
    uint64_t index_ = 0;
    render::View view_;
};

}  // namespace

std::unique_ptr<Content> make_content(const gpu::Device& device, const render::Scene& scene) {
    return std::make_unique<SceneContent>(device, scene);
}

}  // namespace vernier::tools::view
