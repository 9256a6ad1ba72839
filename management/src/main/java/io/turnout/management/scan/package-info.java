/** Reads any number of queues, bindings or connections in bounded memory, and in short turns of the event loop. */
@NullMarked
package io.turnout.management.scan;

import org.jspecify.annotations.NullMarked;
