@NullMarked
package io.turnout.server.console;

import org.jspecify.annotations.NullMarked;
