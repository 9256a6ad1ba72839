/** What all benchmarks share. Each area has a package of its own below this one. */
@NullMarked
package io.turnout.benchmarks;

import org.jspecify.annotations.NullMarked;
