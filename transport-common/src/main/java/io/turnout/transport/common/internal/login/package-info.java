/** Checks logins, and slows down those that follow failures. */
@NullMarked
package io.turnout.transport.common.internal.login;

import org.jspecify.annotations.NullMarked;
