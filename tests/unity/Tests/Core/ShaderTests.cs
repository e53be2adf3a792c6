using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using Vernier.Core;
using Matrix = System.Numerics.Matrix4x4;
using Object = UnityEngine.Object;

namespace Vernier.Tests.Core;

/// <summary>
/// The package's HLSL against the library's GLSL, texel by texel, with no render pipeline between. Between them the
/// cases run every pass and every keyword.
/// </summary>
static class ShaderTests
{
    const double Tolerance = 0.008; // a few steps of history, whose rounding a flipped picture can tip
    const GraphicsFormat Halves = GraphicsFormat.R16G16B16A16_SFloat;

    static readonly Size Display = new(40, 28);

    [Test("Bilinear", "alpha flipped")]
    [Test("Spatial", "alpha sharpened flipped"), Test("Spatial", "native sharpened tone-mapped")]
    [Test("Spatial", "es3")]
    [Test("Fast", "metered motion reactive alpha sharpened off-screen flipped")]
    [Test("Fast", "native tone-mapped half sharpened flipped"), Test("Fast", "es3 alpha sharpened")]
    [Test("Quality", "flipped"), Test("Quality", "native es3 motion reactive")]
    [Test("Sgsr2", "flipped"), Test("Fsr1", "alpha sharpened flipped"), Test("Fsr1", "tone-mapped")]
    [Test("ReactiveMask", "native")]
    static void DrawTheLibrarysPicture(string name, string words)
    {
        bool Has(string word) => words.Split(' ').Contains(word);
        Platform.Current = Has("es3") ? new() { Api = GraphicsDeviceType.OpenGLES3, ShaderLevel = 35 } : new();
        HashSet<Object> before = [.. Object.Alive];
        Platform.Current.BackBuffer = NewTexture(new(1, 1), Halves);
        Drawing.IsDry = false;
        var frame = new Frame
        {
            Options = new()
            {
                ToneMapped = Has("tone-mapped"),
                MotionImage = Has("motion"),
                ReactiveMask = Has("reactive"),
                UpscaleAlpha = Has("alpha"),
                HalfPrecision = Has("half"),
                OffScreen = Has("off-screen"),
            },
            DisplaySize = Display,
            RenderSize = Has("native") ? Display : new(23, 17),
            Exposure = Has("metered") ? 0 : 0.7f,
            Sharpness = Has("sharpened") ? 0.6f : 0,
            ReversedDepth = !Has("es3"),
            FlipOutput = Has("flipped"),
            Projection = Matrix.CreatePerspectiveFieldOfView(1, 1.4f, 0.3f, 50) * Matrix.CreateScale(1, 1, 2) *
                Matrix.CreateTranslation(0, 0, -1),
        };
        Compare(RandomFrames.Named(name), frame);
        Object.Alive.Except(before).Where(each => each is not Shader).ToList().ForEach(Object.Destroy);
    }

    // The camera slides, and then stands still for a frame.
    static void Compare(Technique technique, Frame frame)
    {
        var context = new Context(technique);
        var material = new Material(Resources.Load<Shader>(technique.ShaderResource));
        var images = new RenderTexture[context.ImageCount];
        GraphicsFormat format = technique == Technique.ReactiveMask ? GraphicsFormat.R16_SFloat : Halves;
        RenderTexture expected = NewTexture(Display, format);
        images[ImageId.Output] = NewTexture(Display, format);
        using var library = new LibraryUpscaler(technique == Technique.ReactiveMask ? null : technique.Id, Display,
            format, frame.Options, frame.Sharpness > 0);
        for (int index = 0; index < 5; index++)
        {
            frame.Jitter = technique.Jitter(index, 1.7f);
            frame.View = Matrix.CreateTranslation(0.013f * Math.Min(index, 3), 0.007f * Math.Min(index, 3), 0);
            library.Run(MakeInputs(frame, index, images) with { Output = expected.Image });
            Check.Equal(context.Plan(frame), null);
            Draw(context, material, images);

            Picture picture = images[ImageId.Output].Read();
            double error = WorstError(frame.FlipOutput ? picture.UpsideDown() : picture, expected.Read());
            Check.That(error < Tolerance, $"frame {index} is out by {error}");
        }
    }

