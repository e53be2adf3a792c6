namespace Vernier.Core
{
    /// <summary>Images are known by number. The host's come first.</summary>
    public static class ImageId
    {
        public const int Color = 0;
        public const int Depth = 1;
        public const int Motion = 2;
        public const int Reactive = 3;
        /// <summary>For <see cref="Technique.ReactiveMask"/> alone.</summary>
        public const int OpaqueColor = 5;
        public const int Output = 6;
        /// <summary>The first of those that belong to the technique.</summary>
        public const int Own = 10;
    }

    /// <summary>Those without an F are UNorm, and none is sRGB.</summary>
    public enum ImageFormat
    {
        None,
        R8,
        RG8,
        RGBA8,
        RGB10A2,
        R16F,
        RG16F,
        RGBA16F,
        R32F,
        RGBA32F,
    }

    /// <summary>One of a technique's own images, as this frame needs it. It may start with any contents.</summary>
    public readonly struct Image
    {
        private readonly ImageRule rule;

        internal Image(ImageRule rule, Size size)
        {
            this.rule = rule;
            Size = size;
        }

        public string Name => rule.Name;
        public ImageFormat Format => rule.Format;
        /// <summary>Empty if the frame has no use for it. It never changes while the contents matter.</summary>
        public Size Size { get; }
        /// <summary>The next frame reads it. Any other may be a transient texture.</summary>
        public bool Persistent => rule.Persistent;
        /// <summary>Its filter mode must be bilinear, and otherwise point: OpenGL has no separate samplers.</summary>
        public bool Filtered => rule.Filtered;
    }

    /// <summary>A texture to bind.</summary>
    public readonly struct PassInput
    {
        internal PassInput(int property, int image)
        {
            Property = property;
            Image = image;
        }

        /// <summary>An index into <see cref="Shaders.TextureNames"/>.</summary>
        public int Property { get; }
        public int Image { get; }
    }

    /// <summary>One triangle to draw. The context's next plan overwrites it.</summary>
    public sealed class Pass
    {
        private readonly PassRule rule;
        private readonly PassInput[] inputs;
        private readonly int[] targets;

        internal Pass(PassRule rule, int shaderPass)
        {
            this.rule = rule;
            ShaderPass = shaderPass;
            inputs = new PassInput[rule.Inputs.Length];
            targets = new int[rule.Targets.Length];
        }

        public string Name => rule.Name;
        /// <summary>Its index in the technique's shader.</summary>
        public int ShaderPass { get; }
        /// <summary>Of each of its targets, all of which it covers.</summary>
        public Size Size { get; private set; }
        public int InputCount { get; private set; }
        public int TargetCount { get; private set; }

        public PassInput InputAt(int index) => inputs[index];
        /// <summary>The image at a colour attachment. If the output is among them, it is the first.</summary>
        public int TargetAt(int index) => targets[index];

        internal void Bind(Flags flags, OwnImages images, Size outputSize)
        {
            InputCount = TargetCount = 0;
            foreach (Binding input in rule.Inputs)
            {
                if (input.When.Holds(flags))
                {
                    inputs[InputCount++] = new PassInput(input.Property, images.NumberOf(input));
                }
            }
            foreach (Binding target in rule.Targets)
            {
                if (target.When.Holds(flags))
                {
                    targets[TargetCount++] = images.NumberOf(target);
                }
            }
            Size = targets[0] == ImageId.Output ? outputSize : images[targets[0]].Size;
        }
    }
}
