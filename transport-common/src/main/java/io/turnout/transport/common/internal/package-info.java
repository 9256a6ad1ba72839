/** What only this module uses. */
@NullMarked
package io.turnout.transport.common.internal;

import org.jspecify.annotations.NullMarked;
