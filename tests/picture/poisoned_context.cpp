#include "picture/poisoned_context.hpp"

#include <glad/gles2.h>

#include <algorithm>
#include <array>

#include "core/random_host.hpp"
#include "picture/picture_test.hpp"
#include "runner/vulkan_device.hpp"
#include "support/host_memory.hpp"

namespace vernier::tests {
namespace {

constexpr VkDeviceSize kRoomToGrow = 1 << 20;

uint32_t word_of(uint32_t kind) {
    // The infinities are those of halves, and then of floats.
    constexpr std::array<uint32_t, 6> kWords{0, UINT32_MAX, 0x7C007C00, 0xFC00FC00, 0x7F800000, 0xFF800000};
    return kind < kWords.size() ? kWords[kind] : Dice(kind).between(0, UINT32_MAX);
}

// Drivers give out the lowest free name, or one past the highest.
std::vector<GLuint> gl_textures() {
    constexpr GLuint kMostAboveAGap = 256;
    GLuint next = 0;
    glGenTextures(1, &next);
    glDeleteTextures(1, &next);
    std::vector<GLuint> names;
    for (GLuint name = 1; name < next + kMostAboveAGap; ++name) {
        if (glIsTexture(name) != GL_FALSE) {
            names.push_back(name);
        }
    }
    return names;
}

std::vector<GLuint> gl_textures_made_by(tools::Device& device, const std::function<void()>& make) {
    device.barrier();  // which makes its GL context current
    const std::vector<GLuint> before = gl_textures();
    make();
    std::vector<GLuint> made;
    std::ranges::set_difference(gl_textures(), before, std::back_inserter(made));
    return made;
}

void clear_gl_texture(GLuint texture, uint32_t word) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glDisable(GL_SCISSOR_TEST);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    GLint type = GL_NONE;
    glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                          GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE, &type);
    if (type == GL_UNSIGNED_INT) {
        glClearBufferuiv(GL_COLOR, 0, std::array{word, word, word, word}.data());
    } else {
        const auto bits = static_cast<uint16_t>(word >> 16U);
        const float value =
            type == GL_FLOAT ? float{tools::Half(tools::Half::FromBits, bits)} : static_cast<float>(bits) / UINT16_MAX;
        glClearBufferfv(GL_COLOR, 0, std::array{value, value, value, value}.data());
    }
    glDeleteFramebuffers(1, &framebuffer);
}

}  // namespace

PoisonedContext::PoisonedContext(tools::Device& device, const vnr_context_desc& desc, uint32_t quarter_turns)
    : device_(device) {
    auto* vulkan = dynamic_cast<tools::VulkanDevice*>(&device);
    if (vulkan == nullptr) {
        textures_ =
            gl_textures_made_by(device, [&] { context_ = device.create_context(desc, tools::Format::kRgba16f); });
        return;
    }
    vnr_vk_context_desc vk_desc{.queue_family_index = vulkan->gpu().graphics_queue().family,
                                .pre_transform = static_cast<VkSurfaceTransformFlagBitsKHR>(1U << quarter_turns)};
    vnr_vk_requirements needs{};
    check(vnr_vk_context_requirements(device.handle(), &desc, &vk_desc, &needs));
    const auto lend = [&](VkMemoryRequirements wanted) {
        constexpr VkDeviceSize kAnyAlignment = 1 << 16;  // for images that only a resize brings
        wanted = {wanted.size + kRoomToGrow, std::max(wanted.alignment, kAnyAlignment), wanted.memoryTypeBits};
        return memory_.emplace_back(std::make_unique<HostMemory>(vulkan->gpu(), wanted))->range;
    };
    vk_desc.persistent_memory = lend(needs.persistent_memory);
    vk_desc.scratch_memory = lend(needs.scratch_memory);
    context_ = vulkan->create_context(with_tested_weights(desc), vk_desc);
}

PoisonedContext::~PoisonedContext() = default;

void PoisonedContext::resize(const vnr_context_desc& desc) {
    device_.finish();
    if (memory_.empty()) {
        textures_ = gl_textures_made_by(device_, [&] { context_->resize(desc); });
    } else {
        context_->resize(desc);
    }
}

void PoisonedContext::poison(uint32_t kind) {
    device_.barrier();
    for (const auto& memory : memory_) {
        memory->poison(static_cast<tools::VulkanDevice&>(device_).commands(), word_of(kind));
    }
    for (const GLuint texture : textures_) {
        clear_gl_texture(texture, word_of(kind));
    }
}

}  // namespace vernier::tests
