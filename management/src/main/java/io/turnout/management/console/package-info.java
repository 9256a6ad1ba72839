@NullMarked
package io.turnout.management.console;

import org.jspecify.annotations.NullMarked;
