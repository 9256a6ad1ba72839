/** Where queued messages are kept: off the heap or in the journal, with an index for each queue. */
@NullMarked
package io.turnout.broker.internal.store;

import org.jspecify.annotations.NullMarked;
