/** Pooled buffers for socket input and output, and the size of each read. */
@NullMarked
package io.turnout.transport.common.internal.buffer;

import org.jspecify.annotations.NullMarked;
