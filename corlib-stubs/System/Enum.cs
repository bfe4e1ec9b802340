using System;
using System.Numerics;
using System.Runtime.CompilerServices;

namespace Cilc.Patches;

[Patch(typeof(Enum))]
public static class EnumPatch
{
    // Threads that race here make equal objects, so it does not matter whose is kept.
    public static Enum.EnumInfo<TStorage> GetEnumInfo<TStorage>(RuntimeType enumType, bool getNames)
        where TStorage : struct, INumber<TStorage>
    {
        var entries = Unsafe.As<RuntimeType.CompositeCacheEntry>(enumType.Cache.m_genericCache);
        return Unsafe.As<Enum.EnumInfo<TStorage>>(entries._enumInfo ??= ReadMembers<TStorage>(enumType));
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static unsafe Enum.EnumInfo<TStorage> ReadMembers<TStorage>(RuntimeType enumType)
        where TStorage : struct, INumber<TStorage>
    {
        TypeTable* table = TypeTable.Of(enumType);
        var values = new TStorage[table->Definition->EnumMemberCount];
        var names = new string[values.Length];
        for (int i = 0; i < values.Length; i++)
        {
            EnumMember* member = table->Definition->EnumMembers + i;
            values[i] = Unsafe.ReadUnaligned<TStorage>(&member->Value);
            names[i] = CText.Decode(member->Name)!;
        }
        return new(table->IsFlagsEnum, values, names);
    }
}

[Patch(typeof(Enum.EnumInfo<>))]
public static class EnumInfoPatch<TStorage> where TStorage : struct, INumber<TStorage>
{
    // The compiler has sorted the members, which saves a sort for each storage type.
    [Target(".ctor")]
    public static void Construct(Enum.EnumInfo<TStorage> self, bool isFlags, TStorage[] values, string[] names)
    {
        Unsafe.AsRef(in self.HasFlagsAttribute) = isFlags;
        Unsafe.AsRef(in self.Values) = values;
        Unsafe.AsRef(in self.Names) = names;
        Unsafe.AsRef(in self.ValuesAreSequentialFromZero) = CountsFromZero(values);
    }

    private static bool CountsFromZero(TStorage[] values)
    {
        for (int i = 0; i < values.Length; i++)
        {
            ulong bits = 0;
            Unsafe.WriteUnaligned(ref Unsafe.As<ulong, byte>(ref bits), values[i]);
            if (bits != (ulong)i) return false;
        }
        return true;
    }
}
