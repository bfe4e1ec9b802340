using System.Threading;

namespace Cilc;

// Around the body of a method marked MethodImplOptions.Synchronized.
public static class Synchronized
{
    public static void Enter(object target) => Monitor.Enter(target);

    public static void Exit(object target) => Monitor.Exit(target);
}
