/** What the broker builds on. Nothing here loads Chronicle. It is not for applications, and changes freely. */
@NullMarked
package io.turnout.journal.spi;

import org.jspecify.annotations.NullMarked;
