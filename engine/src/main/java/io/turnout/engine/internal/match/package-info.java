/** The pattern trie. */
@NullMarked
package io.turnout.engine.internal.match;

import org.jspecify.annotations.NullMarked;
