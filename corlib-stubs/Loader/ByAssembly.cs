using System;
using System.Threading;

namespace Cilc;

// Something about each assembly, of which the program may load more. Reading takes no lock; writers must share one.
public unsafe struct ByAssembly<T>
{
    private T?[]? _items;

    public readonly bool IsEmpty => _items is null;

    public T? this[AssemblyIdentity* identity]
    {
        readonly get => _items is { } items && identity->Index < items.Length ? items[identity->Index] : default;
        set
        {
            T?[]? items = _items;
            if (identity->Index >= (items?.Length ?? 0)) Array.Resize(ref items, 2 * identity->Index + 1);
            items![identity->Index] = value;
            Volatile.Write(ref _items, items);
        }
    }
}
