/** The users, permissions and virtual hosts of a server: those in its config, and those made while it runs. */
@NullMarked
package io.turnout.management.accounts;

import org.jspecify.annotations.NullMarked;
