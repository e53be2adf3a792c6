using System;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering.RenderGraphModule;

namespace Vernier
{
    using Core;

    /// <summary>One camera's upscaler, with its history and its reactive mask.</summary>
    internal sealed class Upscale : IDisposable
    {
        private readonly WarmUp warmUp = new WarmUp();
        private Interpreter picture;
        private Interpreter maskMaker;
        private Frame planned;
        private bool historyIsStale;

        public Form Form => picture.Context.Form;

        /// <summary>Returns null, or why the frame cannot be upscaled.</summary>
        public string Plan(Technique technique, in Frame frame)
        {
            if (picture?.Technique != technique)
            {
                picture?.Dispose();
                picture = new Interpreter(technique);
            }
            planned = frame;
            planned.Reset |= historyIsStale;
            historyIsStale = true; // until the plan is recorded
            if (frame.Options.ReactiveMask)
            {
                maskMaker ??= new Interpreter(Technique.ReactiveMask);
                Frame mask = frame;
                mask.FlipOutput = false;
                mask.Options.ToneMapped = false;
                return maskMaker.Context.Plan(mask) ?? picture.Context.Plan(planned);
            }
            return picture.Context.Plan(planned);
        }

        /// <summary>Compares the scene with and without its transparent objects, if the plan has a mask.</summary>
        public void RecordMask(RenderGraph graph, TextureHandle color, TextureHandle opaqueColor)
        {
            if (!planned.Options.ReactiveMask)
            {
                return;
            }
            TextureHandle mask =
                Textures.Transient(graph, "Vernier reactive mask", planned.RenderSize, GraphicsFormat.R8_UNorm, true);
            maskMaker.Bind(ImageId.Color, color);
            maskMaker.Bind(ImageId.OpaqueColor, opaqueColor);
            maskMaker.Bind(ImageId.Output, mask);
            maskMaker.Record(graph);
            picture.Bind(ImageId.Reactive, mask);
        }

        /// <summary>Compiles the other forms of the planned frame, the first time that they can be reached.</summary>
        public void RecordWarmUp(RenderGraph graph, GraphicsFormat outputFormat) =>
            warmUp.Record(graph, picture.Technique, planned, outputFormat);

        public void Record(RenderGraph graph, TextureHandle color, TextureHandle depth, TextureHandle motion,
            TextureHandle output)
        {
            // URP's handles are valid even where nothing drew to them, and reading one would allocate its texture.
            bool temporal = picture.Technique.Temporal;
            picture.Bind(ImageId.Color, color);
            picture.Bind(ImageId.Depth, temporal ? depth : TextureHandle.nullHandle);
            picture.Bind(ImageId.Motion, temporal && planned.Options.MotionImage ? motion : TextureHandle.nullHandle);
            picture.Bind(ImageId.Output, output);
            picture.Record(graph);
            historyIsStale = false;
        }

        /// <summary>Frees all GPU memory. The object can be used again.</summary>
        public void Dispose()
        {
            warmUp.Dispose();
            picture?.Dispose();
            maskMaker?.Dispose();
            picture = maskMaker = null;
        }
    }
}
