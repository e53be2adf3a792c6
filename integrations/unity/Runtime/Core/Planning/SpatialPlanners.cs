using System;
using System.Numerics;
using static Vernier.Core.Numbers.Fetching;
using static Vernier.Core.Numbers.Spatial;

namespace Vernier.Core
{
    // The constants of the techniques that keep no history. Each is described in the shaders' interface file.
    internal static partial class Planners
    {
        private static Vector2 Half => new Vector2(0.5f);

        public static void Bilinear(in CheckedFrame frame, Constants constants)
        {
            constants.Set(Layout.Bilinear.Transform, Vector2.One, frame.Jitter / frame.RenderSize.Vector);
            constants.Set(Layout.Bilinear.ColorBounds, UvBounds(frame.RenderSize));
        }

        public static void ReactiveMask(in CheckedFrame frame, Constants constants)
        {
            constants.Set(Layout.ReactiveMask.Transform, Mapping.Identity);
            constants.Set(Layout.ReactiveMask.ColorTransform, Mapping.Identity);
            constants.Set(Layout.ReactiveMask.OpaqueTransform, Mapping.Identity);
            constants.Set(Layout.ReactiveMask.ExposureScale, frame.ExposureScale);
            constants.Set(Layout.ReactiveMask.Strength, 1);
        }

        public static void Spatial(in CheckedFrame frame, Constants constants)
        {
            Vector2 size = frame.RenderSize.Vector;
            Vector2 cells = Vector2.Max(size - Vector2.One, Vector2.One);
            Mapping toColor = Mapping.ToUv(size, 0.5f);
            var inset = new Mapping(new Vector2(2 - 2 * FetchInset), new Vector2(FetchInset - 0.5f));
            constants.Set(Layout.Spatial.Transform, size, frame.Jitter + new Vector2(TieBreak - 0.5f));
            constants.Set(Layout.Spatial.PositionToColor, toColor);
            constants.Set(Layout.Spatial.WithinToColor, inset.Then(toColor));
            constants.Set(Layout.Spatial.ColorBounds, UvBounds(frame.RenderSize));
            constants.Set(Layout.Spatial.GatherBounds, toColor.Apply(Half), toColor.Apply(cells - Half));
            constants.Set(Layout.Spatial.NeighbourOffsets, toColor.Apply(-Half), toColor.Apply(Vector2.One + Half));
            constants.Set(Layout.Spatial.LastPosition, cells - new Vector2(TieBreak));
            constants.Set(Layout.Spatial.LastTexel, size - Vector2.One);
            constants.Set(Layout.Spatial.Sharpness, frame.Sharpness);
            constants.Set(Layout.Spatial.CopiesTexels,
                frame.RenderSize == frame.DisplaySize && frame.Jitter == Vector2.Zero);

            // A row's number has a bit for each factor of its condition.
            float octaves = OctavesAboveDouble(frame);
            float toneMapped = Condition(frame, Flags.ToneMapped);
            for (int row = 0; row < Weights.Spatial.Length; row++)
            {
                float condition = ((row & 1) == 0 ? 1 : octaves) * ((row & 2) == 0 ? 1 : toneMapped) *
                    ((row & 4) == 0 ? 1 : frame.Sharpness);
                constants.Add(Layout.Spatial.Weights, Weights.Spatial[row], condition);
            }
            if (frame.Flags.Has(Flags.UpscaleAlpha)) // darkening an edge would shrink whatever alpha outlines
            {
                constants.Set(Layout.Spatial.Darkening, 0);
            }
        }

        public static void Fsr1(in CheckedFrame frame, Constants constants)
        {
            Vector2 size = frame.RenderSize.Vector;
            Vector2 display = frame.DisplaySize.Vector;
            Vector2 step = size / display;
            constants.Set(Layout.Fsr1.PixelToPosition, step, (step - Vector2.One) * Half + frame.Jitter);
            constants.Set(Layout.Fsr1.ColorRectangle, Vector2.Zero, size);
            constants.Set(Layout.Fsr1.OutputRectangle, Vector2.Zero, display);
            constants.Set(Layout.Fsr1.SourceBounds, Vector2.Zero, size - Vector2.One);
            constants.Set(Layout.Fsr1.ExposureScale, frame.ExposureScale);
            constants.Set(Layout.Fsr1.UpsampledRectangle, Vector2.Zero, display);
            constants.Set(Layout.Fsr1.Sharpness, frame.Sharpness);
        }

        // The least and the greatest uv from which a filtered fetch touches nothing outside an image.
        private static Vector4 UvBounds(Size size)
        {
            static Vector2 Bounds(int length) =>
                length > 1 ? new Vector2(FetchInset, length - FetchInset) / length : Vector2.Zero;
            Vector2 x = Bounds(size.Width), y = Bounds(size.Height);
            return new Vector4(x.X, y.X, x.Y, y.Y);
        }

        // The ratio as trained weights depend on it: -1 at ratio 1, and 0 at ratio 2.
        private static float OctavesAboveDouble(in CheckedFrame frame) =>
            (float)(0.5 * Math.Log(frame.DisplaySize.Pixels / frame.RenderSize.Pixels, 2) - 1);

        private static float Condition(in CheckedFrame frame, Flags flag) => frame.Flags.Has(flag) ? 1 : 0;
    }
}
