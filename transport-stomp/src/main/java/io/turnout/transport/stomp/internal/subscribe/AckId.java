package io.turnout.transport.stomp.internal.subscribe;

import io.turnout.broker.spi.Span;
import io.turnout.codec.stomp.StompException;
import io.turnout.codec.stomp.StompFrame;
import io.turnout.engine.Slice;

/**
 * The id of a message that awaits an ACK: its sequence, a letter for the ack mode, and its delivery tag, such as {@code
 * 1042c7}. The id alone settles it, even after its subscription has gone.
 */
public final class AckId {
    static final char CUMULATIVE = 'c';
    static final char INDIVIDUAL = 'i';

    private long tag;
    private boolean cumulative;

    public void parse(Slice id) {
        byte[] bytes = id.array();
        int end = id.offset() + id.length();
        int letter = end - 1;
        while (letter >= id.offset() && bytes[letter] != CUMULATIVE && bytes[letter] != INDIVIDUAL) {
            letter--;
        }
        tag = letter <= id.offset() ? -1 : StompFrame.parseDigits(bytes, letter + 1, end);
        if (tag <= 0 || StompFrame.parseDigits(bytes, letter - 1, letter) < 0) {
            throw new StompException("'" + id + "' names no message that awaits an ACK");
        }
        cumulative = bytes[letter] == CUMULATIVE;
    }

    public long tag() {
        return tag;
    }

    public Span span() {
        return cumulative ? Span.CONSUMER : Span.ONE;
    }
}
