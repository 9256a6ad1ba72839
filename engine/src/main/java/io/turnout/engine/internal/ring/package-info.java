/** The ring: its memory, its writers and its readers. */
@NullMarked
package io.turnout.engine.internal.ring;

import org.jspecify.annotations.NullMarked;
