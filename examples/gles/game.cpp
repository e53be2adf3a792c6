#include "game.hpp"

#include <array>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <stdexcept>

namespace gles_example {
namespace {

constexpr GLsizei kBoxCount = 10;
constexpr GLsizei kStripVertices = 14;

constexpr const char* kVertexShader = R"(#version 300 es
uniform mat4 view_projection;
out vec3 world;

// The corners of a cube, in the order of one triangle strip. Bits 0 to 2 are x, y and z.
const int kStrip[14] = int[](6, 7, 4, 5, 1, 7, 3, 6, 2, 4, 0, 1, 2, 3);

void main() {
    int corner = kStrip[gl_VertexID];
    vec3 cube = vec3(corner & 1, corner >> 1 & 1, corner >> 2) - vec3(0.5, 0.0, 0.5);
    int pillar = gl_InstanceID - 1;  // the floor comes first
    vec3 foot = 2.0 * vec3(pillar % 3 - 1, 0.0, pillar / 3 - 1);
    vec3 size = vec3(0.6, 1.0 + float(pillar % 4) / 3.0, 0.6);
    world = pillar < 0 ? (cube - vec3(0.0, 1.0, 0.0)) * 14.0 : foot + cube * size;
    gl_Position = view_projection * vec4(world, 1.0);
})";

constexpr const char* kFragmentShader = R"(#version 300 es
precision highp float;
in vec3 world;
out vec4 color;

const vec3 kToSun = vec3(0.5, 0.8, 0.33);

void main() {
    vec3 normal = normalize(cross(dFdx(world), dFdy(world)));
    bool is_floor = world.y < 0.001;
    float tile = mod(floor(2.0 * world.x) + floor(2.0 * world.z), 2.0);
    float band = step(0.8, fract(6.0 * world.y + 0.4));
    vec3 paint = is_floor ? mix(vec3(0.25, 0.3, 0.35), vec3(0.8), tile) : mix(vec3(0.9, 0.45, 0.2), vec3(0.2), band);
    color = vec4(paint * (0.7 + 0.3 * dot(normal, kToSun)), 1.0);
})";

void attach_shader(GLuint program, GLenum stage, const char* source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint attach_texture(GLenum attachment, GLenum format, GLsizei width, GLsizei height) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    return texture;
}

}  // namespace

Game::Game(GLsizei render_width, GLsizei render_height)
    : width_(render_width), height_(render_height), program_(glCreateProgram()) {
    glGenFramebuffers(1, &framebuffer_);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    color = attach_texture(GL_COLOR_ATTACHMENT0, kColorFormat, width_, height_);
    depth = attach_texture(GL_DEPTH_ATTACHMENT, kDepthFormat, width_, height_);

    attach_shader(program_, GL_VERTEX_SHADER, kVertexShader);
    attach_shader(program_, GL_FRAGMENT_SHADER, kFragmentShader);
    glLinkProgram(program_);
    GLint linked = GL_FALSE;
    glGetProgramiv(program_, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        throw std::runtime_error("The game's shaders do not link.");
    }
    glEnable(GL_DEPTH_TEST);  // once: Vernier puts back what it changes
}

glm::mat4 Game::view(uint32_t frame_index) {
    const float angle = 0.4F + 0.004F * static_cast<float>(frame_index);
    return glm::lookAt(glm::vec3(6 * std::sin(angle), 2.5F, 6 * std::cos(angle)), glm::vec3(0, 0.7F, 0),
                       glm::vec3(0, 1, 0));
}

glm::mat4 Game::projection() const {
    return glm::perspective(glm::radians(50.0F), static_cast<float>(width_) / static_cast<float>(height_), 0.5F, 50.0F);
}

void Game::draw_scene(const glm::mat4& view_projection) const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glViewport(0, 0, width_, height_);
    glClearColor(0.5F, 0.7F, 0.9F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUseProgram(program_);
    glUniformMatrix4fv(glGetUniformLocation(program_, "view_projection"), 1, GL_FALSE, glm::value_ptr(view_projection));
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, kStripVertices, kBoxCount);
}

// A health bar, at the bottom left.
void Game::draw_ui() {
    glEnable(GL_SCISSOR_TEST);
    glScissor(12, 12, 120, 10);
    glClearColor(0, 1, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

}  // namespace gles_example
