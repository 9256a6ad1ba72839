/** The ways in: publishers and inlets. */
@NullMarked
package io.turnout.engine.internal.publish;

import org.jspecify.annotations.NullMarked;
