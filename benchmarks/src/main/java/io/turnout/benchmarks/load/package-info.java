/** A closed-loop load generator for AMQP, STOMP and NATS that checks every message. It shares no code with Turnout's codecs. */
@NullMarked
package io.turnout.benchmarks.load;

import org.jspecify.annotations.NullMarked;
