/** Reading: cursors, replay and verification. */
@NullMarked
package io.turnout.journal.internal.read;

import org.jspecify.annotations.NullMarked;
