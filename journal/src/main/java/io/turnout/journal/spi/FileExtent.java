package io.turnout.journal.spi;

/**
 * The events of one of a journal's files. Their sequences lie above {@code afterSequence}, and may have gaps.
 *
 * @param bytes how much of the file is in use
 */
public record FileExtent(long afterSequence, long lastSequence, long events, long bytes) {}
