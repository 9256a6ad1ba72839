package io.turnout.transport.stomp.internal.frame;

import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.SessionListener;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompEncoder;
import io.turnout.codec.stomp.StompHeader;
import io.turnout.engine.Slice;
import org.jspecify.annotations.Nullable;

/**
 * Sends receipts in the order of their frames, each once the broker has confirmed what it awaits, and ends the
 * connection after the last.
 */
public final class Replies implements SessionListener {
    public static final String VERSIONS = "1.0,1.1,1.2";

    private final FrameWriter frames;
    private final Runnable close;
    private final ReceiptQueue waiting = new ReceiptQueue();
    private long awaited;
    private long confirmed;
    private @Nullable Runnable ending;
    private boolean ended;

    public Replies(FrameWriter frames, Runnable close) {
        this.frames = frames;
        this.close = close;
    }

    /** Holds later replies back until this confirm number is reached. */
    public void await(long number) {
        awaited = number;
    }

    /** Holds later replies back for the confirm numbers that this many publishes took. */
    public void awaitMore(int publishes) {
        awaited += publishes;
    }

    public void receipt(Slice id) {
        if (confirmed >= awaited) {
            sendReceipt(id);
        } else {
            waiting.add(awaited, id);
        }
    }

    /** Closes the connection once every receipt is sent. */
    public void end() {
        endWith(() -> {});
    }

    /** Sends an ERROR after every receipt, so that the client knows which frames took effect, and then closes. */
    public void endWithError(String cause, @Nullable String receiptId) {
        endWith(() -> sendError(cause, receiptId));
    }

    /** Sends an ERROR in place of any receipts that still wait, and closes. */
    public void failNow(String cause) {
        finish(() -> sendError(cause, null));
    }

    public int heapBytes() {
        return waiting.heapBytes();
    }

    public boolean isEnding() {
        return ending != null;
    }

    @Override
    public void onConfirmed(long upTo) {
        confirmed = upTo;
        while (waiting.hasUpTo(upTo)) {
            sendReceipt(waiting.remove());
        }
        if (ending != null && confirmed >= awaited) {
            finish(ending);
        }
    }

    @Override
    public void onRefused(long number) {
        onConfirmed(number - 1);
        String receiptId = waiting.hasUpTo(Long.MAX_VALUE) ? waiting.remove().toString() : null;
        finish(() -> sendError("a message was refused, because its queue is full or the disk has failed", receiptId));
    }

    @Override
    public void onReturned(Delivery message) {
        throw new IllegalStateException("STOMP sends no mandatory message");
    }

    private void endWith(Runnable lastWords) {
        ending = lastWords;
        onConfirmed(confirmed);
    }

    private void finish(Runnable lastWords) {
        if (!ended) {
            ended = true;
            ending = lastWords;
            lastWords.run();
            close.run();
        }
    }

    private void sendReceipt(Slice id) {
        frames.encoder().begin(StompCommand.RECEIPT).header(StompHeader.RECEIPT_ID, id);
        frames.send();
    }

    private void sendError(String cause, @Nullable String receiptId) {
        StompEncoder encoder = frames.encoder().begin(StompCommand.ERROR).header(StompHeader.MESSAGE, cause);
        if (receiptId != null) {
            encoder.header(StompHeader.RECEIPT_ID, receiptId);
        }
        encoder.header(StompHeader.VERSION, VERSIONS).header(StompHeader.CONTENT_TYPE, "text/plain");
        frames.send(Slice.of(cause + "\n"));
    }
}
