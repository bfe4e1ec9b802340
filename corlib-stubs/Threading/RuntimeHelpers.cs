using System.Runtime.CompilerServices;

namespace Cilc.Patches;

[Patch(typeof(RuntimeHelpers))]
public static class RuntimeHelpersThreadingPatch
{
    public static int GetHashCode(object o) => Threads.cilc_identity_hash(o);

    public static int TryGetHashCode(object o) => Threads.cilc_existing_identity_hash(o);

    public static bool TryEnsureSufficientExecutionStack() => Threads.cilc_has_sufficient_stack();
}
