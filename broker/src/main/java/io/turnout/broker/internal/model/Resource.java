package io.turnout.broker.internal.model;

import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;

import io.turnout.broker.internal.loop.TimeSlice;
import io.turnout.broker.spi.BrokerException;
import io.turnout.engine.Binding;
import io.turnout.engine.Exchange;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A queue or an exchange: something with a name that bindings can lead to. */
public abstract class Resource {
    static final int UNBIND_STEPS = 16;

    public final Host host;
    public final String name;
    public final Name key;

    /** The id of this resource's definition in the journal, or 0 if a restart forgets it. */
    public long definitionId;

    private @Nullable Map<BindingEntry, BindingEntry> incoming;

    protected Resource(Host host, String name) {
        this.host = host;
        this.name = name;
        key = Name.of(name);
    }

    /** Has the engine route here. */
    public abstract Binding bindTo(Exchange source, String pattern, Map<String, ?> arguments);

    /** Tells whether a binding from or to this can outlast a restart. */
    public abstract boolean isKept();

    /** Takes a slice of the clearing away of a deleted resource, and tells whether there is more. Any task may help with it. */
    public boolean dismantle(TimeSlice slice) {
        while (incoming != null && !incoming.isEmpty()) {
            if (!slice.take(UNBIND_STEPS)) {
                return true;
            }
            host.unbind(incoming.keySet().iterator().next());
        }
        return false;
    }

    Map<BindingEntry, BindingEntry> incoming() {
        if (incoming == null) {
            incoming = new LinkedHashMap<>(2);
        }
        return incoming;
    }

    public List<BindingEntry> copyOfIncoming() {
        return incoming == null ? List.of() : List.copyOf(incoming.keySet());
    }

    void requireSame(String what, @Nullable Object received, @Nullable Object current) {
        if (!Arguments.same(received, current)) {
            throw new BrokerException(
                    PRECONDITION_FAILED,
                    "inequivalent arg '" + what + "' for " + this + ": received " + quote(received) + " but current is "
                            + quote(current));
        }
    }

    private static String quote(@Nullable Object value) {
        return value == null ? "none" : "'" + value + "'";
    }
}
