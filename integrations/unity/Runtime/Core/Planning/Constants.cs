using System;
using System.Numerics;

namespace Vernier.Core
{
    // A frame's constants, at the offsets of Layout. Whole numbers are floats too: Unity's arrays hold nothing else.
    internal sealed class Constants
    {
        public float[] Values { get; } = new float[4 * Shaders.ConstantVectors];

        public void Clear() => Array.Clear(Values, 0, Values.Length);

        public void Set(int at, float value) => Values[at] = value;

        public void Set(int at, bool value) => Values[at] = value ? 1 : 0;

        public void Set(int at, Vector2 value)
        {
            Values[at] = value.X;
            Values[at + 1] = value.Y;
        }

        public void Set(int at, Vector2 xy, Vector2 zw)
        {
            Set(at, xy);
            Set(at + 2, zw);
        }

        public void Set(int at, Vector4 value) => Set(at, new Vector2(value.X, value.Y), new Vector2(value.Z, value.W));

        public void Set(int at, Mapping mapping) => Set(at, mapping.Scale, mapping.Offset);

        // A frame's trained weights are a sum of rows, each times how far its condition holds.
        public void Add(int at, float[] row, float condition)
        {
            for (int i = 0; condition != 0 && i < row.Length; i++)
            {
                Values[at + i] += row[i] * condition;
            }
        }
    }

    // position * Scale + Offset
    internal readonly struct Mapping
    {
        public Mapping(Vector2 scale, Vector2 offset)
        {
            Scale = scale;
            Offset = offset;
        }

        public static Mapping Identity => new Mapping(Vector2.One, Vector2.Zero);
        public Vector2 Scale { get; }
        public Vector2 Offset { get; }
        public Mapping Inverse => new Mapping(Vector2.One / Scale, -Offset / Scale);

        // From texels, counted so that 0 lies `origin` texels into the image, to uv.
        public static Mapping ToUv(Vector2 size, float origin) =>
            new Mapping(Vector2.One / size, new Vector2(origin) / size);

        public Mapping Then(Mapping next) => new Mapping(Scale * next.Scale, next.Apply(Offset));

        public Vector2 Apply(Vector2 position) => position * Scale + Offset;
    }
}
