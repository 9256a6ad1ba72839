/** The command line, run as a user runs it. */
@NullMarked
package io.turnout.benchmarks.commands;

import org.jspecify.annotations.NullMarked;
