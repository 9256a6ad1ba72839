/** The {@code embedded} bus: an engine in this process. */
@NullMarked
package io.turnout.bus.embedded;

import org.jspecify.annotations.NullMarked;
