using System;
using static Vernier.Core.Numbers.ControllerOptions;

namespace Vernier.Core
{
    /// <summary>Gives the options that are zero their values.</summary>
    public enum ControllerPreset
    {
        /// <summary>60 frames a second, scale 0.5 to 0.85.</summary>
        Middle,
        /// <summary>30 frames a second, scale 0.34 to 0.7, and a wider margin.</summary>
        Low,
        /// <summary>60 frames a second, scale 0.5 to 1, and a narrower margin.</summary>
        High,
    }

    /// <summary>A scale is render size over display size. All but the display size may be left at zero.</summary>
    public struct ControllerOptions
    {
        public const int MaxSteps = 64;

        public Size DisplaySize { get; set; }
        public ControllerPreset Preset { get; set; }
        public float FramesPerSecond { get; set; }
        /// <summary>No size is less than a third of the display's, whatever this says.</summary>
        public float MinScale { get; set; }
        public float MaxScale { get; set; }
        /// <summary>The share of the budget that is left free, up to 0.5. Noise adds to it.</summary>
        public float Margin { get; set; }
        /// <summary>A climb must leave this share of the time free as well, up to 0.5.</summary>
        public float Hysteresis { get; set; }
        /// <summary>No climb for this long after a drop, up to 60.</summary>
        public float CooldownSeconds { get; set; }
        /// <summary>Both sides are multiples of this, or the display's own. 0 means 2.</summary>
        public int Alignment { get; set; }
        /// <summary>Use only this many sizes, from 2 to <see cref="MaxSteps"/>. 0 means any size.</summary>
        public int Steps { get; set; }
        /// <summary>The GPU's times include the wait for the display, so the size must be found by trying.</summary>
        public bool TimesIncludeVsync { get; set; }

        // With the zeros filled in. It throws if an option is out of its range.
        internal readonly ControllerOptions Completed()
        {
            const int LargestAlignment = 16384;
            Require(!DisplaySize.IsEmpty, "DisplaySize is empty.");
            Require(Preset >= 0 && (int)Preset < Presets.Length, "Preset is not one of the presets.");
            Require(Steps == 0 || (Steps >= 2 && Steps <= MaxSteps), "Steps must lie between 2 and MaxSteps, or be 0.");
            Require(Alignment >= 0 && Alignment <= LargestAlignment,
                "Alignment is negative, or larger than any display.");

            ControllerOptions preset = Presets[(int)Preset];
            ControllerOptions all = this;
            all.FramesPerSecond = Read(FramesPerSecond, nameof(FramesPerSecond), preset.FramesPerSecond, 0.1f, 10000);
            all.Margin = Read(Margin, nameof(Margin), preset.Margin, 0, 0.5f);
            all.Hysteresis = Read(Hysteresis, nameof(Hysteresis), preset.Hysteresis, 0, 0.5f);
            all.CooldownSeconds = Read(CooldownSeconds, nameof(CooldownSeconds), preset.CooldownSeconds, 0, 60);
            // A bound that is given moves the preset's other bound out of its way.
            float presetMin = MaxScale > 0 ? Math.Min(preset.MinScale, MaxScale) : preset.MinScale;
            all.MinScale = Read(MinScale, nameof(MinScale), presetMin, 0, 1);
            all.MaxScale = Read(MaxScale, nameof(MaxScale), Math.Max(preset.MaxScale, all.MinScale), 0, 1);
            Require(all.MinScale <= all.MaxScale, "MinScale is more than MaxScale.");
            all.Alignment = Alignment == 0 ? DefaultAlignment : Alignment;
            return all;
        }

        private static float Read(float value, string name, float preset, float least, float most)
        {
            value = value == 0 ? preset : value;
            return value >= least && value <= most
                ? value
                : throw new ArgumentException($"{name} is {value}; it must lie between {least} and {most}, or be 0.");
        }

        private static void Require(bool condition, string fault)
        {
            if (!condition)
            {
                throw new ArgumentException(fault);
            }
        }
    }
}
