/** Socket-to-socket benchmarks: each broker in a process of its own, driven over loopback. */
@NullMarked
package io.turnout.benchmarks.wire;

import org.jspecify.annotations.NullMarked;
