/** What the plugins' links share. */
@NullMarked
package io.turnout.bus.internal.link;

import org.jspecify.annotations.NullMarked;
