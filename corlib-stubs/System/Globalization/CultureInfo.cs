using System.Globalization;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

[Patch(typeof(CultureInfo))]
public static class CultureInfoPatch
{
    [DllImport(Intrinsics.Runtime)] private static extern bool cilc_locale_is_posix();

    // ICU would answer en_US_POSIX for that locale, which .NET takes for the invariant culture.
    public static CultureInfo GetUserDefaultCulture() =>
        !GlobalizationMode.Invariant && !cilc_locale_is_posix() && CultureData.GetDefaultLocaleName(out string? name)
            ? CultureInfo.GetCultureByName(name)
            : CultureInfo.InvariantCulture;
}
