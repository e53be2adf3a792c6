namespace Vernier.Core
{
    // The types of the generated tables.

    internal delegate void Planner(in CheckedFrame frame, Constants constants);

    // A condition on a frame's flags. The default always holds.
    internal readonly struct When
    {
        private readonly Flags all;
        private readonly Flags none;

        public When(Flags all = Flags.None, Flags none = Flags.None)
        {
            this.all = all;
            this.none = none;
        }

        public bool Holds(Flags flags) => (flags & all) == all && (flags & none) == Flags.None;
    }

    internal enum SizeRule
    {
        Render,
        Output,
        RenderOrOutput, // the latter in the single pass
        OneTexel,
    }

    internal sealed class ImageRule
    {
        public string Name;
        public ImageFormat Format;
        public SizeRule Size;
        public int Border;
        public bool Persistent; // it has two copies, which swap with each frame
        public bool Filtered;
        public When Written;
    }

    internal sealed class Binding
    {
        public int Property;
        public int Image; // the first of two copies
        public bool Previous; // the copy that the last frame wrote
        public When When;
    }

    internal sealed class PassRule
    {
        public string Name;
        public When When;
        public Binding[] Inputs;
        public Binding[] Targets;
    }

    internal static class FlagsExtensions
    {
        // Enum.HasFlag allocates under Mono.
        public static bool Has(this Flags flags, Flags any) => (flags & any) != Flags.None;

        public static Flags If(this Flags flag, bool condition) => condition ? flag : Flags.None;
    }
}
