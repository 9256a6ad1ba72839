/** Topic matching beside the matchers of Qpid, Artemis and ActiveMQ. */
@NullMarked
package io.turnout.benchmarks.matching;

import org.jspecify.annotations.NullMarked;
