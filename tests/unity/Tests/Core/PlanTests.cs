using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using Vernier.Core;

namespace Vernier.Tests.Core;

/// <summary>The package's plans against the library's pass lists.</summary>
static class PlanTests
{
    // Only compute shaders, pre-rotation or a motion image with gaps read these, so the package leaves them zero.
    static readonly string[] Unread =
    [
        "constants.grid.rectangle", "constants.grid.texel", "constants.pixel_to_position", "constants.tile_size",
        "constants.mapping.encoded_size", "geometry.motion_sentinel", "geometry.after_single_pass", "span_to_guide",
    ];

    // These give uv in an image that the library makes as large as any frame's, and the package just large enough.
    static readonly Dictionary<string, string> ImageOfTransform = new()
    {
        ["geometry.place_to_history"] = "history_image",
        ["geometry.place_to_state"] = "state_image",
        ["geometry.sample_to_guide"] = "guide_image",
    };

    // The bits of vnr_switch.
    static readonly (int Bit, string Keyword)[] Switches =
    [
        (0, "VERNIER_TONE_MAPPED"), (4, "VERNIER_REACTIVE_MASK"), (6, "VERNIER_UPSCALE_ALPHA"),
        (8, "VERNIER_STILL_CAMERA"), (10, "VERNIER_OFF_SCREEN"), (12, "VERNIER_METERED_EXPOSURE"),
    ];

    record Listed(bool IsTarget, string Name, int Number, string Image, ImageFormat Format, Size Size);

    record ListedPass(string Name, Size Size, List<Listed> Images);

    [Test("Bilinear", 8), Test("Spatial", 20), Test("Fast", 30), Test("Quality", 12), Test("Sgsr2", 12)]
    [Test("Fsr1", 8), Test("ReactiveMask", 4)]
    static void EqualTheLibrarys(string name, int runs)
    {
        Technique technique = RandomFrames.Named(name);
        var shader = new PackageShader(technique);
        string id = technique == Technique.ReactiveMask ? null : technique.Id;
        for (int seed = 0; seed < runs; seed++)
        {
            List<Frame> frames = RandomFrames.Run(seed, 50);
            Library.PlanOptions[] options =
                [.. frames.Select(frame => Library.Translate(technique, frame).Options).Distinct()];
            nint library = Library.Create(id, frames[0].DisplaySize, options, options.Length);
            var context = new Context(technique);
            Dictionary<int, int> numbers = [];
            foreach ((int index, Frame frame) in frames.Index())
            {
                string where = $"seed {seed}, frame {index}";
                float[] constants = new float[1024];
                string text = Marshal.PtrToStringUTF8(
                    Library.Record(library, id, Library.Translate(technique, frame), constants, out uint switches));
                Check.That(text.StartsWith("pass|"), $"{where}: {text}");
                Check.Equal(context.Plan(frame), null);

                List<ListedPass> listed = Parse(text);
                CompareSwitches(context, frame, switches, where);
                Check.Equal(context.PassCount, listed.Count, where);
                foreach ((int at, ListedPass expected) in listed.Index())
                {
                    Pass pass = context.PassAt(at);
                    Check.Equal((pass.Name, pass.Size), (expected.Name, expected.Size), where);
                    Check.Equal(shader.SubShaders[0][pass.ShaderPass].Name, pass.Name);
                    CompareImages(context, pass, expected, numbers, where);
                    CompareConstants(context, pass, expected, shader.Constants[pass.ShaderPass], constants,
                        frame.DisplaySize, where);
                }
            }
            Library.Destroy(library);
        }
    }

    static List<ListedPass> Parse(string text)
    {
        List<ListedPass> passes = [];
        foreach (string[] words in text.TrimEnd().Split('\n').Select(line => line.Split('|')))
        {
            var size = new Size(int.Parse(words[^2]), int.Parse(words[^1]));
            if (words[0] == "pass")
            {
                passes.Add(new(words[1], size, []));
                continue;
            }
            passes[^1].Images.Add(new(words[0] == "out", words[1], int.Parse(words[2]), words[3],
                (ImageFormat)int.Parse(words[4]), size));
        }
        return passes;
    }

