package io.turnout.management.console;

import com.fasterxml.jackson.annotation.JsonRawValue;

/**
 * An event as a browser is shown it.
 *
 * @param event the JSON that {@code turnout replay} prints, with the body cut short
 * @param hiddenPropertyBytes the size of properties that were left out for being too large
 */
record Preview(
        @JsonRawValue String event, long recordedMillis, int bodyBytes, int shownBytes, int hiddenPropertyBytes) {}
