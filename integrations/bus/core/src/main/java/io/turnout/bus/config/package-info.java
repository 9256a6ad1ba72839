/** Typed access to configuration files, whatever their syntax. It is for Turnout's own modules, and changes freely. */
@NullMarked
package io.turnout.bus.config;

import org.jspecify.annotations.NullMarked;
