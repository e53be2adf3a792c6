#include "upscaling.hpp"

#include <vernier/dump.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "gpu/gl_context.hpp"

namespace gles_example {
namespace {

using vernier::tools::gpu::GlContext;

constexpr const char* kVignette = R"(
layout(std140) uniform vnr_hook_constants { vec2 screen_size; };

vec4 vnr_output_hook(vec4 color, ivec2 pixel) {
    vec2 from_centre = vec2(pixel) / screen_size - 0.5;
    return vec4(color.rgb * (1.0 - 0.6 * dot(from_centre, from_centre)), color.a);
}
)";

const void* load_program(void* user, const char* key, size_t* size) {
    const auto& cache = *static_cast<const ProgramCache*>(user);
    const auto entry = cache.find(key);
    if (entry == cache.end()) {
        return nullptr;
    }
    *size = entry->second.size();
    return entry->second.data();
}

void store_program(void* user, const char* key, const void* bytes, size_t size) {
    (*static_cast<ProgramCache*>(user))[key].assign(static_cast<const char*>(bytes), size);
}

}  // namespace

vnr_context_desc describe_context(vnr_size display_size) {
    vnr_context_desc desc{};
    desc.upscaler = vnr_upscaler_find("vernier.fast");
    desc.display_size = display_size;

    vnr_resolution resolution{};
    vernier::check(vnr_upscaler_resolution(desc.upscaler, display_size, VNR_MODE_PERFORMANCE, &resolution));
    desc.max_render_size = resolution.max;

    desc.conventions.color = VNR_COLOR_TONE_MAPPED;
    desc.options.sharpen = true;
    return desc;
}

Upscaling::Upscaling(const vnr_context_desc& desc, ProgramCache& cache) : desc_(desc) {
    vnr_gl_device_desc device_desc{};
    device_desc.get_proc_address = GlContext::get_proc_address;  // eglGetProcAddress
    device_desc.program_cache = {&cache, load_program, store_program};
    vernier::check(vnr_gl_device_create(&device_desc, vernier::out(device_)));

    desc_.timers = (vnr_gl_device_features(device_.get()) & VNR_GL_TIMERS) != 0;
    vnr_gl_context_desc gl_desc{};
    gl_desc.output_to_framebuffer = true;
    gl_desc.output_hook.source = kVignette;
    gl_desc.output_hook.constant_bytes = sizeof(glm::vec2);
    vernier::check(vnr_gl_context_create(device_.get(), &desc_, &gl_desc, vernier::out(context_)));
#ifdef WITH_DUMPS
    vernier::check(vnr_dump_watch(context_.get(), nullptr));
#endif
}

void Upscaling::draw_frame(const Game& game, uint32_t frame_index) {
    const glm::mat4 view = Game::view(frame_index);
    const glm::mat4 projection = game.projection();

    vnr_frame frame{};
    frame.render_size = desc_.max_render_size;
    frame.sharpness = 0.2F;
    std::copy_n(glm::value_ptr(view), 16, frame.view);
    std::copy_n(glm::value_ptr(projection), 16, frame.projection);
    vernier::check(vnr_context_jitter(context_.get(), frame_index, &frame));

    glm::mat4 jittered = projection;
    vernier::check(vnr_jitter_projection(glm::value_ptr(jittered), frame.jitter, frame.render_size, VNR_Y_DOWN));
    game.draw_scene(jittered * view);

    const glm::vec2 screen_size(desc_.display_size.width, desc_.display_size.height);
    vnr_gl_frame gl_frame{};
    gl_frame.color = {game.color, Game::kColorFormat, frame.render_size};
    gl_frame.depth = {game.depth, Game::kDepthFormat, frame.render_size};
    gl_frame.output.size = desc_.display_size;  // of the default framebuffer
    gl_frame.hook_constants = &screen_size;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);  // first, so that the UI joins Vernier's last render pass
    vernier::check(vnr_gl_record(context_.get(), &frame, &gl_frame));
    Game::draw_ui();
}

}  // namespace gles_example
