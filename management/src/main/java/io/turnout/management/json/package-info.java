/** JSON documents, as the HTTP API and definitions read and write them. */
@NullMarked
package io.turnout.management.json;

import org.jspecify.annotations.NullMarked;
