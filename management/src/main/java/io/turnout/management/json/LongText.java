package io.turnout.management.json;

import java.util.Iterator;

/** A string that {@link JsonChunks} writes a piece at a time, so that it is never whole in memory. No piece may split a character. */
public record LongText(Iterator<String> pieces) {}
