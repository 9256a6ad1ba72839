/** Starting a server inside a test. */
@NullMarked
package io.turnout.benchmarks.start;

import org.jspecify.annotations.NullMarked;
