/** Queues, sessions and their storage. One thread owns everything here. */
@NullMarked
package io.turnout.broker.internal;

import org.jspecify.annotations.NullMarked;
