package io.turnout.benchmarks.matching;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.apache.qpid.server.exchange.topic.TopicMatcherResult;
import org.apache.qpid.server.exchange.topic.TopicParser;

/** Qpid Broker-J's matcher, a deterministic automaton. */
final class QpidTable implements TopicTable {
    private final TopicParser parser = new TopicParser();

    @Override
    public Runnable bind(String pattern) {
        parser.addBinding(pattern, new TopicMatcherResult() {});
        return () -> {
            throw new UnsupportedOperationException("Qpid's matcher cannot remove a binding");
        };
    }

    @Override
    public int match(byte[] bytes, int offset, int length) {
        return parser.parse(new String(bytes, offset, length, ISO_8859_1)).size();
    }
}
