using System.Collections.Generic;
using UnityEngine.Rendering;

namespace Vernier
{
    /// <summary>A profiling sampler for each of Vernier's passes, such as "Vernier fast resolve".</summary>
    public static class PassSamplers
    {
        private static readonly Dictionary<(string, string), ProfilingSampler> ByName =
            new Dictionary<(string, string), ProfilingSampler>();

        private static readonly List<ProfilingSampler> InOrder = new List<ProfilingSampler>();

        /// <summary>Those that have run so far. The list only grows.</summary>
        public static IReadOnlyList<ProfilingSampler> All => InOrder;

        internal static ProfilingSampler Of(string owner, string pass)
        {
            if (!ByName.TryGetValue((owner, pass), out ProfilingSampler sampler))
            {
                sampler = new ProfilingSampler($"Vernier {owner.Substring(owner.LastIndexOf('.') + 1)} {pass}");
                ByName.Add((owner, pass), sampler);
                InOrder.Add(sampler);
            }
            return sampler;
        }
    }
}
