/** A client's connection: the handshake, transactions, and the dispatch of each frame. */
@NullMarked
package io.turnout.transport.stomp.internal.session;

import org.jspecify.annotations.NullMarked;
