/** The embedded routing engine. Start at {@link io.turnout.engine.Engine}. */
@NullMarked
package io.turnout.engine;

import org.jspecify.annotations.NullMarked;
