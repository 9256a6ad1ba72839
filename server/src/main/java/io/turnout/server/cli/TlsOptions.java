package io.turnout.server.cli;

import io.turnout.server.client.Tls;
import java.io.File;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The files that a TLS connection to a broker may need. */
final class TlsOptions {
    @Option(
            names = "--ca-cert",
            paramLabel = "PEM",
            description = "For TLS: trusts these certificates in place of the system's.")
    @Nullable
    File authorities;

    @Option(names = "--cert", paramLabel = "PEM", description = "For TLS: the client's certificate.")
    @Nullable
    File certificate;

    @Option(names = "--cert-key", paramLabel = "PEM", description = "Its private key, in PKCS #8.")
    @Nullable
    File key;

    boolean given() {
        return authorities != null || certificate != null || key != null;
    }

    Tls files(TurnoutCommand command) {
        command.refuseIf((certificate == null) != (key == null), "--cert and --cert-key go together");
        return new Tls(authorities, certificate, key);
    }
}
