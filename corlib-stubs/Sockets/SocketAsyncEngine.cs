extern alias sockets;

using System;
using static Cilc.Threads;
using Engine = sockets::System.Net.Sockets.SocketAsyncEngine;
using Error = sockets::Interop.Error;
using Sys = sockets::Interop.Sys;

namespace Cilc.Patches;

// The engine shares its watch with the thread pool's idle workers: see runtime/threads/socket_watch.h.
[Patch(typeof(Engine))]
public static unsafe class SocketAsyncEnginePatch
{
    // Of the buffer that an engine makes.
    private const int Capacity = 1024;

    private static Engine? s_lender;

    public static void EventLoop(Engine self)
    {
        try
        {
            // Inline completions run the program's code, which an idle worker must not. There is only one watch.
            bool lends = !Engine.InlineSocketCompletionsEnabled && Engine.s_engines.Length == 1;
            if (lends)
            {
                s_lender = self;
                LowLevelLifoSemaphorePatch.s_pollSockets = &Poll;
            }
            while (true)
            {
                int count = Capacity;
                Error error = Sys.WaitForSocketEvents(self._port, self._buffer, &count);
                if (error != Error.SUCCESS)
                    throw new sockets::System.Net.InternalException(error);
                HandOut(self, count);
                if (lends)
                    cilc_lend_socket_watch();
            }
        }
        catch (Exception e)
        {
            Fail(e);
        }
    }

    private static void Poll()
    {
        if (!cilc_borrow_socket_watch())
            return;
        try
        {
            Engine engine = s_lender!;
            HandOut(engine, cilc_poll_sockets(engine._port, engine._buffer, Capacity));
        }
        catch (Exception e)
        {
            Fail(e);
        }
        cilc_return_socket_watch();
    }

    private static void HandOut(Engine engine, int count)
    {
        if (new Engine.SocketEventHandler(engine).HandleSocketEvents(count))
            engine.EnsureWorkerScheduled();
    }

    private static void Fail(Exception e) =>
        Environment.FailFast($"Exception thrown from SocketAsyncEngine event loop: {e}", e);
}
