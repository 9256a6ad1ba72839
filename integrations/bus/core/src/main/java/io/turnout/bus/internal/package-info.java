/** Shared by this module's packages and the plugins that ship with it. Not for users. */
@NullMarked
package io.turnout.bus.internal;

import org.jspecify.annotations.NullMarked;
