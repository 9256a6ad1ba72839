/** Agents and their router on a broker, and the subsystems that every router serves. */
@NullMarked
package io.turnout.bus.internal.router;

import org.jspecify.annotations.NullMarked;
