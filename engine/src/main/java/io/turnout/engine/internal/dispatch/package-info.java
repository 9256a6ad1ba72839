/** The ways out: lanes, mailboxes and subscriptions. */
@NullMarked
package io.turnout.engine.internal.dispatch;

import org.jspecify.annotations.NullMarked;
