package io.turnout.journal.spi;

/**
 * A run of the oldest files, which retention is about to want and which the broker's hold keeps. Copying the messages
 * below this sequence and ticket forward, and moving the hold, frees these bytes.
 */
public record HeldFiles(long belowSequence, long belowTicket, long bytes) {}
