/** Destinations in both dialects, and the headers that declare their queues. */
@NullMarked
package io.turnout.transport.stomp.internal.destination;

import org.jspecify.annotations.NullMarked;
