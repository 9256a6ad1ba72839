/** The {@code turnout} command: one class for each subcommand. */
@NullMarked
package io.turnout.server.cli;

import org.jspecify.annotations.NullMarked;
