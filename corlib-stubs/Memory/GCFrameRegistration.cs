using System.Runtime;

namespace Cilc.Patches;

// Stacks are scanned whole, so the references in a stack buffer are roots already.
[Patch(typeof(GCFrameRegistration))]
public static unsafe class GCFrameRegistrationPatch
{
    public static void RegisterForGCReporting(GCFrameRegistration* pRegistration) { }

    public static void UnregisterForGCReporting(GCFrameRegistration* pRegistration) { }
}
