/** Virtual hosts, exchanges, bindings, the arguments of queues, and who may use them. The event loop owns it all. */
@NullMarked
package io.turnout.broker.internal.model;

import org.jspecify.annotations.NullMarked;
