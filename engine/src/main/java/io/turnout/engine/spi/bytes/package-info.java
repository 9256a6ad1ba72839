/** Bytes and text in place, without garbage. It depends on nothing else, so the public API can build on it. */
@NullMarked
package io.turnout.engine.spi.bytes;

import org.jspecify.annotations.NullMarked;
