using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Cilc;

// Writes a MarshalAs as the FieldMarshal table holds it (ECMA-335 II.23.4), for metadata/types/marshal.c.
public static class NativeTypes
{
    private const int Unspecified = 0x50;

    // SizeParamIndex is negative if it was not given.
    public static byte[] Encode(MarshalAsAttribute marshalAs)
    {
        List<byte> blob = [(byte)marshalAs.Value];
        switch (marshalAs.Value)
        {
            case UnmanagedType.ByValTStr or UnmanagedType.ByValArray:
                AddCompressed(blob, marshalAs.SizeConst);
                if (marshalAs.ArraySubType != 0) AddCompressed(blob, (int)marshalAs.ArraySubType);
                break;
            case UnmanagedType.LPArray:
                AddCompressed(blob, marshalAs.ArraySubType != 0 ? (int)marshalAs.ArraySubType : Unspecified);
                if (marshalAs.SizeParamIndex < 0 && marshalAs.SizeConst == 0) break;
                AddCompressed(blob, int.Max(marshalAs.SizeParamIndex, 0));
                AddCompressed(blob, marshalAs.SizeConst);
                AddCompressed(blob, marshalAs.SizeParamIndex < 0 ? 0 : 1);
                break;
            case UnmanagedType.CustomMarshaler:
                string? marshaler = marshalAs.MarshalType ?? marshalAs.MarshalTypeRef?.AssemblyQualifiedName;
                foreach (string? text in new[] { "", "", marshaler, marshalAs.MarshalCookie })
                {
                    byte[] bytes = Encoding.UTF8.GetBytes(text ?? "");
                    AddCompressed(blob, bytes.Length);
                    blob.AddRange(bytes);
                }
                break;
        }
        return blob.ToArray();
    }

    // II.23.2
    private static void AddCompressed(List<byte> blob, int value)
    {
        if (value > 0x3FFF) blob.AddRange((byte)(value >> 24 | 0xC0), (byte)(value >> 16), (byte)(value >> 8));
        else if (value > 0x7F) blob.Add((byte)(value >> 8 | 0x80));
        blob.Add((byte)value);
    }
}
