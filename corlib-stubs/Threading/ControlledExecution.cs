using System;
using System.Runtime;
using System.Threading;

namespace Cilc.Patches;

#pragma warning disable SYSLIB0046 // The class is obsolete.
[Patch(typeof(ControlledExecution))]
public static class ControlledExecutionPatch
{
    public static void Run(Action action, CancellationToken cancellationToken) =>
        throw new PlatformNotSupportedException("cilc does not support ControlledExecution.Run.");
}
