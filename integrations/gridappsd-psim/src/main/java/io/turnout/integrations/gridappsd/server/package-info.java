/** What a server needs so that GridAPPS-D's applications can log in to it. */
@NullMarked
package io.turnout.integrations.gridappsd.server;

import org.jspecify.annotations.NullMarked;
