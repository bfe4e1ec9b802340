using System;
using System.IO;

namespace Cilc.Patches;

// Every culture writes a whole number that is not negative the same way, and finding the current one may load ICU.
[Patch(typeof(TextWriter))]
public static class TextWriterPatch
{
    public static void Write(TextWriter self, int value) => self.Write(value.ToString(ProviderFor(self, value < 0)));

    public static void Write(TextWriter self, long value) => self.Write(value.ToString(ProviderFor(self, value < 0)));

    public static void Write(TextWriter self, uint value) => self.Write(value.ToString(ProviderFor(self, false)));

    public static void Write(TextWriter self, ulong value) => self.Write(value.ToString(ProviderFor(self, false)));

    // Another class may override the property, and would see that it was not read.
    private static IFormatProvider? ProviderFor(TextWriter writer, bool isNegative) =>
        !isNegative && writer.GetType() == typeof(StreamWriter) ? null : writer.FormatProvider;
}
