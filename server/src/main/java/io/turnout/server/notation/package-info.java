/** Addresses, sizes and lengths of time, as the config file and the command line write them. */
@NullMarked
package io.turnout.server.notation;

import org.jspecify.annotations.NullMarked;
