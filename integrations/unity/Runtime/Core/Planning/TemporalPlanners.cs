using System;
using System.Numerics;
using static Vernier.Core.Numbers.Temporal;
using At = Vernier.Core.Layout.Geometry;

namespace Vernier.Core
{
    // The constants of the techniques that keep history. The shaders' geometry.h explains spans and places.
    internal static partial class Planners
    {
        public static void Fast(in CheckedFrame frame, Constants constants) =>
            Trained(frame, constants, frame.Flags.Has(Flags.SinglePass) ? Weights.FastSingle : Weights.Fast);

        public static void Quality(in CheckedFrame frame, Constants constants) =>
            Trained(frame, constants, frame.Flags.Has(Flags.SinglePass) ? Weights.QualitySingle : Weights.Quality);

        public static void Sgsr2(in CheckedFrame frame, Constants constants)
        {
            Geometry(frame, constants);
            Vector2 size = frame.RenderSize.Vector;
            Vector2 ratio = frame.DisplaySize.Vector / size;
            constants.Set(Layout.Sgsr2.SamplesPerPixel, Vector2.One / ratio);
            constants.Set(Layout.Sgsr2.LastSample, size - Vector2.One);
            constants.Set(Layout.Sgsr2.DepthTolerance, Numbers.Sgsr2.DepthTolerance * size.Length());
            constants.Set(Layout.Sgsr2.NarrowestWindow, Math.Min(ratio.X, Numbers.Sgsr2.NarrowestWindow));
            constants.Set(Layout.Sgsr2.WidestDeviations,
                Math.Min(MathF.Pow(ratio.X * ratio.Y, 3), Numbers.Sgsr2.WidestDeviations));
        }

        private static void Trained(in CheckedFrame frame, Constants constants, float[][] rows)
        {
            Geometry(frame, constants);
            float octaves = OctavesAboveDouble(frame);
            Span<float> conditions = stackalloc float[]
            {
                1,
                octaves,
                octaves * octaves,
                Condition(frame, Flags.ToneMapped),
                1 - Condition(frame, Flags.MotionImage),
                Condition(frame, Flags.ReactiveMask),
                YouthFrames / (YouthFrames + frame.FramesSinceReset),
            };
            for (int row = 0; row < rows.Length; row++)
            {
                constants.Add(At.End, rows[row], conditions[row]);
            }
        }

        private static void Geometry(in CheckedFrame frame, Constants constants)
        {
            Vector2 render = frame.RenderSize.Vector;
            Vector2 display = frame.DisplaySize.Vector;
            Vector2 guide = frame.RenderSize.WithBorder(Border).Vector;
            Mapping span = SpanToUv(render, Numbers.Fetching.FetchInset);
            Mapping place = SpanToUv(display, HistoryInset);
            Mapping pixelToUv = Mapping.ToUv(display, 0.5f);
            Mapping toHistory = frame.FlipOutput ? new Mapping(new Vector2(1, -1), Vector2.UnitY) : Mapping.Identity;
            Vector2 lastRender = frame.PreviousRenderSize.Vector;
            Vector2 lastGuide = frame.PreviousRenderSize.WithBorder(Border).Vector;
            Mapping toState = frame.PreviousFlags.Has(Flags.SinglePass)
                ? toHistory
                : new Mapping(lastRender / lastGuide, new Vector2(Border) / lastGuide);

            constants.Set(At.TexelToSpan, Mapping.ToUv(render, 0.5f - Border).Then(span.Inverse));
            constants.Set(At.SpanToPlace,
                span.Then(new Mapping(Vector2.One, -frame.Jitter / render)).Then(place.Inverse));
            constants.Set(At.SpanToColor, span);
            constants.Set(At.SpanToDepth, span);
            constants.Set(At.SpanToMotion, span);
            constants.Set(At.SpanToReactive, span);
            constants.Set(At.PlaceToHistory, place.Then(toHistory));
            constants.Set(At.PlaceToState, place.Then(toState));
            constants.Set(At.PixelToSample,
                pixelToUv.Then(new Mapping(render, frame.Jitter + new Vector2(TieBreak - 0.5f))));
            constants.Set(At.PixelToPlace, pixelToUv.Then(place.Inverse));
            constants.Set(At.SampleToGuide, Mapping.ToUv(guide, 0.5f + Border));
            constants.Set(At.SampleToSpan, Mapping.ToUv(render, 0.5f).Then(span.Inverse));
            constants.Set(At.MotionDecoding, -display, Vector2.Zero); // URP stores this uv less the last
            Reproject(frame.Reprojection, place, constants);

            // The block lies on the side where the jitter left more of the pixel without a sample.
            var side = new Vector2(frame.Jitter.X > 0 ? 1 : -1, frame.Jitter.Y > 0 ? 1 : -1);
            Vector2 halfSample = Half / (render * span.Scale);
            Vector2 pixelsPerPlace = display * place.Scale;
            constants.Set(At.BlockOffset, side * halfSample);
            constants.Set(At.HalfSample, halfSample);
            constants.Set(At.PixelsPerPlace, pixelsPerPlace);
            constants.Set(At.PlacesPerPixel, Vector2.One / pixelsPerPlace);
            constants.Set(At.PixelsPerSample, display / render);
            constants.Set(At.OnScreenMargin, frame.Reset ? -Vector2.One : new Vector2(OnScreenMargin) / pixelsPerPlace);
            constants.Set(At.DisplaySize, display);
            constants.Set(At.GuideSize, guide);

            float knee = KneeOf(frame.ExposureScale);
            float lastSceneKnee = KneeOf(frame.PreviousExposureScale) / frame.PreviousPreExposure;
            constants.Set(At.ExposureScale, frame.ExposureScale);
            constants.Set(At.Knee, knee);
            constants.Set(At.KneeRatio, knee / frame.PreExposure / lastSceneKnee);
            constants.Set(At.PreExposure, frame.PreExposure);
            constants.Set(At.Sharpness, frame.Sharpness);
            constants.Set(At.Reset, frame.Reset);
        }

        // The same reprojection between places. A still camera stays exactly still.
        private static void Reproject(in Reprojection rows, Mapping place, Constants constants)
        {
            static Vector4 FromPlace(Vector4 row, Mapping toUv) => new Vector4(
                row.X * toUv.Scale.X, row.Y * toUv.Scale.Y, row.Z,
                row.X * toUv.Offset.X + row.Y * toUv.Offset.Y + row.W);
            Vector4 w = FromPlace(rows.W, place);
            constants.Set(At.RowX, (FromPlace(rows.X, place) - place.Offset.X * w) / new Vector4(place.Scale.X));
            constants.Set(At.RowY, (FromPlace(rows.Y, place) - place.Offset.Y * w) / new Vector4(place.Scale.Y));
            constants.Set(At.RowW, w);
        }

        // `inset` is how many texels inside the edge the span begins.
        private static Mapping SpanToUv(Vector2 size, float inset)
        {
            const float LeastLength = 1f / 1024; // an image one texel wide has nothing to span, but needs an inverse
            Vector2 start = new Vector2(inset) / size;
            return new Mapping(Vector2.Max(Vector2.One - 2 * start, new Vector2(LeastLength)), start);
        }

        private static float KneeOf(float exposureScale) =>
            Headroom / Math.Clamp(exposureScale, LeastExposure, MostExposure);
    }
}
