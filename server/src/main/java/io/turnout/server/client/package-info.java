/** Talks to any AMQP broker, for {@code listen}, {@code send} and {@code replay --into}. */
@NullMarked
package io.turnout.server.client;

import org.jspecify.annotations.NullMarked;
