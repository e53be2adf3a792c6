using System;

namespace Vernier.Core
{
    // The size of each of a context's images, and which copy of a persistent one is this frame's.
    internal sealed class OwnImages
    {
        private readonly Technique technique;
        private readonly ImageRule[] rules; // by number, as are the sizes; null for the host's
        private readonly Size[] sizes;
        private int parity;

        public OwnImages(Technique technique)
        {
            this.technique = technique;
            rules = new ImageRule[ImageId.Own];
            foreach (ImageRule rule in technique.OwnImages)
            {
                int first = rules.Length;
                Array.Resize(ref rules, first + (rule.Persistent ? 2 : 1));
                rules[first] = rules[rules.Length - 1] = rule;
            }
            sizes = new Size[rules.Length];
        }

        public int Count => rules.Length;

        public Image this[int number] => number >= ImageId.Own
            ? new Image(rules[number], sizes[number])
            : throw new ArgumentOutOfRangeException(nameof(number), number, "That image is the host's own.");

        public int NumberOf(Binding binding) =>
            binding.Image + (rules[binding.Image]?.Persistent == true ? parity ^ (binding.Previous ? 1 : 0) : 0);

        // Whether the last frame wrote all the history that the next one reads, if it has these flags.
        public bool HasHistoryFor(Flags flags)
        {
            foreach (PassRule pass in technique.Passes)
            {
                foreach (Binding input in pass.Inputs)
                {
                    if (input.Previous && pass.When.Holds(flags) && input.When.Holds(flags) &&
                        sizes[input.Image + parity].IsEmpty)
                    {
                        return false;
                    }
                }
            }
            return true;
        }

        public void Advance(in CheckedFrame frame)
        {
            parity ^= 1;
            int first = ImageId.Own;
            foreach (ImageRule rule in technique.OwnImages)
            {
                Size size = rule.Written.Holds(frame.Flags) ? SizeOf(rule, frame) : default;
                sizes[first + (rule.Persistent ? parity : 0)] = size;
                if (rule.Persistent && frame.Reset)
                {
                    sizes[first + (parity ^ 1)] = size;
                }
                first += rule.Persistent ? 2 : 1;
            }
        }

        private static Size SizeOf(ImageRule rule, in CheckedFrame frame) => rule.Size switch
        {
            SizeRule.OneTexel => new Size(1, 1),
            SizeRule.Output => frame.DisplaySize,
            SizeRule.RenderOrOutput when frame.Flags.Has(Flags.SinglePass) => frame.DisplaySize,
            _ => frame.RenderSize.WithBorder(rule.Border),
        };
    }
}
