// The GL functions that the backend calls. Desktop GL has the same numbers and signatures as OpenGL ES.
#pragma once

#define GL_GLES_PROTOTYPES 0
#include <GLES3/gl32.h>
// Only after the core header.
#include <GLES2/gl2ext.h>

// clang-format off
// In OpenGL ES 3.0 and in OpenGL 3.3 with ARB_texture_storage.
#define VNR_GL_CORE_FUNCTIONS(X) \
    X(GETERROR, GetError) X(GETSTRING, GetString) X(GETSTRINGI, GetStringi) X(GETINTEGERV, GetIntegerv) \
    X(GETINTEGERI_V, GetIntegeri_v) X(GETINTEGER64I_V, GetInteger64i_v) X(GETFLOATV, GetFloatv) \
    X(ENABLE, Enable) X(DISABLE, Disable) X(ISENABLED, IsEnabled) \
    X(VIEWPORT, Viewport) X(SCISSOR, Scissor) X(COLORMASK, ColorMask) X(DRAWARRAYS, DrawArrays) \
    X(GENTEXTURES, GenTextures) X(DELETETEXTURES, DeleteTextures) X(ISTEXTURE, IsTexture) \
    X(ACTIVETEXTURE, ActiveTexture) X(BINDTEXTURE, BindTexture) X(TEXSTORAGE2D, TexStorage2D) \
    X(TEXPARAMETERI, TexParameteri) X(GETTEXPARAMETERIV, GetTexParameteriv) X(GENSAMPLERS, GenSamplers) \
    X(DELETESAMPLERS, DeleteSamplers) X(BINDSAMPLER, BindSampler) X(SAMPLERPARAMETERI, SamplerParameteri) \
    X(GENBUFFERS, GenBuffers) X(DELETEBUFFERS, DeleteBuffers) X(BINDBUFFER, BindBuffer) \
    X(BINDBUFFERBASE, BindBufferBase) X(BINDBUFFERRANGE, BindBufferRange) X(BUFFERDATA, BufferData) \
    X(BUFFERSUBDATA, BufferSubData) X(GENVERTEXARRAYS, GenVertexArrays) X(DELETEVERTEXARRAYS, DeleteVertexArrays) \
    X(BINDVERTEXARRAY, BindVertexArray) X(GENFRAMEBUFFERS, GenFramebuffers) \
    X(DELETEFRAMEBUFFERS, DeleteFramebuffers) X(ISFRAMEBUFFER, IsFramebuffer) X(BINDFRAMEBUFFER, BindFramebuffer) \
    X(FRAMEBUFFERTEXTURE2D, FramebufferTexture2D) X(DRAWBUFFERS, DrawBuffers) \
    X(CHECKFRAMEBUFFERSTATUS, CheckFramebufferStatus) X(CREATESHADER, CreateShader) X(DELETESHADER, DeleteShader) \
    X(SHADERSOURCE, ShaderSource) X(COMPILESHADER, CompileShader) X(GETSHADERIV, GetShaderiv) \
    X(GETSHADERINFOLOG, GetShaderInfoLog) X(CREATEPROGRAM, CreateProgram) X(DELETEPROGRAM, DeleteProgram) \
    X(ISPROGRAM, IsProgram) X(ATTACHSHADER, AttachShader) X(LINKPROGRAM, LinkProgram) X(USEPROGRAM, UseProgram) \
    X(GETPROGRAMIV, GetProgramiv) X(GETPROGRAMINFOLOG, GetProgramInfoLog) X(GETUNIFORMLOCATION, GetUniformLocation) \
    X(UNIFORM1I, Uniform1i) X(GETACTIVEUNIFORM, GetActiveUniform) X(GETUNIFORMBLOCKINDEX, GetUniformBlockIndex) \
    X(GETACTIVEUNIFORMBLOCKIV, GetActiveUniformBlockiv) X(UNIFORMBLOCKBINDING, UniformBlockBinding)

