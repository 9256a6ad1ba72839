package io.turnout.engine.spi;

/** The attachment of a {@link Destination} that refuses events when it is full. */
public interface Bounded {
    /** Tells any thread whether so much more would be taken. It is a hint: another publisher may come first. */
    boolean hasRoom(int events, long bodyBytes);

    /** Tells any thread whether an event with such a body would be taken if the destination were empty. */
    boolean couldEverHold(long bodyBytes);
}
