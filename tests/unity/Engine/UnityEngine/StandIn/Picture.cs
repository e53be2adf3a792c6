using System;
using UnityEngine;

namespace StandIn;

/// <summary>Linear texels in CPU memory, with rows in the order in which their texture stores them.</summary>
sealed class Picture(int width, int height)
{
    public int Width => width;
    public int Height => height;
    public Color[] Texels { get; } = new Color[width * height];

    public ref Color this[int x, int y] =>
        ref Texels[Math.Clamp(y, 0, height - 1) * width + Math.Clamp(x, 0, width - 1)];

    public static Picture Of(int width, int height, Func<int, int, Color> texel)
    {
        var picture = new Picture(width, height);
        for (int index = 0; index < picture.Texels.Length; index++)
        {
            picture.Texels[index] = texel(index % width, index / width);
        }
        return picture;
    }

    public Picture Map(Func<Color, Color> map) => Of(width, height, (x, y) => map(this[x, y]));

    public Picture UpsideDown() => Of(width, height, (x, y) => this[x, height - 1 - y]);

    public Picture Cut(int left, int first, int columns, int rows) =>
        Of(columns, rows, (x, y) => this[left + x, first + y]);

    public Picture Resized(int columns, int rows) => (columns, rows) == (width, height)
        ? this
        : Of(columns, rows, (x, y) => Bilinear((x + 0.5f) * width / columns, (y + 0.5f) * height / rows));

    Color Bilinear(float x, float y)
    {
        (int left, int first) = ((int)MathF.Floor(x - 0.5f), (int)MathF.Floor(y - 0.5f));
        Color Row(int row) => Color.Lerp(this[left, row], this[left + 1, row], x - 0.5f - left);
        return Color.Lerp(Row(first), Row(first + 1), y - 0.5f - first);
    }
}
