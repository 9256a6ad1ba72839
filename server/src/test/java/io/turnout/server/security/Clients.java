package io.turnout.server.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DefaultSaslConfig;
import io.turnout.server.Endpoint;
import io.turnout.server.TurnoutServer;
import io.turnout.server.config.ConfigFile;
import io.turnout.server.notation.Addresses;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;

/** Starts servers, and dials them on loopback. */
final class Clients {
    static final String HOST = "127.0.0.1";

    private Clients() {}

    static TurnoutServer serve(Path directory, String toml) throws IOException {
        return TurnoutServer.start(ConfigFile.read(Files.writeString(directory.resolve("turnout.toml"), toml))
                .inMemory()
                .listen(Endpoint.AMQP, Addresses.loopback(0))
                .listen(Endpoint.STOMP, Addresses.loopback(0)));
    }

    static ConnectionFactory amqp(int port, String user, String password) {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost(HOST);
        factory.setPort(port);
        factory.setUsername(user);
        factory.setPassword(password);
        factory.setAutomaticRecoveryEnabled(false);
        factory.setHandshakeTimeout(60_000);
        return factory;
    }

    /** Logs in with the certificate alone. */
    static ConnectionFactory external(int port, SSLContext tls) {
        ConnectionFactory factory = amqp(port, "", "");
        factory.useSslProtocol(tls);
        factory.setSaslConfig(DefaultSaslConfig.EXTERNAL);
        return factory;
    }

    /** A STOMP client that has sent CONNECT with these headers. */
    record Stomp(Socket socket) implements AutoCloseable {
        static Stomp connect(SocketFactory sockets, int port, String headers) throws IOException {
            Socket socket = sockets.createSocket(HOST, port);
            socket.setSoTimeout(60_000);
            return new Stomp(socket).send("CONNECT\naccept-version:1.2\nhost:/\n" + headers + "\n");
        }

        static Stomp logIn(int port, String user, String password) throws IOException {
            return connect(SocketFactory.getDefault(), port, "login:" + user + "\npasscode:" + password + "\n");
        }

        Stomp send(String frame) throws IOException {
            socket.getOutputStream().write((frame + "\0").getBytes(UTF_8));
            return this;
        }

        /** Returns the next frame, which is empty once the server has closed. */
        String read() throws IOException {
            ByteArrayOutputStream frame = new ByteArrayOutputStream();
            InputStream in = socket.getInputStream();
            for (int next = in.read(); next > 0; next = in.read()) {
                frame.write(next);
            }
            return frame.toString(UTF_8).stripLeading();
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
