using System;
using System.IO;
using System.Linq;
using System.Text;
using StandIn;
using UnityEngine;

namespace Vernier.Tests;

static class Pictures
{
    /// <summary>In decibels, of linear pictures as an sRGB screen shows them.</summary>
    public static double Psnr(Picture a, Picture b)
    {
        Check.Equal((a.Width, a.Height), (b.Width, b.Height));
        double error = Channels(a).Zip(Channels(b), (x, y) => (double)(x - y) * (x - y)).Average();
        return -10 * Math.Log10(Math.Max(error, 1e-10));
    }

    public static Picture ToneMapped(this Picture picture, float exposure = 1) =>
        picture.Map(color => BuiltInPasses.ToneMap(color, exposure));

    /// <summary>Writes pictures side by side to build/unity/pictures, for people to look at.</summary>
    public static void Save(string name, params Picture[] pictures)
    {
        (int width, int height) = (pictures[0].Width, pictures[0].Height);
        var row = Picture.Of(width * pictures.Length, height, (x, y) => pictures[x / width][x % width, y]).UpsideDown();
        Directory.CreateDirectory("build/unity/pictures");
        File.WriteAllBytes($"build/unity/pictures/{name}.ppm",
            [.. Encoding.ASCII.GetBytes($"P6 {row.Width} {row.Height} 255\n"),
                .. Channels(row).Select(value => (byte)(255 * value + 0.5f))]);
    }

    static float[] Channels(Picture picture)
    {
        var values = new float[3 * picture.Texels.Length];
        for (int index = 0; index < picture.Texels.Length; index++)
        {
            Color shown = BuiltInPasses.EncodeSrgb(picture.Texels[index]);
            (values[3 * index], values[3 * index + 1], values[3 * index + 2]) =
                (Mathf.Clamp01(shown.r), Mathf.Clamp01(shown.g), Mathf.Clamp01(shown.b));
        }
        return values;
    }
}
