/** What Turnout's other modules build on. It is not for applications, and changes freely. */
@NullMarked
package io.turnout.engine.spi;

import org.jspecify.annotations.NullMarked;
