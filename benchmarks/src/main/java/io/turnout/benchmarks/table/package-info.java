/** Runs the benchmarks that were asked for, and prints Turnout beside its peers in one table. */
@NullMarked
package io.turnout.benchmarks.table;

import org.jspecify.annotations.NullMarked;
