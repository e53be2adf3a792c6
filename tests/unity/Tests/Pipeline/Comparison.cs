using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEngine;

namespace Vernier.Tests;

/// <summary>
/// Follows one camera through a sequence, and scores its part of the screen and the library's picture.
/// </summary>
sealed class Comparison(World world, Camera camera, Reference reference) : IDisposable
{
    public const int Frames = 8;
    const double AllowedDecibels = 0.1;

    // Two wrong pictures could score alike. Rounding to 8 bits leaves two right ones about 50 dB apart.
    const double LeastAgreementDecibels = 40;

    readonly List<(double Package, double Library, double Agreement)> _scores = [];
    Picture[] _last;

    public Comparison(World world, TechniqueChoice technique, Route route, TechniqueSettings settings)
        : this(world, world.Camera,
            new(world, world.Camera, technique, settings) { IsBeforePostProcessing = route != Route.FinalBlit })
    { }

    /// <summary>The mean PSNR against the truth.</summary>
    public double Package => _scores.Average(each => each.Package);
    public double Library => _scores.Average(each => each.Library);

    public bool Holds => Math.Abs(Package - Library) <= AllowedDecibels && Agreement >= LeastAgreementDecibels;

    double Agreement => _scores.Min(each => each.Agreement);

    /// <summary>Call it after each of the world's frames.</summary>
    public void Score(bool isCut = false)
    {
        Rect area = camera.pixelRect;
        Picture target = camera.targetTexture ? camera.targetTexture.Read() : world.Screen;
        Picture shown = target.Cut((int)area.x, (int)area.y, camera.pixelWidth, camera.pixelHeight);
        (Picture library, Picture truth) =
            (reference.Next(isCut), world.Scene.Truth(camera).ToneMapped(reference.Exposure));
        _scores.Add((Pictures.Psnr(shown, truth), Pictures.Psnr(library, truth), Pictures.Psnr(shown, library)));
        _last = [shown, library, truth];
    }

    public Comparison Run(int frames = Frames)
    {
        for (int frame = 0; frame < frames; frame++)
        {
            world.Run();
            Score();
        }
        return this;
    }

    public void Require(string name)
    {
        Pictures.Save(name, _last);
        Console.WriteLine($"      {name}: {this}");
        Check.That(Holds, $"{name} is not the library's picture");
    }

    public override string ToString() => $"{Package:F3} dB, the library {Library:F3} dB, {Agreement:F1} dB apart";

    public void Dispose() => reference.Dispose();
}
