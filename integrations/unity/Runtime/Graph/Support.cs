using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Experimental.Rendering;

namespace Vernier
{
    using Core;

    /// <summary>Whether this device can run a technique.</summary>
    internal static class Support
    {
        private sealed class Needs
        {
            public readonly HashSet<(GraphicsFormat Format, bool Filtered)> Images =
                new HashSet<(GraphicsFormat, bool)>();

            public Shader Shader;
        }

        private static readonly Dictionary<Technique, Needs> Known = new Dictionary<Technique, Needs>();

        public static Obstacle ObstacleTo(Technique technique)
        {
            if (!Known.TryGetValue(technique, out Needs needs))
            {
                needs = NeedsOf(technique);
                Known.Add(technique, needs);
            }
            if (needs.Shader == null)
            {
                needs.Shader = Resources.Load<Shader>(technique.ShaderResource);
            }
            if (needs.Shader == null || !needs.Shader.isSupported)
            {
                return Obstacle.UnsupportedShader;
            }
            foreach ((GraphicsFormat format, bool filtered) in needs.Images)
            {
                if (!SystemInfo.IsFormatSupported(format, GraphicsFormatUsage.Render) ||
                    (filtered && !SystemInfo.IsFormatSupported(format, GraphicsFormatUsage.Linear)))
                {
                    return Obstacle.UnsupportedFormat;
                }
            }
            return Obstacle.None;
        }

        private static Needs NeedsOf(Technique technique)
        {
            var needs = new Needs();
            var context = new Context(technique);
            var frame = new Frame { RenderSize = new Size(8, 8), DisplaySize = new Size(16, 16), Exposure = 1 };
            for (int step = 0; context.PlanWarmUp(frame, step); step++)
            {
                for (int number = ImageId.Own; number < context.ImageCount; number++)
                {
                    Image image = context.ImageAt(number);
                    if (!image.Size.IsEmpty)
                    {
                        needs.Images.Add((Textures.FormatOf(image.Format), image.Filtered));
                    }
                }
            }
            return needs;
        }
    }
}
