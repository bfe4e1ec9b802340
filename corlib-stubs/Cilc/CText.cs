using System.Runtime.InteropServices;
using System.Text;

namespace Cilc;

// Text as C has it: UTF-8 with a terminator.
public static unsafe class CText
{
    public static string? Decode(byte* text) => Marshal.PtrToStringUTF8((nint)text);

    public static byte[] Encode(string text) => Encoding.UTF8.GetBytes(text + "\0");
}
