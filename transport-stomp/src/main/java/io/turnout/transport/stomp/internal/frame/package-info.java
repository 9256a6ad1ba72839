/** A frame's headers on the way in, and frames, receipts and errors on the way out. */
@NullMarked
package io.turnout.transport.stomp.internal.frame;

import org.jspecify.annotations.NullMarked;
