/** GridAPPS-D's channels, and a client for them. Start at {@link io.turnout.integrations.gridappsd.GridAppsD}. */
@NullMarked
package io.turnout.integrations.gridappsd;

import org.jspecify.annotations.NullMarked;
