package io.turnout.benchmarks.wire;

import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;

/** A self-signed certificate in this directory, made when it is first needed. */
record Certificate(Path directory) {
    Path keyFile() {
        return directory.resolve("key.pem");
    }

    Path file() {
        Path file = directory.resolve("certificate.pem");
        if (Files.notExists(file)) {
            Program.start(
                            "openssl",
                            "req",
                            "-x509",
                            "-newkey",
                            "rsa:2048",
                            "-nodes",
                            "-subj",
                            "/CN=localhost",
                            "-keyout",
                            keyFile(),
                            "-out",
                            file)
                    .output();
        }
        return file;
    }

    SSLContext trust() throws IOException {
        SslContextBuilder client = SslContextBuilder.forClient().sslProvider(SslProvider.JDK);
        return ((JdkSslContext) client.trustManager(file().toFile()).build()).context();
    }
}
