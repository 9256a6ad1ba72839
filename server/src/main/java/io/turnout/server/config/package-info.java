/** Reads the server's TOML file. */
@NullMarked
package io.turnout.server.config;

import org.jspecify.annotations.NullMarked;
