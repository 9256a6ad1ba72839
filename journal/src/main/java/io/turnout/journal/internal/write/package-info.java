/** Writing: the recorder, group commit, retention and recovery. */
@NullMarked
package io.turnout.journal.internal.write;

import org.jspecify.annotations.NullMarked;
