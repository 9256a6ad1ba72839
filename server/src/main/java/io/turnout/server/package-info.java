/** Assembles an engine, a journal and listeners into a server. Start at {@link io.turnout.server.TurnoutServer}. */
@NullMarked
package io.turnout.server;

import org.jspecify.annotations.NullMarked;
