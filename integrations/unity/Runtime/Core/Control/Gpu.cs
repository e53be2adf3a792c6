using System;
using System.Globalization;
using System.Text.RegularExpressions;

namespace Vernier.Core
{
    // What the rules of `auto` say of a GPU.
    internal sealed class Gpu
    {
        private const RegexOptions AnyCase = RegexOptions.IgnoreCase | RegexOptions.CultureInvariant;
        private const string WordStart = "(?<![a-z0-9])";

        private readonly GpuRule rule;
        private readonly GpuClass gpuClass;
        private readonly double speed;

        public Gpu(string name)
        {
            rule = Array.Find(AutoRules.Gpus, each => Matches(name, each));
            gpuClass = Array.Find(AutoRules.Classes, each => each.Name == rule.GpuClass);
            // As in "Mali-G52 MC2" and "Mali-G72 MP3".
            Match cores = Regex.Match(name, WordStart + "m[cp]0*([1-9][0-9]{0,8})", AnyCase);
            speed = rule.Speed * (rule.Cores == 0 ? 1 : cores.Success ? NumberIn(cores) : rule.Cores);
        }

        public string ClassName => gpuClass.Name;
        public bool PrefersHalves => rule.Fp16;

        public float Milliseconds(Upscaler upscaler, Flags flags, Size render, Size display)
        {
            Cost cost = Array.Find(AutoRules.Costs, each =>
                each.Table == gpuClass.Table && each.Upscaler == upscaler &&
                each.SinglePass == flags.Has(Flags.SinglePass));
            double perDisplayPixel = cost.Display + (flags.Has(Flags.ToneMapped) ? 0 : cost.Hdr) +
                (flags.Has(Flags.Sharpen) ? cost.Sharpen : 0);
            double microseconds = 1e-6 * (perDisplayPixel * display.Pixels + cost.Render * render.Pixels);
            return (float)(1e-3 * microseconds * (gpuClass.Stage == "fragment" ? 1 : gpuClass.OtherStage) / speed);
        }

        private static bool Matches(string name, GpuRule rule)
        {
            // The model's number may come after as much as " (TM) X".
            string pattern = WordStart + Regex.Escape(rule.Word) + "(?=(?:[^0-9]{0,7}([0-9]{1,9}))?)";
            for (Match word = Regex.Match(name, pattern, AnyCase); word.Success; word = word.NextMatch())
            {
                if (rule.To == 0 || (NumberIn(word) >= rule.From && NumberIn(word) <= rule.To))
                {
                    return true;
                }
            }
            return false;
        }

        private static int NumberIn(Match match) =>
            match.Groups[1].Success ? int.Parse(match.Groups[1].Value, CultureInfo.InvariantCulture) : 0;
    }

    // The rows of AutoRules. The library's docs/auto.md describes them.

    internal sealed class Rung
    {
        public Upscaler Upscaler;
        public string Passes;
        public double SinglePassUpTo;
    }

    internal sealed class Cost
    {
        public string Table;
        public Upscaler Upscaler;
        public bool SinglePass;
        public double Display;
        public double Render;
        public double Hdr;
        public double Sharpen;
    }

    internal sealed class GpuClass
    {
        public string Name;
        public string Table;
        public string Stage;
        public double OtherStage;
        public string Fetch;
    }

    internal sealed class GpuRule
    {
        public string Word;
        public int From;
        public int To;
        public string GpuClass;
        public double Speed;
        public int Cores;
        public bool Fp16;
    }
}
