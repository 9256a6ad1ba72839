/** Events as JSON Lines. What the writer prints, the reader gives back byte for byte. */
@NullMarked
package io.turnout.management.jsonl;

import org.jspecify.annotations.NullMarked;
