/**
 * Opening and closing sockets, the same way for every listener. This is for Turnout's other modules, and changes
 * freely.
 */
@NullMarked
package io.turnout.transport.common.socket;

import org.jspecify.annotations.NullMarked;
