@NullMarked
package io.turnout.management.metrics;

import org.jspecify.annotations.NullMarked;
