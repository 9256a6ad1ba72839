/** The journal's implementation. It is not for applications, and changes freely. */
@NullMarked
package io.turnout.journal.internal;

import org.jspecify.annotations.NullMarked;
