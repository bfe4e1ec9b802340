using System;
using System.Text;

namespace Cilc.Patches;

[Patch(typeof(EncodingTable))]
public static class EncodingTablePatch
{
    // The search is short. CoreLib's cache of it would put Hashtable in every program that uses the console.
    public static int GetCodePageFromName(string name)
    {
        ArgumentNullException.ThrowIfNull(name);
        return EncodingTable.InternalGetCodePageFromName(name);
    }
}
