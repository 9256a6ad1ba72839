/** Stores and forwards events between an engine and another broker. Start at {@link io.turnout.bridge.Bridge}. */
@NullMarked
package io.turnout.bridge;

import org.jspecify.annotations.NullMarked;
