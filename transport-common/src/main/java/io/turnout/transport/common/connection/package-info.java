/**
 * One client's connection, and the limits that all connections share. A transport extends {@link
 * io.turnout.transport.common.connection.Connection}. This is for Turnout's other modules, and changes freely.
 */
@NullMarked
package io.turnout.transport.common.connection;

import org.jspecify.annotations.NullMarked;
