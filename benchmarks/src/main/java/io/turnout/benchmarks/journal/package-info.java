/** Recording, replay and seeking, beside bare Chronicle Queue. */
@NullMarked
package io.turnout.benchmarks.journal;

import org.jspecify.annotations.NullMarked;
