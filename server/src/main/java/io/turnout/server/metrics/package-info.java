@NullMarked
package io.turnout.server.metrics;

import org.jspecify.annotations.NullMarked;
