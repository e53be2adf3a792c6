using System.Numerics;

namespace Vernier.Core
{
    /// <summary>How many passes <c>fast</c> and <c>quality</c> take.</summary>
    public enum PassChoice
    {
        /// <summary>One near the display size, otherwise two.</summary>
        Auto,
        /// <summary>One, unless alpha is upscaled or the exposure is metered.</summary>
        One,
        Two,
    }

    /// <summary>The choices that select shaders. A technique ignores those that it has no use for.</summary>
    public struct Options
    {
        /// <summary>Colour runs from 0 to 1. Otherwise it is linear HDR.</summary>
        public bool ToneMapped { get; set; }
        /// <summary>Motion comes from URP's motion vectors. Otherwise it is the camera's, from depth.</summary>
        public bool MotionImage { get; set; }
        public bool ReactiveMask { get; set; }
        /// <summary>Otherwise the output's alpha is 1. It runs at full precision.</summary>
        public bool UpscaleAlpha { get; set; }
        public bool HalfPrecision { get; set; }
        /// <summary>Do without the cheaper form for a camera that has not moved.</summary>
        public bool NeverStill { get; set; }
        /// <summary>The output cannot share a pass with a texture, so it gets a pass of its own.</summary>
        public bool OffScreen { get; set; }
        public PassChoice Passes { get; set; }
    }

    /// <summary>
    /// One frame, in Unity's conventions. Anything may differ from the last. Every input has the render size, and its
    /// first row is the picture's bottom.
    /// </summary>
    public struct Frame
    {
        public Options Options;
        public Size RenderSize;
        /// <summary>From one to three times the render size. A change drops the history.</summary>
        public Size DisplaySize;
        /// <summary>Render pixels, -0.5 to 0.5: the projection moved clip space by 2 * jitter / render size.</summary>
        public Vector2 Jitter;
        /// <summary>Scene light times this is about 1 at display white. 0 means that the picture is metered.</summary>
        public float Exposure;
        /// <summary>What the scene's light has already been multiplied by. 0 means 1.</summary>
        public float PreExposure;
        /// <summary>0 to 1.</summary>
        public float Sharpness;
        /// <summary><c>Camera.worldToCameraMatrix</c>, transposed: M11 to M14 are Unity's first column.</summary>
        public Matrix4x4 View;
        /// <summary><c>Camera.projectionMatrix</c> without jitter, transposed. Its depth runs from -1 to 1.</summary>
        public Matrix4x4 Projection;
        /// <summary><c>SystemInfo.usesReversedZBuffer</c>.</summary>
        public bool ReversedDepth;
        /// <summary>A camera cut: earlier frames say nothing about this one.</summary>
        public bool Reset;
        /// <summary>The output's first row is the picture's top. A change drops the history.</summary>
        public bool FlipOutput;
    }

    /// <summary>What a context chose for a frame.</summary>
    public readonly struct Form
    {
        private readonly Flags flags;

        internal Form(Flags flags, bool reset)
        {
            this.flags = flags;
            Reset = reset;
        }

        public bool StillCamera => flags.Has(Flags.StillCamera);
        public bool SinglePass => flags.Has(Flags.SinglePass);
        public bool OffScreen => flags.Has(Flags.OffScreen);
        public bool Sharpened => flags.Has(Flags.Sharpen);
        public bool MeteredExposure => flags.Has(Flags.MeteredExposure);
        public bool HalfPrecision => flags.Has(Flags.HalfPrecision);
        /// <summary>The frame reads no history.</summary>
        public bool Reset { get; }
    }
}
