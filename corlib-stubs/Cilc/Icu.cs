using System;
using System.Globalization;

namespace Cilc;

// Loading ICU takes several times as long as the rest of a small program, so it waits for the first call that needs it.
public static class Icu
{
    private const string InvariantSetting = "System.Globalization.Invariant";

    public static class Configured
    {
        public static readonly bool Invariant =
            AppContextConfigHelper.GetBooleanConfig(InvariantSetting, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT");

        public static readonly bool PredefinedCulturesOnly = AppContextConfigHelper.GetBooleanConfig(
            "System.Globalization.PredefinedCulturesOnly", "DOTNET_SYSTEM_GLOBALIZATION_PREDEFINED_CULTURES_ONLY",
            Invariant);
    }

    // A program built as invariant contains no ICU code. Any other still obeys the environment when it runs.
    public static bool IsOff => Intrinsics.Switch(InvariantSetting, false) || Configured.Invariant;

    // Every call into the class library's ICU shim starts with this, also those that do the loading.
    public static void Load() => _ = GlobalizationMode.Settings.Invariant;
}
