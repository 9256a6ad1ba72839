/** A server for each test, with no Docker and no JVM flag. Start at {@link io.turnout.testkit.WithTurnout}. */
@NullMarked
package io.turnout.testkit;

import org.jspecify.annotations.NullMarked;
