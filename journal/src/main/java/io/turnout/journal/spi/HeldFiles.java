package io.turnout.journal.spi;

/**
 * A run of the oldest files, which the broker's hold keeps. Copying the messages below this sequence and ticket forward,
 * and moving the hold, frees these bytes.
 *
 * @param isDue whether retention is about to want them all
 */
public record HeldFiles(long belowSequence, long belowTicket, long bytes, boolean isDue) {}
