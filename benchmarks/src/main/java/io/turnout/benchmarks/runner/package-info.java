/** The program behind {@code turnout bench}, which runs every suite. */
@NullMarked
package io.turnout.benchmarks.runner;

import org.jspecify.annotations.NullMarked;
