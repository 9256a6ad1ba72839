package io.turnout.server.client;

import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.File;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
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
    SSLContext context() throws SSLException {
        SslContextBuilder builder = SslContextBuilder.forClient().sslProvider(SslProvider.JDK);
        if (authorities != null) {
            builder.trustManager(authorities);
        }
        if (certificate != null) {
            builder.keyManager(certificate, key);
        }
        return ((JdkSslContext) builder.build()).context();
    }
}
