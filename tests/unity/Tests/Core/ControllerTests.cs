using System;
using System.Collections.Generic;
using Vernier.Core;

namespace Vernier.Tests.Core;

/// <summary>The package's controller beside the library's, on the times of one made-up game.</summary>
static unsafe class ControllerTests
{
    [Test]
    static void DecidesAsTheLibraryDoes()
    {
        HashSet<Limit> limits = [];
        int changes = 0;
        for (int seed = 0; seed < 40; seed++)
        {
            changes += Play(new Random(seed), limits);
        }
        Check.Equal(limits.Count, Enum.GetValues<Limit>().Length);
        Check.That(changes > 1000);
    }

    [Test]
    static void RefusesWhatTheLibraryDoes()
    {
        var good = new ControllerOptions { DisplaySize = new(1280, 720) };
        var controller = new Controller(good);
        foreach ((ControllerOptions options, string cause) in new[]
        {
            (good with { DisplaySize = default }, "DisplaySize"),
            (good with { Preset = (ControllerPreset)3 }, "Preset"),
            (good with { FramesPerSecond = float.NaN }, "FramesPerSecond"),
            (good with { MinScale = 0.9f, MaxScale = 0.5f }, "MinScale"),
            (good with { MaxScale = 1.5f }, "MaxScale"),
            (good with { Margin = 0.6f }, "Margin"),
            (good with { Hysteresis = -1 }, "Hysteresis"),
            (good with { CooldownSeconds = 61 }, "CooldownSeconds"),
            (good with { Steps = 1 }, "Steps"),
            (good with { Steps = ControllerOptions.MaxSteps + 1 }, "Steps"),
            (good with { Alignment = -2 }, "Alignment"),
        })
        {
            Library.ControllerDesc desc = DescOf(options);
            nint library;
            Check.That(Library.CreateController(&desc, 0, &library) != 0, cause);
            Check.Contains(Check.Throws<ArgumentException>(() => controller.Configure(options)).Message, cause);
            Check.Equal(controller.MaxSize, new Size(1088, 612));
        }
    }

    [Test]
    static void AFrameAllocatesNothing()
    {
        var controller = new Controller(new ControllerOptions { DisplaySize = new(1280, 720) });
        long frame = 0;
        void Run()
        {
            for (int count = 0; count < 300; count++)
            {
                Size size = controller.RenderSize(++frame);
                controller.Report(frame, size.Width * (count < 100 ? 0.03f : 0.01f), 5);
                Check.That(frame < 2 || controller.Limit != Limit.Unknown);
            }
        }
        Run();
        Check.AllocatesNothing(Run);
    }

    // Returns how often the size changed.
    static int Play(Random random, HashSet<Limit> limits)
    {
        ControllerOptions options = RandomOptions(random);
        Library.ControllerDesc desc = DescOf(options);
        nint library;
        Check.Equal(Library.CreateController(&desc, 0, &library), 0);
        var controller = new Controller(options);
        Queue<(long Frame, float Gpu, float Cpu)> inFlight = [];
        (int delay, float noise, float load, float cpu) = (random.Next(5), random.Between(0, 0.15f), 1, 5);
        (int changes, Size last) = (0, default);
        for (long frame = 1; frame < 1500; frame += random.Chance(0.003) ? 80 : 1)
        {
            if (random.Chance(0.002))
            {
                desc = DescOf(options = RandomOptions(random));
                Library.Configure(library, &desc);
                controller.Configure(options);
            }
            if (random.Chance(0.01))
            {
                float headroom = random.OneOf(1, float.NaN, random.Between(-0.2f, 0.5f));
                Library.SetHeadroom(library, headroom);
                controller.SetThermalHeadroom(headroom);
            }
            Size size;
            Library.RenderSize(library, frame, &size);
            Check.Equal(controller.RenderSize(frame), size);
            CompareStatus(controller, library);
            limits.Add(controller.Limit);
            (changes, last) = (changes + (size == last ? 0 : 1), size);

            load = random.Chance(0.01) ? random.Between(0.4f, 3.5f) : load * random.Between(0.998f, 1.002f);
            cpu = random.Chance(0.005) ? random.OneOf(0, 5, 5, 25, 45) : cpu;
            float share = (float)size.Width * size.Height / options.DisplaySize.Width / options.DisplaySize.Height;
            float gpu = load * (4 + 18 * share) * random.Between(1 - noise, 1 + noise);
            gpu = random.Chance(0.02) ? random.OneOf(3 * gpu, 0, -1, float.NaN, 1e6f) : gpu;
            inFlight.Enqueue((frame - (random.Chance(0.01) ? 3 : 0), gpu, cpu * random.Between(0.95f, 1.05f)));
            if (inFlight.Count > delay)
            {
                (long Frame, float Gpu, float Cpu) done = inFlight.Dequeue();
                Library.Report(library, Math.Max(done.Frame, 0), done.Gpu, done.Cpu);
                controller.Report(done.Frame, done.Gpu, done.Cpu);
            }
        }
        Library.DestroyController(library);
        return changes;
    }

    static void CompareStatus(Controller controller, nint library)
    {
        Library.ControllerStatus status;
        Library.GetStatus(library, &status);
        Check.Equal((controller.LatestSize, controller.MinSize, controller.MaxSize),
            (status.Size, status.MinSize, status.MaxSize));
        Check.Equal((controller.Limit, controller.IgnoredTimes), (status.Limit, status.IgnoredTimes));
        Check.Near(controller.BudgetMilliseconds, status.Budget, 1e-5);
        Check.Near(controller.AimMilliseconds, status.Aim, 1e-5);
    }

    static ControllerOptions RandomOptions(Random random) => new()
    {
        DisplaySize = new(random.Next(300, 3000), random.Next(300, 2000)),
        Preset = random.OneOf(Enum.GetValues<ControllerPreset>()),
        FramesPerSecond = random.OneOf(0, 0, 45),
        MinScale = random.OneOf(0, 0, 0.1f, 0.6f),
        MaxScale = random.OneOf(0, 0, 0.6f, 1),
        Margin = random.OneOf(0, 0.1f),
        Hysteresis = random.OneOf(0, 0.08f),
        CooldownSeconds = random.OneOf(0, 0.5f),
        Alignment = random.OneOf(0, 1, 8, 64),
        Steps = random.OneOf(0, 0, 2, 7, ControllerOptions.MaxSteps),
        TimesIncludeVsync = random.Chance(0.3),
    };

    static Library.ControllerDesc DescOf(ControllerOptions options) => new(
        options.DisplaySize, options.Preset, options.FramesPerSecond, options.MinScale, options.MaxScale, default,
        options.Margin, options.Hysteresis, options.CooldownSeconds, options.Alignment, options.Steps,
        options.TimesIncludeVsync);
}
