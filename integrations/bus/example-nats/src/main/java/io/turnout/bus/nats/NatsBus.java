package io.turnout.bus.nats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nats.client.Connection;
import io.nats.client.ConnectionListener;
import io.nats.client.Dispatcher;
import io.nats.client.Nats;
import io.nats.client.Options;
import io.nats.client.impl.Headers;
import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.bus.Subscription;
import io.turnout.bus.spi.Acknowledgement;
import io.turnout.bus.spi.BrokerBus;
import io.turnout.bus.spi.Inbox;
import io.turnout.bus.spi.Link;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** A fifth bus, at {@code nats://host:4222}. With this class alone, agents, their router and proxies run on NATS. */
public final class NatsBus extends BrokerBus {
    @Override
    public String name() {
        return "nats";
    }

    @Override
    public Set<String> schemes() {
        return Set.of("nats");
    }

    @Override
    public Link<Source, Message> connect(BusSettings settings, Consumer<Throwable> onLost) throws IOException {
        Options.Builder options = Options.builder()
                .server("nats://" + settings.host() + ":" + settings.port(Options.DEFAULT_PORT))
                .connectionTimeout(settings.timeout())
                .noReconnect() // the framework does that
                .connectionListener((connection, event) -> {
                    if (event == ConnectionListener.Events.CLOSED) {
                        onLost.accept(new IOException("NATS closed the connection"));
                    }
                });
        if (settings.user() != null && settings.password() != null) {
            options.userInfo(settings.user(), settings.password());
        }
        try {
            return new NatsLink(Nats.connect(options.build()), settings);
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
    }

    private record NatsLink(Connection nats, BusSettings settings) implements Link<Source, Message> {
        @Override
        public void send(Message message) throws IOException {
            Destination to = message.destination();
            Headers headers = new Headers()
                    .put("key", URLEncoder.encode(to.key(), UTF_8))
                    .put("properties", Base64.getEncoder().encodeToString(message.encodedProperties()));
            try {
                nats.publish(subject(to.exchange(), to.key()) + ".end", headers, message.body());
            } catch (IllegalStateException e) {
                throw new IOException(e);
            }
        }

        @Override
        public Subscription subscribe(Source source, Inbox<Message> inbox) throws IOException {
            // NATS's > needs at least one word, so every subject ends in a spare one.
            String pattern = (subject(source.exchange(), source.isBound() ? source.pattern() : source.queue()) + ".end")
                    .replace("._*", ".*")
                    .replaceFirst("\\._%23\\.end$", ".>");
            if (source.kind() == Source.Kind.SHARED || pattern.contains("._%23.")) {
                throw new IOException("NATS keeps no queues, and takes # only at the end of a pattern");
            }
            Dispatcher dispatcher = nats.createDispatcher(delivery -> {
                String key = URLDecoder.decode(delivery.getHeaders().getFirst("key"), UTF_8);
                byte[] properties =
                        Base64.getDecoder().decode(delivery.getHeaders().getFirst("properties"));
                inbox.put(
                        new Message(new Destination(source.exchange(), key), properties, delivery.getData()),
                        Acknowledgement.NONE);
            });
            dispatcher.subscribe(pattern);
            flush();
            return () -> {
                if (nats.getStatus() != Connection.Status.CLOSED) {
                    nats.closeDispatcher(dispatcher);
                }
            };
        }

        @Override
        public void close() {
            try (nats) {
                if (nats.getStatus() == Connection.Status.CONNECTED) {
                    flush();
                }
            } catch (IOException | InterruptedException e) {
                settings.report(new BusException("NATS did not take leave in good order", e));
            }
        }

        private void flush() throws IOException {
            try {
                nats.flush(settings.timeout());
            } catch (TimeoutException | InterruptedException e) {
                throw new IOException(e);
            }
        }

        /** Marks and escapes each word, since NATS takes no empty one and no spaces. */
        private static String subject(String exchange, String key) {
            return "_" + exchange.replace(".", "_") + "._"
                    + URLEncoder.encode(key, UTF_8).replace(".", "._");
        }
    }
}
