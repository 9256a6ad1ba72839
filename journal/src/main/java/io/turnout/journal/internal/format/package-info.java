/** Format 1: batches of events and records, to and from bytes. See docs/journal-format.md. */
@NullMarked
package io.turnout.journal.internal.format;

import org.jspecify.annotations.NullMarked;
