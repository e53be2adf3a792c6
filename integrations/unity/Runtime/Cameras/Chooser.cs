using UnityEngine;

namespace Vernier
{
    using Core;

    /// <summary>Resolves the settings that say Auto, by the library's rules for this GPU.</summary>
    internal sealed class Chooser
    {
        private (Size Render, Size Display, float Budget, bool Sharpened, bool Hdr, bool ColorOnly) lastQuestion;
        private Technique answer;
        private bool? prefersHalf;

        /// <summary>`colorOnly` says that the camera rules out temporal techniques.</summary>
        public Technique TechniqueFor(UpscalerSettings settings, Size display, bool colorOnly) =>
            settings.Technique switch
            {
                TechniqueChoice.Quality => Technique.Of(Upscaler.Quality),
                TechniqueChoice.Fast => Technique.Of(Upscaler.Fast),
                TechniqueChoice.Spatial => Technique.Of(Upscaler.Spatial),
                TechniqueChoice.Bilinear => Technique.Of(Upscaler.Bilinear),
                TechniqueChoice.Sgsr2 => Technique.Of(Upscaler.Sgsr2),
                TechniqueChoice.Fsr1 => Technique.Of(Upscaler.Fsr1),
                _ => Pick(settings, display, colorOnly),
            };

        public bool IsHalf(Precision precision)
        {
            if (precision != Precision.Auto)
            {
                return precision == Precision.Half;
            }
            // With no limit on time the rules answer with a technique that has both precisions.
            var anyFrame = new Frame { RenderSize = new Size(8, 8), DisplaySize = new Size(16, 16), Exposure = 1 };
            return prefersHalf ??=
                Auto.Pick(SystemInfo.graphicsDeviceName, anyFrame, float.MaxValue, false).Options.HalfPrecision;
        }

        // The question leaves out dynamic resolution, as a change of technique would drop the history.
        private Technique Pick(UpscalerSettings settings, Size display, bool colorOnly)
        {
            Size render = TechniqueSettings.Scaled(display, settings.ScaleFor(display));
            bool hdr = settings.Placement == Placement.BeforePostProcessing;
            var question = (render, display, settings.AutoBudgetMilliseconds, settings.Sharpness > 0, hdr, colorOnly);
            if (!question.Equals(lastQuestion))
            {
                lastQuestion = question;
                var frame = new Frame
                {
                    RenderSize = render,
                    DisplaySize = display,
                    Exposure = 1,
                    Sharpness = settings.Sharpness,
                    Options = new Options { ToneMapped = !hdr },
                };
                float budget = settings.AutoBudgetMilliseconds;
                answer = Technique.Of(Auto.Pick(SystemInfo.graphicsDeviceName, frame, budget, colorOnly).Upscaler);
            }
            bool lacksFormats = answer.Temporal && Support.ObstacleTo(answer) != Obstacle.None;
            return lacksFormats ? Technique.Of(Upscaler.Spatial) : answer;
        }
    }
}
