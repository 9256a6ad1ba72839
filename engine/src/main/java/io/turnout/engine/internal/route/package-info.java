/** Virtual hosts, exchanges and bindings, and the route of an event through them. */
@NullMarked
package io.turnout.engine.internal.route;

import org.jspecify.annotations.NullMarked;
