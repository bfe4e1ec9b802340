extern alias console;

using System;
using Microsoft.Win32.SafeHandles;
using Console = console::System.Console;
using ConsolePal = console::System.ConsolePal;

namespace Cilc.Patches;

[Patch(typeof(ConsolePal))]
public static class ConsolePalPatch
{
    // Setting up starts a thread for signals, which only a terminal needs. Whatever else needs it sets up for itself.
    public static void WriteFromConsoleStream(SafeFileHandle fd, ReadOnlySpan<byte> buffer)
    {
        bool hasTerminal = !Console.IsOutputRedirected || !Console.IsInputRedirected;
        if (hasTerminal) ConsolePal.EnsureConsoleInitialized();
        lock (Console.Out) ConsolePal.Write(fd, buffer, mayChangeCursorPosition: hasTerminal);
    }
}
