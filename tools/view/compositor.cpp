#include "view/compositor.hpp"

#include "render/pipelines.hpp"
#include "shaders/compose_frag.h"
#include "shaders/compose_vert.h"

namespace vernier::tools::view {
namespace {

namespace glsl {
using glm::vec2;
#include "view/shaders/composition.glsl"
}  // namespace glsl

constexpr VkFormat kFormat = VK_FORMAT_R8G8B8A8_UNORM;
constexpr glm::vec4 kBackground = {0.04F, 0.045F, 0.06F, 1};

glsl::LensConstants constants_of(const Lens& lens, float wipe) {
    return {lens.box.corner, lens.box.end(), lens.first_texel, 1 / lens.pixels_per_texel, wipe};
}

struct Canvas {
    Canvas(const gpu::Device& device, Size size)
        : image(render::make_color_target(device, kFormat, size)),
          framebuffer(device, {&image}, vk::AttachmentLoadOp::eDontCare) {}

    gpu::Image image;
    render::Framebuffer framebuffer;
};

}  // namespace

struct Compositor::State {
    State(const gpu::Device& owner, Size window_size)
        : device(owner),
          layout(device),
          pipeline(layout.make_pipeline({{kFormat}, shaders::kComposeVert.module(), shaders::kComposeFrag.module()})),
          sampler(vk::Device(device.handle())
                      .createSamplerUnique({{},
                                            vk::Filter::eLinear,
                                            vk::Filter::eLinear,
                                            {},
                                            vk::SamplerAddressMode::eClampToEdge,
                                            vk::SamplerAddressMode::eClampToEdge})),
          background(render::make_constants(device, kBackground)),
          canvas(std::in_place, device, window_size) {
        while (slots.size() < kFramesInFlight) slots.emplace_back(device);
    }

    // Leaves the render pass open.
    void compose(vk::CommandBuffer commands, const Canvas& target, const glsl::Composition& composition) const {
        target.framebuffer.begin(commands);
        commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipeline);
        layout.bind(commands, 0, pictures);
        layout.push(commands, composition);
        commands.draw(3, 1, 0, 0);
    }

    const gpu::Device& device;
    render::Layout layout;
    vk::UniquePipeline pipeline;
    vk::UniqueSampler sampler;
    gpu::Buffer background;
    std::optional<Canvas> canvas;
    std::optional<Canvas> bare_canvas;  // From its first use on.
    render::DescriptorSet pictures;
    Size picture_size;  // The stage makes new pictures only for a new size.
    std::vector<gpu::Commands> slots;
    size_t draw_count = 0;
};

Compositor::Compositor(const gpu::Device& device, Size window_size)
    : state_(std::make_unique<State>(device, window_size)) {}

Compositor::~Compositor() = default;

void Compositor::configure(const Stage& stage, Size window_size) {
    State& state = *state_;
    if (window_size == render::size_of(canvas()) && stage.display_size() == state.picture_size) return;
    state.device.wait_idle();
    state.canvas.emplace(state.device, window_size);
    state.bare_canvas.reset();
    state.picture_size = stage.display_size();
    state.pictures = state.layout.make_set(state.background, {{*state.sampler, &stage.side(kLeft).picture()},
                                                              {*state.sampler, &stage.side(kRight).picture()}});
}

void Compositor::draw(const Stage& stage, const Arrangement& arrangement, bool with_bare,
                      void (*draw_ui)(VkCommandBuffer)) {
    State& state = *state_;
    gpu::Commands& slot = state.slots[state.draw_count++ % state.slots.size()];
    const vk::CommandBuffer commands = slot.begin();
    glsl::Composition composition = {.picture = constants_of(arrangement.picture, arrangement.wipe),
                                     .exposures = {stage.side(kLeft).exposure(), stage.side(kRight).exposure()}};
    if (with_bare) {
        if (!state.bare_canvas) state.bare_canvas.emplace(state.device, render::size_of(canvas()));
        state.compose(commands, *state.bare_canvas, composition);
        commands.endRenderPass();
    }

    const std::vector<Lens>& insets = arrangement.insets;
    if (insets.size() > kLeft) composition.left_inset = constants_of(insets[kLeft], insets[kLeft].box.end().x);
    if (insets.size() > kRight) composition.right_inset = constants_of(insets[kRight], insets[kRight].box.corner.x);
    state.compose(commands, *state.canvas, composition);
    draw_ui(commands);
    commands.endRenderPass();
    slot.submit();
}

const gpu::Image& Compositor::canvas() const { return state_->canvas->image; }
const gpu::Image& Compositor::bare_canvas() const { return state_->bare_canvas->image; }
VkRenderPass Compositor::render_pass() const { return state_->canvas->framebuffer.pass(); }

}  // namespace vernier::tools::view
