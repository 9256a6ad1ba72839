package io.turnout.transport.stomp;

import io.netty.channel.ChannelPipeline;
import io.turnout.transport.common.Protocol;
import io.turnout.transport.common.connection.Connection;
import io.turnout.transport.stomp.internal.session.StompConnection;
import io.turnout.transport.stomp.internal.websocket.Origins;
import io.turnout.transport.stomp.internal.websocket.WebSocketFraming;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * STOMP 1.0, 1.1 and 1.2, in RabbitMQ's and ActiveMQ's dialects at once.
 *
 * <pre>{@code
 * WireServer.builder(engine).listen(Stomp.protocol(), address).start();
 * }</pre>
 */
public final class Stomp {
    private Stomp() {}

    /** Returns STOMP over TCP, named {@code stomp}. */
    public static Protocol protocol() {
        return builder().protocol();
    }

    /** Returns STOMP over WebSocket, named {@code stomp-ws}, for pages served from this machine. */
    public static Protocol webSocket() {
        return builder().webSocket();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** The options of a STOMP listener. */
    public static final class Builder {
        private @Nullable String defaultVirtualHost;
        private Origins origins = Origins.of(List.of());

        private Builder() {}

        /** Names the virtual host for clients whose {@code host} header names none. A sole one needs no naming. */
        public Builder defaultVirtualHost(String name) {
            defaultVirtualHost = name;
            return this;
        }

        /**
         * Lists the pages that may open a WebSocket, such as {@code https://app.example}, or {@code *} for all. With an
         * empty list, which is the default, they are the pages on this machine's loopback addresses.
         *
         * @throws IllegalArgumentException if an entry is not an origin
         */
        public Builder allowedOrigins(List<String> allowed) {
            origins = Origins.of(allowed);
            return this;
        }

        /** Returns STOMP over TCP, named {@code stomp}. */
        public Protocol protocol() {
            return new OverTcp(defaultVirtualHost);
        }

        /** Returns STOMP over WebSocket, named {@code stomp-ws}. */
        public Protocol webSocket() {
            return new OverWebSocket(defaultVirtualHost, origins);
        }
    }

    private record OverTcp(@Nullable String defaultVirtualHost) implements Protocol {
        @Override
        public String name() {
            return "stomp";
        }

        @Override
        public Connection newConnection() {
            return new StompConnection(defaultVirtualHost, false);
        }
    }

    private record OverWebSocket(@Nullable String defaultVirtualHost, Origins origins) implements Protocol {
        @Override
        public String name() {
            return "stomp-ws";
        }

        @Override
        public Connection newConnection() {
            return new StompConnection(defaultVirtualHost, true);
        }

        @Override
        public void addFraming(ChannelPipeline pipeline) {
            WebSocketFraming.addTo(pipeline, origins);
        }
    }
}
