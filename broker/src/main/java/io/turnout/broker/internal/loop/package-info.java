/** What all work on the event loop shares: its clock, timers and limits. It uses no other part of the broker. */
@NullMarked
package io.turnout.broker.internal.loop;

import org.jspecify.annotations.NullMarked;
