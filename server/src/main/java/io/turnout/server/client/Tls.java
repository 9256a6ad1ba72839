package io.turnout.server.client;

import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.File;
import java.io.IOException;
import java.nio.file.AccessMode;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The PEM files of a TLS client.
 *
 * @param authorities the certificates to trust, in place of the system's
 * @param certificate the client's own certificate, if the broker asks for one
 * @param key that certificate's private key, in PKCS #8
 */
public record Tls(
        @Nullable File authorities,
        @Nullable File certificate,
        @Nullable File key) {
    SSLContext context() throws IOException {
        SslContextBuilder builder = SslContextBuilder.forClient().sslProvider(SslProvider.JDK);
        if (authorities != null) {
            builder.trustManager(readable(authorities));
        }
        if (certificate != null) {
            builder.keyManager(readable(certificate), key == null ? null : readable(key));
        }
        return ((JdkSslContext) builder.build()).context();
    }

    /** Netty says of a file that it cannot open that its contents are not valid. */
    private static File readable(File file) throws IOException {
        Path path = file.toPath();
        path.getFileSystem().provider().checkAccess(path, AccessMode.READ);
        return file;
    }
}