    static void CompareSwitches(Context context, Frame frame, uint switches, string where)
    {
        HashSet<string> enabled = PackageShader.Enabled(context.Keywords);
        bool Has(int bit) => (switches >> bit & 1) != 0;
        foreach ((int bit, string keyword) in Switches)
        {
            Check.Equal(enabled.Contains(keyword), Has(bit), $"{where}: {keyword}");
        }
        Check.Equal(enabled.Contains("VERNIER_MOTION_IMAGE"), Has(3) && context.Technique.Temporal, where);
        Check.Equal(enabled.Contains(context.Form.OffScreen ? "VERNIER_SHARPEN_OUTPUT" : "VERNIER_SHARPEN"), Has(11),
            where);
        Check.Equal(enabled.Contains("VERNIER_HALF_PRECISION"),
            frame.Options.HalfPrecision && context.Technique.HasHalfPrecision && !Has(6), where);
    }

    // `numbers` pairs the library's images with the package's for a whole run, so their copies must swap in step.
    static void CompareImages(Context context, Pass pass, ListedPass listed, Dictionary<int, int> numbers, string where)
    {
        void Compare(int number, Listed expected)
        {
            numbers.TryAdd(expected.Number, number);
            Check.Equal(number, expected.Number < ImageId.Own ? expected.Number : numbers[expected.Number],
                $"{where}: {expected}");
            if (number >= ImageId.Own)
            {
                Image image = context.ImageAt(number);
                Check.Equal((image.Name, image.Format), (expected.Image, expected.Format), where);
                Check.That(expected.IsTarget ? image.Size == pass.Size : !image.Size.IsEmpty,
                    $"{where}: {expected} is {image.Size}");
            }
        }

        Listed[] targets =
            [.. listed.Images.Where(each => each.IsTarget).OrderBy(each => each.Number != ImageId.Output)];
        Check.Equal(pass.TargetCount, targets.Length, where);
        for (int index = 0; index < targets.Length; index++)
        {
            Compare(pass.TargetAt(index), targets[index]);
        }

        // Where the package has no input, the library binds the first one that there is.
        Dictionary<string, int> inputs = InputsOf(pass);
        Listed standIn = listed.Images.First(each => inputs.ContainsKey(each.Name));
        foreach (Listed expected in listed.Images.Where(each => !each.IsTarget))
        {
            if (inputs.TryGetValue(expected.Name, out int number))
            {
                Compare(number, expected);
                continue;
            }
            Check.Equal(expected.Number, standIn.Number, $"{where}: {expected}");
        }
    }

    static Dictionary<string, int> InputsOf(Pass pass) => Enumerable.Range(0, pass.InputCount)
        .Select(pass.InputAt).ToDictionary(input => Shaders.TextureNames[input.Property], input => input.Image);

    // A weight is a sum of larger numbers. The library rounds a projection as it converts its depth, and a display one
    // pixel wide magnifies the reprojection a thousand times.
    static double SlackOf(string constant, Size display) =>
        constant.StartsWith("geometry.row_") ? (Math.Min(display.Width, display.Height) == 1 ? 2e-2 : 2e-5)
        : constant.Contains("weights") ? 2e-5
        : 1e-9;

    static void CompareConstants(
        Context context, Pass pass, ListedPass listed, PackageShader.Constant[] read, float[] library, Size display,
        string where)
    {
        Check.That(read.Length > 0);
        foreach (PackageShader.Constant constant in read.Where(each => !Unread.Contains(each.Name)))
        {
            (double X, double Y) scale = (1, 1);
            if (ImageOfTransform.TryGetValue(constant.Name, out string input))
            {
                // Across a display of one pixel, the library must also keep fetches out of the rest of its image.
                bool isSliver = Math.Min(display.Width, display.Height) == 1;
                if (isSliver || !InputsOf(pass).TryGetValue(input, out int number))
                {
                    continue;
                }
                (Size theirs, Size ours) =
                    (listed.Images.First(each => each.Name == input).Size, context.ImageAt(number).Size);
                scale = ((double)theirs.Width / ours.Width, (double)theirs.Height / ours.Height);
            }
            for (int at = constant.Offset; at < constant.Offset + constant.Length; at++)
            {
                double expected = (constant.IsWhole ? BitConverter.SingleToInt32Bits(library[at]) : library[at]) *
                    (at % 2 == 0 ? scale.X : scale.Y);
                double actual = context.Constants[at];
                if (!(Math.Abs(actual - expected) <= 2e-6 * Math.Abs(expected) + SlackOf(constant.Name, display)))
                {
                    throw new CheckFailure(
                        $"{where}: {constant.Name}[{at - constant.Offset}] is {actual}, not {expected}");
                }
            }
        }
    }
}
