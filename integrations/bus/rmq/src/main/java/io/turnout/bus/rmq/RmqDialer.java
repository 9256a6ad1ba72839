package io.turnout.bus.rmq;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Address;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DefaultSaslConfig;
import com.rabbitmq.client.impl.ForgivingExceptionHandler;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.turnout.bus.BusSettings;
import io.turnout.bus.spi.Threads;
import java.io.IOException;
import java.net.Socket;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;

/** Opens the client library's connections. */
final class RmqDialer {
    private static final int HEARTBEAT_SECONDS = 20;
    private static final int MAX_BODY_BYTES = 128 * 1024 * 1024;

    private RmqDialer() {}

    static RmqLink dial(BusSettings settings, Consumer<Throwable> onLost) throws IOException {
        int timeout = (int) Math.min(Integer.MAX_VALUE, settings.timeout().toMillis());
        ConnectionFactory factory = new WrappingFactory(MAX_BODY_BYTES);
        factory.setAutomaticRecoveryEnabled(false);
        factory.setConnectionTimeout(timeout);
        factory.setHandshakeTimeout(timeout);
        factory.setChannelRpcTimeout(timeout);
        factory.setRequestedHeartbeat(HEARTBEAT_SECONDS);
        factory.setThreadFactory(Threads.named("turnout-rmq"));
        factory.setExceptionHandler(new ForgivingExceptionHandler() {
            @Override
            public void handleUnexpectedConnectionDriverException(Connection connection, Throwable cause) {
                // The link reports the loss.
            }
        });
        settings.virtualHost().ifPresent(factory::setVirtualHost);
        if (settings.user() != null) {
            factory.setUsername(settings.user());
            factory.setPassword(Objects.toString(settings.password(), ""));
        }
        boolean secure = settings.scheme().equals("amqps");
        if (secure) {
            secure(factory, settings);
        } else if (settings.tls() != null) {
            throw new IOException("TLS is set, so the address must start with amqps://");
        } else {
            factory.setSocketFactory(new CoalescingSockets());
        }
        AtomicReference<Socket> socket = new AtomicReference<>();
        factory.setSocketConfigurator(factory.getSocketConfigurator().andThen(socket::set));
        try {
            // Deliveries only pass to an inbox, which needs no thread in between.
            Connection connection =
                    factory.newConnection(ImmediateEventExecutor.INSTANCE, nodes(settings, secure ? 5671 : 5672));
            return new RmqLink(connection, requireNonNull(socket.get()), settings, onLost);
        } catch (TimeoutException e) {
            throw new IOException("no AMQP handshake within " + timeout + " ms", e);
        }
    }

    private static void secure(ConnectionFactory factory, BusSettings settings) throws IOException {
        SSLContext context = settings.tls();
        try {
            factory.useSslProtocol(context == null ? SSLContext.getDefault() : context);
        } catch (NoSuchAlgorithmException e) {
            throw new IOException(e);
        }
        factory.enableHostnameVerification();
        if (context != null && settings.password() == null) {
            factory.setSaslConfig(DefaultSaslConfig.EXTERNAL);
        }
    }

    private static List<Address> nodes(BusSettings settings, int usualPort) throws IOException {
        List<Address> nodes = new ArrayList<>(List.of(new Address(settings.host(), settings.port(usualPort))));
        settings.soleParameter("failover").ifPresent(others -> nodes.addAll(List.of(Address.parseAddresses(others))));
        return nodes;
    }
}
