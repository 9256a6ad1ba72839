/** SEND: from a frame to a publish on the broker. */
@NullMarked
package io.turnout.transport.stomp.internal.send;

import org.jspecify.annotations.NullMarked;
