package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Cursor;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.internal.store.Persistence;

/** Reads a stream from an offset on, and leaves its messages where they are. */
final class StreamFeed implements Feed {
    /** Readers do not compete for messages, so each takes several in a row, which share a seek and a socket's write. */
    private static final int DELIVERIES_PER_TURN = 32;

    private final Contents contents;
    private final Persistence persistence;
    private final long fromTimeNanos;
    private Cursor cursor;
    private int deliveredInTurn;

    /** While these differ, a search by halves for the starting time is narrowing them down. */
    private long low;

    private long high;

    StreamFeed(Contents contents, Persistence persistence, StreamOffset offset) {
        this.persistence = persistence;
        this.contents = contents;
        long end = contents.nextPosition(0);
        boolean timed = offset.kind() == StreamOffset.Kind.TIME;
        fromTimeNanos = timed ? offset.value() : Long.MIN_VALUE;
        low = switch (offset.kind()) {
            case LAST -> Math.max(0, end - 1);
            case NEXT -> end;
            case NUMBER -> Math.min(offset.value(), end);
            case TIME -> 0;
        };
        high = timed ? end : low;
        cursor = contents.openCursor(0, middle());
    }

    @Override
    public Outcome serve(Link link) {
        long place = cursor.peek();
        if (place == Contents.NONE) {
            return Outcome.EMPTY;
        }
        Message message = place == Contents.NOT_YET ? null : cursor.load(place);
        if (message == null) {
            return Outcome.UNWRITTEN;
        }
        if (low < high) {
            narrow(message != Message.LOST && message.recordedTimeNanos < fromTimeNanos);
            return Outcome.SKIPPED;
        }
        if (message == Message.LOST) {
            return Outcome.BROKEN;
        }
        // Or a crash could give this offset to another message, which a reader that resumes after it would skip.

        if (!persistence.isCommitted(message.sequence)) {
            return persistence.hasFailed() ? Outcome.BROKEN : Outcome.UNWRITTEN;
        }
        if (link.postpones(message)) {
            return Outcome.SKIPPED;
        }
        long offset = cursor.position();
        cursor.advance();
        if (!link.accepts(message, false)) {
            return Outcome.SKIPPED;
        }
        link.consumer.deliverFromStream(link, message, offset);
        deliveredInTurn = (deliveredInTurn + 1) % DELIVERIES_PER_TURN;
        return deliveredInTurn == 0 ? Outcome.DELIVERED : Outcome.SKIPPED;
    }

    @Override
    public void close() {
        cursor.close();
    }

    private void narrow(boolean tooEarly) {
        if (tooEarly) {
            low = middle() + 1;
        } else {
            high = middle();
        }
        cursor.close();
        cursor = contents.openCursor(0, middle());
    }

    private long middle() {
        return (low + high) >>> 1;
    }
}
