using System;
using System.Globalization;
using System.Text;

namespace Cilc.Patches;

[Patch(typeof(__DTString))]
public static class DTStringPatch
{
    // The parser asks at every literal of a format whether it starts "GMT", which would load ICU. In English and the
    // invariant culture, ASCII text equals as many ASCII letters only if it is those letters.
    public static bool MatchSpecifiedWord(ref __DTString self, string target)
    {
        if (self.Index + target.Length > self.Length) return false;
        ReadOnlySpan<char> text = self.Value.Slice(self.Index, target.Length);
        bool isPlain = self.m_info._isAsciiEqualityOrdinal;
        for (int i = 0; isPlain && i < text.Length; i++) isPlain = char.IsAscii(text[i]) && char.IsAsciiLetter(target[i]);
        return isPlain ? Ascii.EqualsIgnoreCase(text, target) : self.m_info.Compare(text, target, CompareOptions.IgnoreCase) == 0;
    }
}
