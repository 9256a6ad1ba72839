/** Short programs, each with a {@code main}. */
@NullMarked
package io.turnout.examples;

import org.jspecify.annotations.NullMarked;
