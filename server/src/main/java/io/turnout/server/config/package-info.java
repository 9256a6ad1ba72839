/** Reads the server's TOML file, and the sizes, ages and addresses that it shares with the command line. */
@NullMarked
package io.turnout.server.config;

import org.jspecify.annotations.NullMarked;
