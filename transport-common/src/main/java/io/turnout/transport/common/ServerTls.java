package io.turnout.transport.common;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/**
 * TLS 1.2 and 1.3 for any number of listeners, from PEM files that are read once. Safe for any thread.
 *
 * <pre>{@code
 * ServerTls tls = ServerTls.builder(Path.of("server.pem"), Path.of("server.key")).build();
 * WireServer.builder(engine).listen(Amqp.protocol(), address, tls).start();
 * }</pre>
 */
public final class ServerTls {
    /** Those with forward secrecy and authenticated encryption, quickest first. */
    private static final List<String> CIPHERS = List.of(
            "TLS_AES_128_GCM_SHA256",
            "TLS_AES_256_GCM_SHA384",
            "TLS_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256");

    private final SslContext context;
    private final @Nullable CertificateName loginName;

    private ServerTls(SslContext context, @Nullable CertificateName loginName) {
        this.context = context;
        this.loginName = loginName;
    }

    /**
     * Starts the settings.
     *
     * @param certificate the server's certificate, followed by any between it and the authority that clients trust
     * @param key its RSA or EC private key, in PKCS #8 and not encrypted
     */
    public static Builder builder(Path certificate, Path key) {
        return new Builder(certificate, key);
    }

    /** Returns the handler to put first in an accepted socket's pipeline. */
    public SslHandler newHandler(ByteBufAllocator allocator) {
        return new CountedSslHandler(context.newEngine(allocator));
    }

    /** Returns the user whom the peer's verified certificate names. Null if it has none, or certificates are no logins. */
    public @Nullable String certificateLogin(SslHandler handler) {
        if (loginName == null) {
            return null;
        }
        try {
            X509Certificate own =
                    (X509Certificate) handler.engine().getSession().getPeerCertificates()[0];
            return loginName.in(own.getSubjectX500Principal());
        } catch (SSLPeerUnverifiedException none) {
            return null;
        }
    }

    /** The options of TLS. */
    public static final class Builder {
        private final Path certificate;
        private final Path key;
        private @Nullable Path clientAuthority;
        private boolean optional;
        private @Nullable CertificateName loginName;

        private Builder(Path certificate, Path key) {
            this.certificate = certificate;
            this.key = key;
        }

        /** Admits only clients whose certificate comes from one of the authorities in this file. */
        public Builder clientAuthority(Path certificates) {
            clientAuthority = certificates;
            return this;
        }

        /** Admits clients that show no certificate too. One that shows a bad one is still refused. */
        public Builder clientCertificateOptional() {
            optional = true;
            return this;
        }

        /** Lets a client log in, with no password, as the user whom its certificate names. */
        public Builder loginBy(CertificateName name) {
            loginName = name;
            return this;
        }

        /**
         * Reads the files.
         *
         * @throws IllegalArgumentException with one line that names the file and what is wrong with it
         */
        public ServerTls build() {
            if (clientAuthority == null && (optional || loginName != null)) {
                throw new IllegalArgumentException("client certificates need an authority to be checked against");
            }
            List<X509Certificate> chain = new PemFile(certificate).certificates();
            warnUnlessCurrent(chain.get(0));
            SslContextBuilder settings = SslContextBuilder.forServer(
                            new PemFile(key).keyOf(chain.get(0), certificate), chain)
                    .sslProvider(SslProvider.JDK)
                    .protocols("TLSv1.3", "TLSv1.2")
                    .ciphers(CIPHERS);
            if (clientAuthority != null) {
                settings.trustManager(new PemFile(clientAuthority).certificates())
                        .clientAuth(optional ? ClientAuth.OPTIONAL : ClientAuth.REQUIRE);
            }
            try {
                return new ServerTls(settings.build(), loginName);
            } catch (SSLException e) {
                Throwable reason = e.getCause() == null ? e : e.getCause();
                throw new IllegalArgumentException(certificate + ": " + reason.getMessage(), e);
            }
        }

        /** This is no refusal, since a restart must not take away the listeners that still work. */
        private void warnUnlessCurrent(X509Certificate own) {
            try {
                own.checkValidity();
            } catch (CertificateException e) {
                System.getLogger(WireServer.class.getName())
                        .log(
                                System.Logger.Level.WARNING,
                                "{0}: clients will refuse this certificate, which is valid only from {1} to {2}",
                                certificate,
                                own.getNotBefore().toInstant(),
                                own.getNotAfter().toInstant());
            }
        }
    }
}