    // As a share of the light, or of white below it. NaN if a texel is.
    static double WorstError(Picture picture, Picture expected) => picture.Texels.Zip(expected.Texels)
        .SelectMany(each => new[]
        {
            (each.First.r, each.Second.r), (each.First.g, each.Second.g), (each.First.b, each.Second.b),
            (each.First.a, each.Second.a),
        })
        .Aggregate(0.0, (worst, pair) => Math.Max(worst, Math.Abs(pair.Item1 - pair.Item2) / Math.Max(pair.Item2, 1)));

    // Fills the package's inputs, and returns the library's.
    static LibraryUpscaler.Inputs MakeInputs(Frame frame, int index, RenderTexture[] images)
    {
        Size size = frame.RenderSize;
        RenderTexture Paint(GraphicsFormat format, Func<float, float, Color> texel)
        {
            RenderTexture texture = NewTexture(size, format);
            texture.Write(Picture.Of(size.Width, size.Height, (x, y) =>
                texel(x - frame.Jitter.X - 0.2f * index, y - frame.Jitter.Y)));
            return texture;
        }
        static float Wave(float phase) => 0.5f + 0.45f * MathF.Sin(phase);
        static float Nearness(float x, float y) => x + y * 0.7f > 15 ? 0.2f : 0.05f + 0.001f * y;
        float white = frame.Options.ToneMapped ? 1 : 3;

        images[ImageId.Color] = Paint(Halves, (x, y) =>
            new(white * Wave(x + y * 0.4f), white * Wave(x * y * 0.07f) * Nearness(x, y) * 5, Wave(y * 1.3f),
                Wave(x * 0.5f - y)));
        images[ImageId.OpaqueColor] = Paint(Halves, (x, y) => new(Wave(x), Wave(y), 0.5f));
        images[ImageId.Reactive] = Paint(GraphicsFormat.R8_UNorm, (x, y) => new(y > 12 ? Wave(x) : 0, 0, 0));
        RenderTexture depth = Paint(GraphicsFormat.R32_SFloat, (x, y) => new(Nearness(x, y), 0, 0));
        images[ImageId.Depth] =
            frame.ReversedDepth ? depth : Paint(GraphicsFormat.R32_SFloat, (x, y) => new(1 - Nearness(x, y), 0, 0));
        RenderTexture Motion(float scaleX, float scaleY) =>
            Paint(GraphicsFormat.R32G32B32A32_SFloat, (x, y) =>
                new(scaleX * -3 * Nearness(x, y), scaleY * Nearness(x, y), 0));
        images[ImageId.Motion] = Motion(-1f / size.Width, -1f / size.Height);

        Matrix reversed = frame.Projection * Matrix.CreateScale(1, 1, -0.5f) * Matrix.CreateTranslation(0, 0, 0.5f);
        return new(images[ImageId.Color].Image, depth.Image, frame.Options.MotionImage ? Motion(1, 1).Image : 0,
            frame.Options.ReactiveMask ? images[ImageId.Reactive].Image : 0, images[ImageId.OpaqueColor].Image, 0,
            frame.Jitter, frame.Exposure, frame.Sharpness, frame.View, reversed, false);
    }

    static void Draw(Context context, Material material, RenderTexture[] images)
    {
        material.Keywords.Clear();
        material.Keywords.UnionWith(PackageShader.Enabled(context.Keywords));
        for (int number = ImageId.Own; number < images.Length; number++)
        {
            Image image = context.ImageAt(number);
            if (!image.Size.IsEmpty)
            {
                images[number] ??= NewTexture(image.Size, Textures.FormatOf(image.Format));
                images[number].filterMode = image.Filtered ? FilterMode.Bilinear : FilterMode.Point;
            }
        }
        foreach (Pass pass in Enumerable.Range(0, context.PassCount).Select(context.PassAt))
        {
            Dictionary<int, object> values = Enumerable.Range(0, pass.InputCount).Select(pass.InputAt)
                .ToDictionary(input => Shader.PropertyToID(Shaders.TextureNames[input.Property]), input =>
                    (object)images[input.Image]);
            values[Shader.PropertyToID(Shaders.ConstantsName)] = context.Constants.ToArray();
            RenderTexture[] targets =
                [.. Enumerable.Range(0, pass.TargetCount).Select(index => images[pass.TargetAt(index)])];
            Drawing.Draw(material, pass.ShaderPass, values.GetValueOrDefault, targets,
                new(0, 0, pass.Size.Width, pass.Size.Height));
        }
    }

    static RenderTexture NewTexture(Size size, GraphicsFormat format) => new(new(size.Width, size.Height, format, 0));
}
