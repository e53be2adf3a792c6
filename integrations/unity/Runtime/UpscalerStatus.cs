namespace Vernier
{
    using Core;

    /// <summary>What keeps a camera from being upscaled.</summary>
    public enum Obstacle
    {
        NotSetUp,
        None,
        CompatibilityMode,
        Xr,
        OtherRenderer,
        TileOnlyMode,
        TargetTexture,
        TemporalIn2D,
        StackIn2D,
        PixelPerfectCamera,
        Msaa,
        Taa,
        OtherUpscaler,
        UnsupportedShader,
        UnsupportedFormat,
        PostProcessingOff,
        CameraStack,
        Supersampling,
        RefusedFrame,
    }

    /// <summary>What happened when a camera last rendered.</summary>
    public struct UpscalerStatus
    {
        public Obstacle Obstacle { get; internal set; }

        public bool IsUpscaling => Obstacle == Obstacle.None;

        /// <summary>The one that ran or would have run, which is never `auto`. Null if none was chosen.</summary>
        public Technique Technique { get; internal set; }

        public Size RenderSize { get; internal set; }

        public Size DisplaySize { get; internal set; }

        public Placement Placement { get; internal set; }

        /// <summary>Vernier wrote the camera's target itself, and URP made no further copy.</summary>
        public bool IsFinalBlit { get; internal set; }

        public Form Form { get; internal set; }

        /// <summary>A setting that was not followed, or more about the obstacle. Null if there is neither.</summary>
        public string Note { get; internal set; }

        /// <summary>The status line: what runs, or why nothing does and how to fix that.</summary>
        public override string ToString()
        {
            string note = Note == null ? "" : " " + Note;
            if (!IsUpscaling)
            {
                return $"Upscaling is off. {Explain(Obstacle)}{note}";
            }
            string place = IsFinalBlit ? "as the final blit"
                : Placement == Placement.BeforePostProcessing ? "before post-processing" : "after post-processing";
            string precision = Form.HalfPrecision ? "fp16" : "fp32";
            return $"{Technique.Name}: {RenderSize} to {DisplaySize}, {precision}, {place}.{note}";
        }

        private static string Explain(Obstacle obstacle) => obstacle switch
        {
            Obstacle.NotSetUp =>
                "The camera has not rendered with Vernier. Add the Vernier feature to its renderer, in the URP asset " +
                "of the current quality level. Or choose Vernier as that asset's upscaler, with Post Processing on.",
            Obstacle.CompatibilityMode =>
                "Vernier needs Render Graph. Turn off Compatibility Mode in Project Settings > Graphics.",
            Obstacle.Xr => "Vernier does not run while an XR display is active.",
            Obstacle.OtherRenderer => "Vernier needs the Universal Renderer, or from Unity 6.3 the 2D Renderer.",
            Obstacle.TileOnlyMode => "Vernier samples the picture. Turn off Tile-Only Mode in the renderer's asset.",
            Obstacle.TargetTexture =>
                "The camera's Output Texture must be a 2D texture with a colour format, and without Dynamic Scaling.",
            Obstacle.TemporalIn2D =>
                "The 2D Renderer draws no motion. Use the renderer feature with the Spatial technique.",
            Obstacle.StackIn2D => "The 2D Renderer draws a whole stack at one size. Empty the camera's stack.",
            Obstacle.PixelPerfectCamera => "A Pixel Perfect Camera does its own scaling. Disable it, or Vernier.",
            Obstacle.Msaa =>
                "This cannot run with MSAA. Turn MSAA off in the URP asset, or use the renderer feature with the " +
                "Spatial technique.",
            Obstacle.Taa =>
                "A temporal technique replaces TAA. Set the camera's Anti-aliasing to none, or use the Spatial " +
                "technique.",
            Obstacle.OtherUpscaler => "URP runs a temporal upscaler of its own. Choose Automatic in the URP asset.",
            Obstacle.UnsupportedShader =>
                "The technique's shader is missing or cannot run on this device. Choose another technique.",
            Obstacle.UnsupportedFormat =>
                "This device cannot render to a texture format that the technique needs. Choose Auto or Spatial.",
            Obstacle.PostProcessingOff =>
                "URP runs its upscalers within post-processing. Turn on the camera's Post Processing, or use the " +
                "renderer feature.",
            Obstacle.CameraStack => "URP runs no upscaler for a camera stack. Use the renderer feature.",
            Obstacle.Supersampling => "The URP asset's Render Scale is above 1. Lower it.",
            _ => "The frame was refused.",
        };
    }
}
