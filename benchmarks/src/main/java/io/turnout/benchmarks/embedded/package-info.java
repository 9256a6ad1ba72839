/** Publisher to handler, in one process, beside other in-process buses. */
@NullMarked
package io.turnout.benchmarks.embedded;

import org.jspecify.annotations.NullMarked;
