using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;
using Vernier.Core;

namespace Vernier.Tests.Core;

/// <summary>The variants that Unity compiles against those that contexts ask for.</summary>
static class VariantTests
{
    // The manual states the sum of these counts.
    [Test("Bilinear", 2), Test("Spatial", 14), Test("Fast", 175), Test("Quality", 175), Test("Sgsr2", 16)]
    [Test("Fsr1", 13), Test("ReactiveMask", 1)]
    static void WarmingUpEveryOptionDrawsEveryVariantAndNoOther(string name, int count)
    {
        Technique technique = RandomFrames.Named(name);
        var shader = new PackageShader(technique);
        HashSet<string> declared =
            [.. shader.SubShaders[0].SelectMany((pass, index) => Declared(pass).Select(each => $"{index} {each}"))];
        HashSet<string> drawn = [.. EveryChoice().SelectMany(frame => WarmedUp(shader, technique, frame))];
        Check.Equal(string.Join(", ", drawn.Except(declared)), "");
        Check.Equal(string.Join(", ", declared.Except(drawn)), "");
        Check.Equal(declared.Count, count);
    }

    [Test("Spatial"), Test("Fast")]
    static void WarmingUpCoversAnyCameraAndRenderSize(string name)
    {
        Technique technique = RandomFrames.Named(name);
        var shader = new PackageShader(technique);
        for (int seed = 0; seed < 10; seed++)
        {
            var context = new Context(technique);
            foreach (Frame frame in RandomFrames.Run(seed, 30))
            {
                context.Plan(frame);
                Check.That(WarmedUp(shader, technique, frame).IsSupersetOf(shader.VariantsIn(context)));
            }
        }
    }

    public static IEnumerable<string> Declared(ShaderPass pass) => pass.KeywordSets.Aggregate(
        (IEnumerable<string>)[""],
        (earlier, set) =>
            from start in earlier from keyword in set.Skip(1) select $"{start} {keyword.Trim('_')}".Trim());

    static HashSet<string> WarmedUp(PackageShader shader, Technique technique, Frame frame)
    {
        var context = new Context(technique);
        HashSet<string> variants = [];
        for (int step = 0; context.PlanWarmUp(frame, step); step++)
        {
            variants.UnionWith(shader.VariantsIn(context));
        }
        return variants;
    }

    static IEnumerable<Frame> EveryChoice() =>
        from bits in Enumerable.Range(0, 256)
        let has = (Func<int, bool>)(bit => (bits >> bit & 1) != 0)
        select new Frame
        {
            Options = new()
            {
                ToneMapped = has(0),
                MotionImage = has(1),
                ReactiveMask = has(2),
                UpscaleAlpha = has(3),
                HalfPrecision = has(4),
                OffScreen = has(5),
            },
            Exposure = has(6) ? 1 : 0,
            Sharpness = has(7) ? 1 : 0,
        };
}
