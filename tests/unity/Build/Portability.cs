using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;

namespace Build;

/// <summary>
/// Unity has .NET Standard 2.1, of which the SDK knows the types but not their members. So a member must be in 2.0, by
/// name and number of parameters, or else be on a list of those that 2.1 added.
/// </summary>
sealed class Portability
{
    // A type stands for all its members.
    static readonly HashSet<string> AddedIn21 =
    [
        "Matrix4x4", "ReadOnlySpan`1", "Span`1", "Vector2", "Vector4", "Double.IsNormal/1", "HashCode.Combine/2",
        "Math.Clamp/3", "MathF.Log/2", "MathF.Pow/2", "MemoryExtensions.CopyTo/2", "MemoryExtensions.SequenceEqual/2",
        "Single.IsNormal/1",
    ];

    // The compiler uses these, and some attributes, if the library has them, and otherwise does without.
    static readonly HashSet<string> Optional = ["DefaultInterpolatedStringHandler", "RuntimeHelpers.CreateSpan/1"];

    readonly HashSet<string> _types = [], _members = [];

    public Portability(string sdk, string libraries)
    {
        MetadataReader facade = Read($"{libraries}/netstandard.dll"), older = Read($"{sdk}/ref/netstandard.dll");
        _types.UnionWith(facade.ExportedTypes.Select(each => facade.GetString(facade.GetExportedType(each).Name)));
        foreach (TypeDefinition type in older.TypeDefinitions.Select(older.GetTypeDefinition))
        {
            _members.UnionWith(type.GetMethods().Select(older.GetMethodDefinition)
                .Select(each => Member(older, type.Name, each.Name, each.Signature)));
            _members.UnionWith(type.GetFields().Select(older.GetFieldDefinition)
                .Select(each => Member(older, type.Name, each.Name, each.Signature)));
        }
    }

    /// <summary>What an assembly's code uses of .NET that Unity may lack.</summary>
    public IEnumerable<string> Findings(string path)
    {
        MetadataReader reader = Read(path);
        foreach (MemberReference member in reader.MemberReferences.Select(reader.GetMemberReference))
        {
            if (Owner(reader, member.Parent) is { } type && IsOfDotNet(reader, type))
            {
                (string owner, string name) =
                    (reader.GetString(type.Name), Member(reader, type.Name, member.Name, member.Signature));
                bool isKnown = _types.Contains(owner) && (_members.Contains(name) || AddedIn21.Overlaps([owner, name]));
                if (!isKnown && !owner.EndsWith("Attribute") && !Optional.Overlaps([owner, name]))
                {
                    yield return name;
                }
            }
        }
    }

    static MetadataReader Read(string path) => new PEReader([.. File.ReadAllBytes(path)]).GetMetadataReader();

    // Such as Math.Clamp/3.
    static string Member(MetadataReader reader, StringHandle type, StringHandle name, BlobHandle signature)
    {
        BlobReader blob = reader.GetBlobReader(signature);
        SignatureHeader header = blob.ReadSignatureHeader();
        _ = header.IsGeneric ? blob.ReadCompressedInteger() : 0;
        string parameters = header.Kind == SignatureKind.Method ? $"/{blob.ReadCompressedInteger()}" : "";
        return $"{reader.GetString(type)}.{reader.GetString(name)}{parameters}";
    }

    static TypeReference? Owner(MetadataReader reader, EntityHandle parent)
    {
        if (parent.Kind == HandleKind.TypeSpecification)
        {
            BlobReader blob =
                reader.GetBlobReader(reader.GetTypeSpecification((TypeSpecificationHandle)parent).Signature);
            bool isGeneric = blob.ReadSignatureTypeCode() == SignatureTypeCode.GenericTypeInstance;
            parent = isGeneric && blob.ReadSignatureTypeCode() == SignatureTypeCode.TypeHandle ? blob.ReadTypeHandle()
                : default;
        }
        return parent.Kind == HandleKind.TypeReference ? reader.GetTypeReference((TypeReferenceHandle)parent) : null;
    }

    static bool IsOfDotNet(MetadataReader reader, TypeReference type) =>
        Owner(reader, type.ResolutionScope) is { } outer
            ? IsOfDotNet(reader, outer)
            : reader.GetString(type.Namespace).StartsWith("System");
}
