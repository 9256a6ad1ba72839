package io.turnout.bus.spi;

import io.turnout.bus.Handler;

/**
 * A handler of a broker's shared queue that may leave the end of a batch for later. Those messages are not given back,
 * which would count against a delivery limit: they stay unacknowledged, and start the next batch.
 */
public interface DeferringHandler<M> extends Handler<M> {
    /** Returns how many of the batch's last messages {@link #beforeAcknowledging} has left unfinished. */
    int deferred();
}
