/** The event loop: the one thread that runs every connection and the broker. */
@NullMarked
package io.turnout.transport.common.internal.loop;

import org.jspecify.annotations.NullMarked;
