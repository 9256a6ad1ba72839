/** The files of a journal's directory. */
@NullMarked
package io.turnout.journal.internal.store;

import org.jspecify.annotations.NullMarked;
