/** Queues and streams: taking messages from the ring, handing them to consumers, expiry and dead letters. The event loop owns it all. */
@NullMarked
package io.turnout.broker.internal.queue;

import org.jspecify.annotations.NullMarked;
