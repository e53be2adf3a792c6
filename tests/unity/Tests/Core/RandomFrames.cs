using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Vernier.Core;

namespace Vernier.Tests.Core;

/// <summary>Seeded runs of frames in which anything may change, as it does in a game.</summary>
static class RandomFrames
{
    public static Technique Named(string name) =>
        name == nameof(Technique.ReactiveMask) ? Technique.ReactiveMask : Technique.Of(Enum.Parse<Upscaler>(name));

    public static bool Chance(this Random random, double share) => random.NextDouble() < share;

    public static float Between(this Random random, float least, float most) =>
        least + (most - least) * random.NextSingle();

    public static T OneOf<T>(this Random random, params T[] values) => values[random.Next(values.Length)];

    public static Size RenderSizeFor(this Random random, Size display)
    {
        float scale = random.OneOf(1, random.Between(0.85f, 1), random.Between(0.34f, 1), random.Between(0.34f, 1));
        return new((int)Math.Ceiling(display.Width * scale), (int)Math.Ceiling(display.Height * scale));
    }

    /// <summary>The first frame has the largest display, and all have one of two sets of options.</summary>
    public static List<Frame> Run(int seed, int length)
    {
        var random = new Random(seed);
        bool toneMapped = random.Chance(0.4);
        Options[] options = [.. Enumerable.Range(0, 2).Select(_ => new Options
        {
            ToneMapped = toneMapped,
            MotionImage = random.Chance(0.35),
            ReactiveMask = random.Chance(0.5),
            UpscaleAlpha = random.Chance(0.25),
            HalfPrecision = random.Chance(0.5),
            NeverStill = random.Chance(0.2),
            OffScreen = random.Chance(0.4),
            Passes = random.OneOf(PassChoice.Auto, PassChoice.Auto, PassChoice.One, PassChoice.Two),
        })];
        Size largest = random.Chance(0.1) ? new(random.Next(1, 4), random.Next(1, 4))
            : new(random.Next(16, 4000), random.Next(16, 2200));
        var frame = new Frame
        {
            Options = options[0],
            DisplaySize = largest,
            RenderSize = random.RenderSizeFor(largest),
            Exposure = 1,
            ReversedDepth = random.Chance(0.5),
            Projection = Projection(random),
        };
        var camera = (Place: new Vector3(random.OneOf(0f, 30f, 5000f)), Yaw: 0.3f);
        List<Frame> frames = [];
        while (frames.Count < length)
        {
            frame.View = Matrix4x4.CreateTranslation(-camera.Place) * Matrix4x4.CreateRotationY(camera.Yaw);
            frame.Jitter =
                random.Chance(0.2) ? Vector2.Zero : new(random.Between(-0.5f, 0.5f), random.Between(-0.5f, 0.5f));
            frames.Add(frame);

            // The least turn is too small to count, until several have added up.
            camera.Yaw += random.OneOf(0, 0, 1e-7f, 1e-7f, 0.01f);
            camera.Place += new Vector3(random.Chance(0.2) ? random.Between(-1, 1) : 0);
            Vary(ref frame, random, options, largest);
        }
        return frames;
    }

    static void Vary(ref Frame frame, Random random, Options[] options, Size largest)
    {
        frame.Reset = random.Chance(0.04);
        frame.Options = random.Chance(0.15) ? random.OneOf(options) : frame.Options;
        frame.Projection = random.Chance(0.05) ? Projection(random) : frame.Projection;
        frame.Exposure = random.Chance(0.15) ? random.OneOf(0, 1, 1e-6f, random.Between(0.1f, 400)) : frame.Exposure;
        frame.PreExposure = random.Chance(0.15) ? random.OneOf(0, random.Between(0.1f, 8)) : frame.PreExposure;
        frame.Sharpness = random.Chance(0.15) ? random.OneOf(0, random.NextSingle()) : frame.Sharpness;
        bool resizes = random.Chance(0.04);
        if (resizes)
        {
            frame.DisplaySize = random.RenderSizeFor(largest);
        }
        frame.RenderSize = resizes || random.Chance(0.25) ? random.RenderSizeFor(frame.DisplaySize) : frame.RenderSize;
    }

    // With OpenGL's depth, from -1 to 1.
    static Matrix4x4 Projection(Random random) =>
        (random.Chance(0.2)
            ? Matrix4x4.CreateOrthographic(16, 9, 0.3f, 100)
            : Matrix4x4.CreatePerspectiveFieldOfView(random.Between(0.5f, 1.5f), 16f / 9, 0.3f, 1000))
        * Matrix4x4.CreateScale(1, 1, 2) * Matrix4x4.CreateTranslation(0, 0, -1);
}
