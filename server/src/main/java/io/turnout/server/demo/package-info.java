/** What {@code turnout demo} runs: real flights over real sockets, checked and measured, then replayed. */
@NullMarked
package io.turnout.server.demo;

import org.jspecify.annotations.NullMarked;
