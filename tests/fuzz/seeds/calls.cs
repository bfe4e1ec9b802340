// Delegates, function pointers and native code.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

public delegate Point Mover(Point point, ref int steps);
public struct Point { public float X, Y; public long Id; public int Hash() => (int)Id; }
public struct Large { public Point A, B; }

public unsafe class Calls
{
    [DllImport("libc", SetLastError = true)] static extern nint write(int file, byte* bytes, nint count);
    [DllImport("shapes", EntryPoint = "move")] static extern Point Move(Point point, Large large, bool flag, string name);
    [UnmanagedCallersOnly] static Point Callback(Point point, short step) => point;
    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "Id")] static extern ref long IdOf(ref Point point);
    [ModuleInitializer] internal static void Start() => write(1, null, 0);

    static Point Stay(Point point, ref int steps) => Move(point, default, steps > 0, "name");
    public virtual Point Go(Point point, ref int steps) => point;

    Point Delegates(Point point, int steps)
    {
        Mover mover = steps > 0 ? new Mover(Stay) : Go;
        mover += Stay;
        Func<int> hash = point.Hash;
        steps = hash();
        return mover(point, ref steps);
    }

    static long Pointers(Point point, int steps)
    {
        delegate*<Point, ref int, Point> managed = &Stay;
        delegate* unmanaged<Point, short, Point> native = &Callback;
        point = native(managed(point, ref steps), 2);
        return IdOf(ref point);
    }
}
