// What the shaders in Generated, which were written as GLSL, expect of their language and their host. Nothing of
// Unity's is included, so that no name of a later version can clash with one of theirs.

// What FXC warns of, though it is meant.
#pragma warning (disable : 3078) // two loops with one name for their counter
#pragma warning (disable : 3205) // a conversion to half
#pragma warning (disable : 3556) // % on whole numbers, all of which fold away
#pragma warning (disable : 4000) // a function that returns early

#if defined(SHADER_API_GLES3) || defined(SHADER_API_GLCORE)
static const bool kOpenGL = true;
#else
static const bool kOpenGL = false;
#endif

// ---- Switches ----

#ifdef VERNIER_TONE_MAPPED
static const bool kToneMapped = true;
#else
static const bool kToneMapped = false;
#endif

#ifdef VERNIER_METERED_EXPOSURE
static const bool kMeteredExposure = true;
#else
static const bool kMeteredExposure = false;
#endif

#ifdef VERNIER_MOTION_IMAGE
static const bool kMotionImage = true;
#else
static const bool kMotionImage = false;
#endif

#ifdef VERNIER_STILL_CAMERA
static const bool kStillCamera = true;
#else
static const bool kStillCamera = false;
#endif

#ifdef VERNIER_REACTIVE_MASK
static const bool kReactiveMask = true;
#else
static const bool kReactiveMask = false;
#endif

#ifdef VERNIER_UPSCALE_ALPHA
static const bool kUpscaleAlpha = true;
#else
static const bool kUpscaleAlpha = false;
#endif

#ifdef VERNIER_OFF_SCREEN
static const bool kOffScreen = true;
#else
static const bool kOffScreen = false;
#endif

// Off screen, history always carries what the output pass would need to sharpen it.
#if defined(VERNIER_SHARPEN) || defined(VERNIER_SHARPEN_OUTPUT) || defined(VERNIER_OFF_SCREEN)
static const bool kSharpen = true;
#else
static const bool kSharpen = false;
#endif

static const bool kCameraMotion = !kMotionImage;
static const bool kReversedDepth = !kOpenGL;
static const bool kExposureImage = false;

// Only a pre-rotated output needs these.
static const bool kQuarterTurn = false;
static const bool kSinglePass = false;
static const bool kTurnsAndChangesPasses = false;

// ---- Types and functions ----

#ifdef VERNIER_HALF_PRECISION
#define half min16float
#define half2 min16float2
#define half3 min16float3
#define half4 min16float4
#else
#define half float
#define half2 float2
#define half3 float3
#define half4 float4
#endif

// Conversions. With a cast in their place, glslang would keep the precision that the value had.
int2 to_int2(int2 value) { return value; }
float to_float(float value) { return value; }
float2 to_float2(float2 value) { return value; }
float3 to_float3(float3 value) { return value; }
float4 to_float4(float4 value) { return value; }
half to_half(half value) { return value; }
half2 to_half2(half2 value) { return value; }
half3 to_half3(half3 value) { return value; }
half4 to_half4(half4 value) { return value; }

#define fract frac
#define inversesqrt rsqrt
#define roundEven round
#define equal(a, b) ((a) == (b))
#define greaterThan(a, b) ((a) > (b))
#define lessThanEqual(a, b) ((a) <= (b))
// FXC may assume that nothing is infinite, but not what a number's bits are.
#define isinf(value) ((asuint(value) & 0x7fffffff) == 0x7f800000)

float2 pick(float2 first, float2 second, bool2 takes_second) {
    return float2(takes_second.x ? second.x : first.x, takes_second.y ? second.y : first.y);
}

// ---- Textures ----

// Unity makes these from their names. On OpenGL it uses each texture's own filter in their place.
SamplerState sampler_LinearClamp;
SamplerState sampler_PointClamp;

static const bool kLinear = true;
static const bool kNearest = false;

#define textureLod(image, filters, uv, level) \
    ((filters) ? image.SampleLevel(sampler_LinearClamp, uv, level) : image.SampleLevel(sampler_PointClamp, uv, level))
#define texelFetch(image, filters, texel, level) image.Load(int3(texel, level))

#define VNR_GATHER(image, state, uv, channel)        \
    ((channel) == 0   ? image.GatherRed(state, uv)   \
     : (channel) == 1 ? image.GatherGreen(state, uv) \
     : (channel) == 2 ? image.GatherBlue(state, uv)  \
                      : image.GatherAlpha(state, uv))
#define textureGather(image, filters, uv, channel)                   \
    ((filters) ? VNR_GATHER(image, sampler_LinearClamp, uv, channel) \
               : VNR_GATHER(image, sampler_PointClamp, uv, channel))

// ---- Bindings: Entry.hlsl fills and reads the static ones ----

float4 vernier_constants[VNR_CONSTANT_VECTORS];

static int gl_VertexIndex = 0;
static float4 gl_Position = 0;
static float4 gl_FragCoord = 0;

#define VNR_INLINE
#define VNR_CONSTANTS(Type) static Type constants;
#define VNR_BINDINGS_BEGIN(table)
#define VNR_BINDINGS_END

// On phones Unity takes a sampler's precision from the texel's type.
#define highp Texture2D<float4>
#define mediump Texture2D<float4>
#define VNR_MEDIUMP Texture2D<half4>

#define VNR_SAMPLED(slot, precision, name, filters, source, filtering) \
    precision name;                                                    \
    static const bool filters = filtering;
#define VNR_PREVIOUS(slot, precision, name, filters, source, filtering) \
    VNR_SAMPLED(slot, precision, name, filters, source, filtering)

#define VNR_TARGET(slot, precision, name, source, format) static float4 name = 0;
#define VNR_OUTPUT(slot, precision, name) static float4 name = 0;
#define VNR_BLIT_OUTPUT(slot, precision, name) static float4 name = 0;
#define VNR_STORE(target, pixel, value) target = (value)
#define VNR_STORE_OUTPUT(target, pixel, value) target = (value)
