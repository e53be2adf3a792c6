using System;
using System.Numerics;

namespace Vernier.Core
{
    /// <summary>A width and a height in pixels.</summary>
    public readonly struct Size : IEquatable<Size>
    {
        public Size(int width, int height)
        {
            Width = width;
            Height = height;
        }

        public int Width { get; }
        public int Height { get; }
        public bool IsEmpty => Width <= 0 || Height <= 0;

        internal Vector2 Vector => new Vector2(Width, Height);
        internal double Pixels => (double)Width * Height;

        public static bool operator ==(Size a, Size b) => a.Equals(b);
        public static bool operator !=(Size a, Size b) => !a.Equals(b);
        public bool Equals(Size other) => Width == other.Width && Height == other.Height;
        public override bool Equals(object obj) => obj is Size other && Equals(other);
        public override int GetHashCode() => HashCode.Combine(Width, Height);
        public override string ToString() => $"{Width}x{Height}";

        internal bool FitsIn(Size outer) => Width <= outer.Width && Height <= outer.Height;
        internal Size WithBorder(int border) => new Size(Width + 2 * border, Height + 2 * border);
    }
}
