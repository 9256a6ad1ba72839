/** All that the journal asks of Chronicle Queue. No other package names one of its classes. */
@NullMarked
package io.turnout.journal.internal.chronicle;

import org.jspecify.annotations.NullMarked;
