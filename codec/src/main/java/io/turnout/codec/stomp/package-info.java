/** STOMP 1.0, 1.1 and 1.2 frames to and from bytes, for servers and clients alike. */
@NullMarked
package io.turnout.codec.stomp;

import org.jspecify.annotations.NullMarked;
