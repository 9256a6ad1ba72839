/** Puts a broker together, recovers it and runs its turns. It is for Turnout's transports, and changes freely. */
@NullMarked
package io.turnout.broker.assembly;

import org.jspecify.annotations.NullMarked;
