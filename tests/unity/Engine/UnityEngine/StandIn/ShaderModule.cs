using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

namespace StandIn;

/// <summary>SPIR-V, with what it declares by name, as Unity's reflection would give it.</summary>
sealed class ShaderModule
{
    public sealed record Resource(string Name, Gpu.DescriptorType Type, (string Name, int Offset)[] Members);

    enum Op
    {
        Name = 5, MemberName = 6, TypeImage = 25, TypeSampler = 26, TypePointer = 32, Variable = 59, Load = 61,
        Decorate = 71, MemberDecorate = 72, SampledImage = 86, ImageSampleImplicitLod = 87, ImageSampleExplicitLod = 88,
    }

    const int HeaderWords = 5, BindingDecoration = 33, OffsetDecoration = 35;

    readonly List<(Op Op, ArraySegment<int> Operands)> _instructions = [];

    public int[] Words { get; }

    /// <summary>In the order of their bindings.</summary>
    public List<Resource> Resources { get; } = [];

    /// <summary>Each texture that is sampled other than by a gather, with the sampler.</summary>
    public HashSet<(string Texture, string Sampler)> Samples { get; } = [];

    /// <summary>
    /// Numbers the bindings from <paramref name="firstBinding"/>, so that two stages can share a set.
    /// </summary>
    public ShaderModule(byte[] spirv, int firstBinding)
    {
        Words = GC.AllocateArray<int>(spirv.Length / sizeof(int), pinned: true);
        Buffer.BlockCopy(spirv, 0, Words, 0, spirv.Length);
        for (int at = HeaderWords; at < Words.Length; at += Words[at] >>> 16)
        {
            _instructions.Add(((Op)(Words[at] & 0xffff), new(Words, at + 1, (Words[at] >>> 16) - 1)));
        }
        var names = All(Op.Name).ToDictionary(each => each[0], each => Text(each[1..]));
        foreach (var decoration in All(Op.Decorate).Where(each => each[1] == BindingDecoration))
        {
            Words[decoration.Offset + 2] = firstBinding + Resources.Count;
            Resources.Add(Describe(decoration[0], names.GetValueOrDefault(decoration[0])));
        }
        var loaded = All(Op.Load).ToDictionary(each => each[1], each => each[2]);
        var pairs = All(Op.SampledImage).ToDictionary(each => each[1]);
        foreach (var pair in All(Op.ImageSampleImplicitLod).Concat(All(Op.ImageSampleExplicitLod))
            .Select(each => pairs[each[2]]))
        {
            Samples.Add((names[loaded[pair[2]]], names[loaded[pair[3]]]));
        }
    }

    IEnumerable<ArraySegment<int>> All(Op op) =>
        _instructions.Where(each => each.Op == op).Select(each => each.Operands);

    static string Text(ArraySegment<int> words) =>
        Encoding.UTF8.GetString(MemoryMarshal.AsBytes(words.AsSpan())).TrimEnd('\0');

    Resource Describe(int variable, string name)
    {
        int pointer = All(Op.Variable).Single(each => each[1] == variable)[0];
        int type = All(Op.TypePointer).Single(each => each[0] == pointer)[2];
        bool Is(Op op) => All(op).Any(each => each[0] == type);
        var members = from member in All(Op.MemberName)
                      from offset in All(Op.MemberDecorate)
                      where member[0] == type && offset[0] == type && offset[1] == member[1]
                          && offset[2] == OffsetDecoration
                      select (Text(member[2..]), offset[3]);
        return new(name, Is(Op.TypeImage) ? Gpu.DescriptorType.Texture
            : Is(Op.TypeSampler) ? Gpu.DescriptorType.Sampler
            : Gpu.DescriptorType.Constants, [.. members]);
    }
}
