using System;
using System.Runtime.InteropServices;

namespace Cilc.Native;

public static class OpenSsl
{
    [DllImport("libSystem.Security.Cryptography.Native.OpenSsl")]
    private static extern int CryptoNative_OpenSslAvailable();

    // Runs before the shim sets OpenSSL up, which would abort without saying what to do.
    public static void Require()
    {
        if (CryptoNative_OpenSslAvailable() == 0)
        {
            Environment.FailFast("No usable version of libssl was found. Cryptography and TLS need OpenSSL: install " +
                "the package libssl3 or openssl-libs, or compile with --static --static-openssl.");
        }
    }
}
