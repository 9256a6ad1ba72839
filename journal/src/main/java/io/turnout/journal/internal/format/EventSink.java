package io.turnout.journal.internal.format;

import io.turnout.engine.spi.EventView;

/** Takes the events that a decoder shows. */
public interface EventSink {
    /** Returns whether to go on. */
    boolean take(EventView event) throws InterruptedException;
}
