using System.Runtime;

namespace Cilc.Patches;

// These are the figures of CoreCLR's own JIT, which a compiled program does not have.
[Patch(typeof(JitInfo))]
public static class JitInfoPatch
{
    public static long GetCompiledILBytes(bool currentThread) => 0;

    public static long GetCompiledMethodCount(bool currentThread) => 0;

    public static long GetCompilationTimeInTicks(bool currentThread) => 0;
}
