/** JMS selectors. */
@NullMarked
package io.turnout.transport.stomp.internal.selector;

import org.jspecify.annotations.NullMarked;
