package io.turnout.server.security;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/** An authority and a server's certificate, which it writes to {@code ca.pem}, {@code server.pem} and {@code server.key}. */
final class Pki {
    final Path directory;
    private final X509Bundle authority;

    Pki(Path directory) throws Exception {
        this.directory = Files.createDirectories(directory);
        authority = new CertificateBuilder()
                .subject("CN=authority")
                .setIsCertificateAuthority(true)
                .buildSelfSigned();
        Files.writeString(directory.resolve("ca.pem"), authority.getCertificatePEM());
        issue("server", new CertificateBuilder().subject("CN=server").addSanIpAddress("127.0.0.1"));
    }

    /** Writes {@code FILE.pem} and {@code FILE.key}. */
    X509Bundle issue(String file, CertificateBuilder certificate) throws Exception {
        X509Bundle issued = certificate.buildIssuedBy(authority);
        Files.writeString(directory.resolve(file + ".pem"), issued.getCertificatePEM());
        Files.writeString(directory.resolve(file + ".key"), issued.getPrivateKeyPEM());
        return issued;
    }

    SSLContext clientNamed(String subject) throws Exception {
        return client(issue("client", new CertificateBuilder().subject(subject)));
    }

    /** Returns a client that trusts the server, and shows this certificate unless it is null. */
    SSLContext client(X509Bundle own) throws Exception {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(
                own == null ? null : own.toKeyManagerFactory().getKeyManagers(),
                new TrustManager[] {authority.toTrustManager()},
                null);
        return context;
    }
}
