package io.turnout.engine.internal.route;

import io.turnout.engine.Binding;
import io.turnout.engine.DestinationKind;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.internal.match.Trie;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** A binding from an exchange to a target. */
final class Rule extends Trie.Entry implements Binding {
    private static final byte[] EVERYTHING = {'#'};

    final Target destination;
    /** Its place among its destination's rules, or -1 once closed. */
    int destinationIndex;

    private final ExchangeNode source;
    private final String patternText;
    private final Map<String, ?> arguments;

    Rule(ExchangeNode source, Target destination, String pattern, Map<String, ?> arguments) {
        super(compile(source.type(), pattern), source.type() != ExchangeType.DIRECT, destination.signedId());
        this.source = source;
        this.destination = destination;
        this.patternText = pattern;
        // An argument may be null, which Map.copyOf refuses.
        this.arguments = arguments.isEmpty() ? Map.of() : Collections.unmodifiableMap(new LinkedHashMap<>(arguments));
    }

    private static byte[] compile(ExchangeType type, String pattern) {
        byte[] encoded = PaddedKey.encodePattern(pattern);
        return type == ExchangeType.FANOUT ? EVERYTHING : encoded;
    }

    @Override
    public Exchange source() {
        return source;
    }

    @Override
    public String pattern() {
        return patternText;
    }

    @Override
    public Map<String, ?> arguments() {
        return arguments;
    }

    @Override
    public String destination() {
        return destination.name;
    }

    @Override
    public DestinationKind destinationKind() {
        return destination.reader == null ? DestinationKind.EXCHANGE : destination.reader.destinationKind();
    }

    @Override
    public void close() {
        synchronized (source.topology) {
            if (destinationIndex >= 0) {
                destination.forget(this);
                source.remove(this);
            }
        }
    }

    @Override
    public String toString() {
        return source + " '" + patternText + "'" + (arguments.isEmpty() ? "" : " " + arguments) + " -> "
                + destination.name;
    }
}