// Each group is loaded whole, or stays null.
#define VNR_GL_INVALIDATE_FUNCTIONS(X) \
    X(INVALIDATEFRAMEBUFFER, InvalidateFramebuffer) X(INVALIDATESUBFRAMEBUFFER, InvalidateSubFramebuffer)
#define VNR_GL_BINARY_FUNCTIONS(X) \
    X(PROGRAMPARAMETERI, ProgramParameteri) X(GETPROGRAMBINARY, GetProgramBinary) X(PROGRAMBINARY, ProgramBinary)
#define VNR_GL_LEVEL_FUNCTIONS(X) X(GETTEXLEVELPARAMETERIV, GetTexLevelParameteriv)
#define VNR_GL_COMPUTE_FUNCTIONS(X) \
    X(DISPATCHCOMPUTE, DispatchCompute) X(BINDIMAGETEXTURE, BindImageTexture) X(MEMORYBARRIER, MemoryBarrier)
#define VNR_GL_PER_TARGET_FUNCTIONS(X) \
    X(ENABLEI, Enablei) X(DISABLEI, Disablei) X(ISENABLEDI, IsEnabledi) X(COLORMASKI, ColorMaski)
#define VNR_GL_PER_VIEWPORT_FUNCTIONS(X) X(VIEWPORTINDEXEDFOES, ViewportIndexedf) X(SCISSORINDEXEDOES, ScissorIndexed)
#define VNR_GL_CLIP_FUNCTIONS(X) X(CLIPCONTROLEXT, ClipControl)
#define VNR_GL_POLYGON_FUNCTIONS(X) X(POLYGONMODENV, PolygonMode)
#define VNR_GL_TIMER_FUNCTIONS(X) \
    X(GENQUERIES, GenQueries) X(DELETEQUERIES, DeleteQueries) X(BEGINQUERY, BeginQuery) X(ENDQUERY, EndQuery) \
    X(QUERYCOUNTEREXT, QueryCounter) X(GETQUERYIV, GetQueryiv) X(GETQUERYOBJECTUIV, GetQueryObjectuiv) \
    X(GETQUERYOBJECTUI64VEXT, GetQueryObjectui64v)
#define VNR_GL_DEBUG_FUNCTIONS(X) \
    X(PUSHDEBUGGROUP, PushDebugGroup) X(POPDEBUGGROUP, PopDebugGroup) X(OBJECTLABEL, ObjectLabel)
// clang-format on

namespace vernier::gles {

struct Functions {
#define VNR_DECLARE(type, name) PFNGL##type##PROC gl##name = nullptr;
    VNR_GL_CORE_FUNCTIONS(VNR_DECLARE)
    VNR_GL_INVALIDATE_FUNCTIONS(VNR_DECLARE)
    VNR_GL_BINARY_FUNCTIONS(VNR_DECLARE)
    VNR_GL_LEVEL_FUNCTIONS(VNR_DECLARE)
    VNR_GL_COMPUTE_FUNCTIONS(VNR_DECLARE)
    VNR_GL_PER_TARGET_FUNCTIONS(VNR_DECLARE)
    VNR_GL_PER_VIEWPORT_FUNCTIONS(VNR_DECLARE)
    VNR_GL_CLIP_FUNCTIONS(VNR_DECLARE)
    VNR_GL_POLYGON_FUNCTIONS(VNR_DECLARE)
    VNR_GL_TIMER_FUNCTIONS(VNR_DECLARE)
    VNR_GL_DEBUG_FUNCTIONS(VNR_DECLARE)
#undef VNR_DECLARE

    [[nodiscard]] GLint integer(GLenum name) const {
        GLint value = 0;
        glGetIntegerv(name, &value);
        return value;
    }

    [[nodiscard]] GLint integer(GLenum name, GLuint index) const {
        GLint value = 0;
        glGetIntegeri_v(name, index, &value);
        return value;
    }
};

}  // namespace vernier::gles
