/** What a wire protocol calls: all of it on the server's one event loop. It is not for applications. */
@NullMarked
package io.turnout.broker.spi;

import org.jspecify.annotations.NullMarked;
