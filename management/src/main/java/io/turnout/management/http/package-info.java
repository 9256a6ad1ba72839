/** The HTTP listener: its limits, its logins, and the routes that others add to it. */
@NullMarked
package io.turnout.management.http;

import org.jspecify.annotations.NullMarked;
