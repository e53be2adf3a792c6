using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Build;

static class Branches
{
    /// <summary>The places of an assembly's #if, #elif and #else branches that no configuration compiles.</summary>
    public static IEnumerable<string> NeverCompiled(AssemblyDefinition assembly) =>
        from path in assembly.Sources
        let text = File.ReadAllText(path)
        where text.Contains("#if")
        from configuration in Configuration.Usual
        let options = new CSharpParseOptions(preprocessorSymbols: assembly.Defines(configuration))
        from branch in CSharpSyntaxTree.ParseText(text, options).GetRoot()
            .DescendantNodes(descendIntoTrivia: true).OfType<BranchingDirectiveTriviaSyntax>()
        group branch.BranchTaken && assembly.IsBuiltIn(configuration)
            by $"{path}:{branch.GetLocation().GetLineSpan().StartLinePosition.Line + 1}" into uses
        where !uses.Contains(true)
        select uses.Key;
}
