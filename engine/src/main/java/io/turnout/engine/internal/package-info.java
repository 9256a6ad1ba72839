/** Assembles an engine from its parts. */
@NullMarked
package io.turnout.engine.internal;

import org.jspecify.annotations.NullMarked;
