#include "backends/gles/formats.hpp"

#include "core/image_checks.hpp"

namespace vernier::gles {
namespace {

constexpr uint32_t kAlways = 0;
constexpr uint32_t kHalfTargets = VNR_GL_FLOAT16_TARGETS;
constexpr uint32_t kFloatTargets = VNR_GL_FLOAT32_TARGETS;
constexpr uint32_t kCompute = VNR_GL_COMPUTE;
constexpr uint32_t kMoreImages = VNR_GL_COMPUTE | VNR_GL_IMAGE_FORMATS;
constexpr uint32_t kHoldsAllButDepth = kHoldsPicture | kHoldsMotion | kHoldsScalar;

#define VNR_FORMAT(name) GL_##name, "GL_" #name
#define VNR_FORMAT_OF(name, vendor) GL_##name##_##vendor, "GL_" #name
constexpr FormatInfo kFormats[] = {
    {VNR_FORMAT(RGBA16F), kHoldsAllButDepth, 8, kAlways, kHalfTargets, kCompute, "rgba16f"},
    {VNR_FORMAT(RGBA32F), kHoldsAllButDepth, 16, kFloat32Filtering, kFloatTargets, kCompute, "rgba32f"},
    {VNR_FORMAT(RGBA8), kHoldsPicture, 4, kAlways, kAlways, kCompute, "rgba8"},
    {VNR_FORMAT_OF(RGBA16, EXT), kHoldsPicture, 8, kNorm16Formats, kNorm16Formats, kNorm16Formats | kMoreImages,
     "rgba16"},
    {VNR_FORMAT(RGB10_A2), kHoldsPicture, 4, kAlways, kAlways, kMoreImages, "rgb10_a2"},
    {VNR_FORMAT(R11F_G11F_B10F), kHoldsPicture, 4, kAlways, kFloatTargets, kMoreImages, "r11f_g11f_b10f"},
    {VNR_FORMAT(SRGB8_ALPHA8), kHoldsPicture, 4, kAlways, kAlways},
    {VNR_FORMAT(RGB8), kHoldsPicture, 3, kAlways, kAlways},
    {VNR_FORMAT(RGB565), kHoldsPicture, 2, kAlways, kAlways},
    {VNR_FORMAT(SRGB8), kHoldsPicture, 3, kAlways},
    {VNR_FORMAT(RGB9_E5), kHoldsPicture, 4, kAlways},
    {VNR_FORMAT(RGB16F), kHoldsAllButDepth, 6, kAlways},
    {VNR_FORMAT(RG16F), kHoldsMotion | kHoldsScalar, 4, kAlways, kHalfTargets, kMoreImages, "rg16f"},
    {VNR_FORMAT(RG32F), kHoldsMotion | kHoldsScalar, 8, kFloat32Filtering},
    {VNR_FORMAT_OF(RG16_SNORM, EXT), kHoldsMotion, 4, kNorm16Formats},
    {VNR_FORMAT_OF(RGBA16_SNORM, EXT), kHoldsMotion, 8, kNorm16Formats},
    {VNR_FORMAT(R8), kHoldsMask, 1, kAlways, kAlways, kMoreImages, "r8"},
    {VNR_FORMAT(RG8), kHoldsMask, 2, kAlways, kAlways, kMoreImages, "rg8"},
    {VNR_FORMAT_OF(R16, EXT), kHoldsMask | kHoldsDepth, 2, kNorm16Formats},
    {VNR_FORMAT(R16F), kHoldsScalar, 2, kAlways, kHalfTargets, kMoreImages, "r16f"},
    {VNR_FORMAT(R32F), kHoldsScalar | kHoldsDepth, 4, kFloat32Filtering, kFloatTargets, kCompute, "r32f"},
    {VNR_FORMAT(DEPTH_COMPONENT16), kHoldsDepth, 2},
    {VNR_FORMAT(DEPTH_COMPONENT24), kHoldsDepth, 4},
    {VNR_FORMAT_OF(DEPTH_COMPONENT32, OES), kHoldsDepth, 4},
    {VNR_FORMAT(DEPTH_COMPONENT32F), kHoldsDepth, 4},
    {VNR_FORMAT(DEPTH24_STENCIL8), kHoldsDepth, 4},
    {VNR_FORMAT(DEPTH32F_STENCIL8), kHoldsDepth, 8},
    // For packed images, which shaders filter by themselves.
    {VNR_FORMAT(R16UI), 0, 2, kAlways, kAlways},
    {VNR_FORMAT(R32UI), 0, 4, kAlways, kAlways},
    {VNR_FORMAT(RG32UI), 0, 8, kAlways, kAlways},
    {VNR_FORMAT(RGBA32UI), 0, 16, kAlways, kAlways},
};
#undef VNR_FORMAT
#undef VNR_FORMAT_OF

}  // namespace

const FormatInfo* find_format(GLenum format) {
    for (const FormatInfo& info : kFormats) {
        if (info.format == format) {
            return &info;
        }
    }
    return nullptr;
}

OwnFormats own_formats(Format format) {
    constexpr OwnFormats kByFormat[] = {{GL_NONE},
                                        {GL_R8, GL_RGBA8},
                                        {GL_RG8, GL_RGBA8},
                                        {GL_RGBA8, GL_RGBA8},
                                        {GL_RGB10_A2, GL_RGBA16F},
                                        {GL_R16F, GL_RGBA16F, GL_R16UI},
                                        {GL_RG16F, GL_RGBA16F, GL_R32UI},
                                        {GL_RGBA16F, GL_RGBA16F, GL_RG32UI},
                                        {GL_R32F, GL_R32F, GL_R32UI},
                                        {GL_RGBA32F, GL_RGBA32F, GL_RGBA32UI}};
    static_assert(std::size(kByFormat) == static_cast<size_t>(Format::rgba32f) + 1);
    return kByFormat[static_cast<size_t>(format)];
}

}  // namespace vernier::gles
