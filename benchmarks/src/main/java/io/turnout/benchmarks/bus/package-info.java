/** Each bus plugin beside its bare client library, and the bridge beside the load generator. */
@NullMarked
package io.turnout.benchmarks.bus;

import org.jspecify.annotations.NullMarked;
