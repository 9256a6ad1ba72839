/** Each bus plugin beside its bare client, the router beside VOLTTRON's, and the bridge beside the load generator. */
@NullMarked
package io.turnout.benchmarks.bus;

import org.jspecify.annotations.NullMarked;
