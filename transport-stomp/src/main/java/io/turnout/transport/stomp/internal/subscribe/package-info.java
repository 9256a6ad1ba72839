/** SUBSCRIBE and UNSUBSCRIBE: the queues behind subscriptions, and the MESSAGE frames that come from them. */
@NullMarked
package io.turnout.transport.stomp.internal.subscribe;

import org.jspecify.annotations.NullMarked;
