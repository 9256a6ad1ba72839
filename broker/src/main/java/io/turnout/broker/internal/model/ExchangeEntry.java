package io.turnout.broker.internal.model;

import static io.turnout.broker.spi.ReplyCode.COMMAND_INVALID;

import io.turnout.broker.internal.loop.TimeSlice;
import io.turnout.broker.spi.BrokerException;
import io.turnout.engine.Binding;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import java.util.Iterator;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One of the engine's exchanges, with what AMQP adds to it. */
public final class ExchangeEntry extends Resource {
    public static final String ALTERNATE = "alternate-exchange";
    public static final String RESERVED_PREFIX = "amq.";

    /**
     * How an exchange was declared.
     *
     * @param embedded whether the application or the engine made it, so that only its type is known
     */
    public record Settings(
            boolean durable,
            boolean autoDelete,
            boolean internal,
            @Nullable String alternate,
            boolean embedded) {
        static final Settings EMBEDDED = new Settings(true, false, false, null, true);
    }

    public final Exchange exchange;
    public final Settings settings;
    /** Concurrent only so that a listing can keep its iterator from one turn to the next. */
    public final Set<BindingEntry> outgoing = ConcurrentHashMap.newKeySet();

    public long published;
    private @Nullable Iterator<BindingEntry> toUnbind;

    ExchangeEntry(Host host, Exchange exchange, Settings settings) {
        super(host, exchange.name());
        this.exchange = exchange;
        this.settings = settings;
    }

    public static ExchangeType parseType(String type) {
        return switch (type) {
            case "direct" -> ExchangeType.DIRECT;
            case "topic" -> ExchangeType.TOPIC;
            case "fanout" -> ExchangeType.FANOUT;
            case "headers" -> ExchangeType.HEADERS;
            default -> throw new BrokerException(COMMAND_INVALID, "unknown exchange type '" + type + "'");
        };
    }

    public String type() {
        return exchange.type().name().toLowerCase(Locale.ROOT);
    }

    public void routeToAlternate() {
        if (settings.alternate() != null) {
            exchange.setAlternate(settings.alternate());
        }
    }

    public void requireEquivalent(String type, Settings declared) {
        requireSame("type", type, type());
        if (!settings.embedded() || name.startsWith(RESERVED_PREFIX)) {
            requireSame("durable", declared.durable(), settings.durable());
        }
        requireSame("auto_delete", declared.autoDelete(), settings.autoDelete());
        requireSame("internal", declared.internal(), settings.internal());
        requireSame(ALTERNATE, declared.alternate(), settings.alternate());
    }

    @Override
    public Binding bindTo(Exchange source, String pattern, Map<String, ?> arguments) {
        return source.bind(exchange, pattern, arguments);
    }

    @Override
    public boolean dismantle(TimeSlice slice) {
        if (toUnbind == null) {
            toUnbind = outgoing.iterator();
        }
        while (toUnbind.hasNext() && slice.take(UNBIND_STEPS)) {
            host.unbind(toUnbind.next());
        }
        return toUnbind.hasNext() || super.dismantle(slice);
    }

    @Override
    public boolean isKept() {
        return settings.durable();
    }

    @Override
    public String toString() {
        return host.describe(Names.EXCHANGE, name);
    }
}
