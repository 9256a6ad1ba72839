/** Records an engine's events and replays them. Start at {@link io.turnout.journal.Journal}. */
@NullMarked
package io.turnout.journal;

import org.jspecify.annotations.NullMarked;
