/** Serves an engine over sockets. Start at {@link io.turnout.transport.common.WireServer}. */
@NullMarked
package io.turnout.transport.common;

import org.jspecify.annotations.NullMarked;
