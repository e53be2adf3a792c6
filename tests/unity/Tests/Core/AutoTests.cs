using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text.Json;
using Vernier.Core;

namespace Vernier.Tests.Core;

/// <summary>The package's `auto` against the library's rules.</summary>
static class AutoTests
{
    static readonly string[] RealNames =
    [
        "Adreno (TM) 610", "Adreno (TM) X1-85", "Mali-G52 MC2", "Mali-G72 MP3", "Mali-G710", "Immortalis-G720 MC12",
        "PowerVR Rogue GM9446", "Apple A15 GPU", "Apple M2 Pro", "NVIDIA GeForce RTX 3060",
        "AMD Radeon(TM) RX Vega 8 Graphics",
        "Intel(R) Arc(TM) A770 Graphics", "ANGLE (Qualcomm, Adreno (TM) 740, OpenGL ES 3.2)", "Marx 9", "",
    ];

    [Test]
    static void PicksAsTheLibraryDoes()
    {
        var random = new Random(1);
        HashSet<(Upscaler, PassChoice, bool)> outcomes = [];
        string[] names = [.. RealNames, .. NamesAtTheEdgesOfTheRules()];
        foreach (string gpu in names.SelectMany(name => Enumerable.Repeat(name, 4)))
        {
            var display = new Size(random.Next(300, 3000), random.Next(300, 2000));
            var frame = new Frame
            {
                Options = new() { ToneMapped = random.Chance(0.5) },
                DisplaySize = display,
                RenderSize = random.RenderSizeFor(display),
                Exposure = 1,
                Sharpness = random.OneOf(0, 0.5f),
            };
            (float budget, bool colorOnly) = (random.OneOf(0, 0.5f, 2, 10), random.Chance(0.2));
            Size least = random.Chance(0.3) ? Resolution.Smallest(display) : default;

            Library.Pick(gpu, Library.Translate(Technique.Fast, frame), new(budget, 0, least, colorOnly),
                out Library.Picked expected);
            AutoPick pick = Auto.Pick(gpu, frame, budget, colorOnly, least);
            Check.Equal(
                (Technique.Of(pick.Upscaler).Id, pick.GpuClass, pick.Options.HalfPrecision, pick.Options.Passes,
                    pick.Fits),
                (Marshal.PtrToStringUTF8(expected.Id), Marshal.PtrToStringUTF8(expected.GpuClass),
                    expected.Precision != 0, expected.Passes, expected.Fits != 0),
                gpu);
            Check.Near(pick.EstimatedMilliseconds, expected.Milliseconds, 1e-5 * expected.Milliseconds, gpu);
            outcomes.Add((pick.Upscaler, pick.Options.Passes, pick.Fits));
        }
        Check.That(outcomes.Count >= 7);
    }

    static IEnumerable<string> NamesAtTheEdgesOfTheRules() =>
        from rule in JsonDocument.Parse(File.ReadAllText("src/control/auto/auto_rules.json"))
            .RootElement.GetProperty("gpus").EnumerateArray()
        from model in rule.TryGetProperty("to", out JsonElement to)
            ? new[] { rule.GetProperty("from").GetInt32(), to.GetInt32() + 1 } : [0]
        select $"A {rule.GetProperty("word").GetString().ToUpperInvariant()} {model}";
}
