using System;
using System.Collections.Generic;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;

namespace Vernier
{
    using Core;

    /// <summary>
    /// Draws every form that some options can reach, so that none compiles when, say, the camera first stands still.
    /// Vulkan, Metal and Direct3D 12 compile for the targets' formats, which only a real draw tells them.
    /// </summary>
    internal sealed class WarmUp : IDisposable
    {
        private static readonly ProfilingSampler Sampler = new ProfilingSampler("Vernier warm-up");

        private readonly HashSet<(Technique, int, GraphicsFormat)> done =
            new HashSet<(Technique, int, GraphicsFormat)>();

        // One for each form, as a material has one set of keywords. They must live until their graph has run.
        private readonly List<Interpreter> spares = new List<Interpreter>();

        public void Record(RenderGraph graph, Technique technique, in Frame frame, GraphicsFormat outputFormat)
        {
            Dispose();
            if (!done.Add((technique, KeyOf(frame), outputFormat)))
            {
                return;
            }
            TextureHandle lastTarget = TextureHandle.nullHandle;
            for (int step = 0; ; step++)
            {
                var spare = new Interpreter(technique);
                spares.Add(spare);
                if (!spare.Context.PlanWarmUp(frame, step))
                {
                    return;
                }
                spare.Rehearse(graph, Sampler, outputFormat, ref lastTarget);
            }
        }

        public void Dispose()
        {
            foreach (Interpreter spare in spares)
            {
                spare.Dispose();
            }
            spares.Clear();
        }

        private static int KeyOf(in Frame frame)
        {
            Options options = frame.Options;
            ReadOnlySpan<bool> switches = stackalloc bool[]
            {
                options.ToneMapped, options.MotionImage, options.ReactiveMask, options.UpscaleAlpha,
                options.HalfPrecision, options.OffScreen, frame.Sharpness > 0, frame.Exposure == 0,
            };
            int key = (int)options.Passes;
            foreach (bool each in switches)
            {
                key = 2 * key + (each ? 1 : 0);
            }
            return key;
        }
    }
}
