using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Vernier.Core;

namespace Vernier.Tests.Core;

/// <summary>What a context promises its host, beyond what the library's does.</summary>
static class ContextTests
{
    static readonly Frame Plain = new()
    {
        RenderSize = new(50, 30),
        DisplaySize = new(100, 60),
        Exposure = 1,
        View = Matrix4x4.Identity,
        Projection = Matrix4x4.Identity,
    };

    [Test("Bilinear"), Test("Spatial"), Test("Fast"), Test("Quality"), Test("Sgsr2"), Test("Fsr1")]
    [Test("ReactiveMask")]
    static void PlanningAllocatesNothing(string name)
    {
        List<Frame> frames = RandomFrames.Run(1, 200);
        var context = new Context(RandomFrames.Named(name));
        void PlanAll()
        {
            foreach (Frame frame in frames)
            {
                Check.That(context.Plan(frame) == null && context.Technique.Jitter(7, 2).X < 1);
            }
        }
        PlanAll();
        Check.AllocatesNothing(PlanAll);
    }

    // A host that reallocates whatever changes size, as it is told to, must never lose history that is read.
    [Test("Fast"), Test("Sgsr2")]
    static void WhatIsReadWasWrittenAtThatSize(string name)
    {
        for (int seed = 0; seed < 30; seed++)
        {
            var context = new Context(RandomFrames.Named(name));
            Dictionary<int, Size> written = [];
            foreach (Frame frame in RandomFrames.Run(seed, 50))
            {
                context.Plan(frame);
                Dictionary<int, Size> kept = written;
                written = [];
                foreach (Pass pass in Enumerable.Range(0, context.PassCount).Select(context.PassAt))
                {
                    foreach (PassInput input in Enumerable.Range(0, pass.InputCount).Select(pass.InputAt))
                    {
                        if (input.Image >= ImageId.Own && !written.ContainsKey(input.Image))
                        {
                            Image image = context.ImageAt(input.Image);
                            Check.That(image.Persistent && (context.Form.Reset || kept[input.Image] == image.Size));
                        }
                    }
                    foreach (int target in Enumerable.Range(0, pass.TargetCount).Select(pass.TargetAt))
                    {
                        written[target] = pass.Size;
                    }
                }
            }
        }
    }

    [Test]
    static void ARefusedFrameSaysWhyAndChangesNothing()
    {
        var context = new Context(Technique.Fast);
        context.Plan(Plain);
        float[] before = context.Constants.ToArray();
        foreach ((Frame frame, string cause) in new[]
        {
            (Plain with { RenderSize = default }, "empty"),
            (Plain with { RenderSize = new(32, 30) }, "a third"),
            (Plain with { RenderSize = new(101, 60) }, "a third"),
            (Plain with { Jitter = new(0, 0.6f) }, "jitter"),
            (Plain with { Jitter = new(float.NaN, 0) }, "jitter"),
            (Plain with { Exposure = -1, PreExposure = -1 }, "exposure"),
            (Plain with { Exposure = float.PositiveInfinity }, "exposure"),
            (Plain with { View = default }, "matrix"),
            (Plain with { Projection = Matrix4x4.CreateScale(float.NaN) }, "matrix"),
        })
        {
            Check.Contains(context.Plan(frame) ?? "", cause);
            Check.That(context.Constants.SequenceEqual(before));
        }
        Check.Equal(context.Plan(Plain), null);
        Check.That(context.Form.StillCamera && !context.Form.Reset);
    }

    [Test]
    static void HistoryIsDroppedOnlyWhereItWouldMislead()
    {
        foreach ((Frame next, bool resets) in new[]
        {
            (Plain with { FlipOutput = true }, true),
            (Plain with { Options = new() { ToneMapped = true } }, true),
            (Plain with { Options = new() { OffScreen = true } }, false),
            (Plain with { RenderSize = Plain.DisplaySize }, false),
            (Plain with { Options = new() { MotionImage = true }, View = default }, false),
        })
        {
            var context = new Context(Technique.Quality);
            context.Plan(Plain);
            Check.Equal(context.Plan(next), null);
            Check.Equal(context.Form.Reset, resets);
        }
    }
}
