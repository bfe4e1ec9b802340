using System.Globalization;

namespace Cilc.Patches;

// CoreLib loads ICU to answer these, in the static constructor of its Settings.
[Patch(typeof(GlobalizationMode))]
public static class GlobalizationModePatch
{
    [Target("get_Invariant")]
    public static bool GetInvariant() => Icu.IsOff;

    [Target("get_InvariantNoLoad")]
    public static bool GetInvariantNoLoad() => Icu.IsOff;

    [Target("get_PredefinedCulturesOnly")]
    public static bool GetPredefinedCulturesOnly() => Icu.Configured.PredefinedCulturesOnly;
}
