package io.turnout.server.client;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DefaultSaslConfig;
import com.rabbitmq.client.SaslMechanism;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Where an AMQP broker is, and how to log in to it. */
public final class RemoteBroker {
    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;
    private static final int MAX_BODY_BYTES = 512 << 20;

    private final ConnectionFactory factory = new ConnectionFactory();

    /**
     * Describes a broker. With {@code tls}, its certificate and name are checked.
     *
     * @param user null to log in by the client's certificate where the broker offers that, and otherwise as guest
     */
    public RemoteBroker(
            String host, int port, @Nullable String user, String password, String virtualHost, @Nullable Tls tls)
            throws IOException {
        factory.setHost(host);
        factory.setPort(port);
        factory.setUsername(user == null ? ConnectionFactory.DEFAULT_USER : user);
        factory.setPassword(password);
        factory.setVirtualHost(virtualHost);
        factory.setConnectionTimeout(CONNECT_TIMEOUT_MILLIS);
        factory.setMaxInboundMessageBodySize(MAX_BODY_BYTES);
        // Reconnecting would hide that messages were missed.
        factory.setAutomaticRecoveryEnabled(false);
        if (tls != null) {
            factory.useSslProtocol(tls.context());
            factory.enableHostnameVerification();
            if (user == null && tls.certificate() != null) {
                factory.setSaslConfig(RemoteBroker::preferCertificate);
            }
        }
    }

    /**
     * Reads {@code amqp[s]://[USER[:PASSWORD]@]HOST[:PORT][/VHOST]}. The client library's own reader would trust any
     * certificate, take a closing slash for an empty virtual host, and quote the password in its errors.
     *
     * @param defaultPassword for a URL that has none
     */
    public static RemoteBroker at(String url, String defaultPassword, Tls tls) throws IOException {
        URI uri = parse(url);
        boolean secure = uri.getScheme().equals("amqps");
        String[] login = uri.getRawUserInfo() == null
                ? new String[0]
                : uri.getRawUserInfo().split(":", 2);
        return new RemoteBroker(
                uri.getHost(),
                uri.getPort(), // the library takes -1 for the scheme's usual port
                login.length > 0 ? decode(login[0]) : null,
                login.length > 1 ? decode(login[1]) : defaultPassword,
                uri.getPath().length() > 1 ? uri.getPath().substring(1) : ConnectionFactory.DEFAULT_VHOST,
                secure ? tls : null);
    }

    String virtualHost() {
        return factory.getVirtualHost();
    }

    Connection connect(String clientName) throws IOException {
        try {
            return factory.newConnection(clientName);
        } catch (IOException | TimeoutException e) {
            throw Refusals.explain("cannot connect to " + this, e);
        }
    }

    @Override
    public String toString() {
        return factory.getHost() + ":" + factory.getPort();
    }

    private static SaslMechanism preferCertificate(String[] offered) {
        SaslMechanism certificate = DefaultSaslConfig.EXTERNAL.getSaslMechanism(offered);
        return certificate != null ? certificate : DefaultSaslConfig.PLAIN.getSaslMechanism(offered);
    }

    private static URI parse(String url) {
        String expected =
                "the URL must be amqp://USER:PASSWORD@HOST:PORT/VHOST or amqps://..., with %XX for special characters";
        try {
            URI uri = new URI(url);
            boolean amqp = "amqp".equals(uri.getScheme()) || "amqps".equals(uri.getScheme());
            if (!amqp
                    || uri.getHost() == null
                    || uri.getRawAuthority().endsWith(":")
                    || uri.getQuery() != null
                    || uri.getFragment() != null) {
                throw new IllegalArgumentException(expected);
            }
            return uri;
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(expected, e);
        }
    }

    private static String decode(String part) {
        return URLDecoder.decode(part.replace("+", "%2B"), StandardCharsets.UTF_8);
    }
}
