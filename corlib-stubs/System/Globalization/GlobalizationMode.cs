using System;
using System.Globalization;

namespace Cilc.Patches;

// A program built as invariant contains no ICU code. Any other still obeys the environment when it runs.
[Patch(typeof(GlobalizationMode))]
public static class GlobalizationModePatch
{
    private const string Setting = "System.Globalization.Invariant";

    // Apart from CoreLib's Settings, whose static constructor loads ICU.
    private static class Configured
    {
        public static readonly bool Invariant =
            AppContextConfigHelper.GetBooleanConfig(Setting, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT");
    }

    [Target("get_Invariant")]
    public static bool GetInvariant() => Intrinsics.Switch(Setting, false) || GlobalizationMode.Settings.Invariant;

    [Target("get_InvariantNoLoad")]
    public static bool GetInvariantNoLoad() => Intrinsics.Switch(Setting, false) || Configured.Invariant;
}
