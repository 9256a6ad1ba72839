/** JSON documents, as the HTTP API and definitions read and write them. */
@NullMarked
package io.turnout.server.json;

import org.jspecify.annotations.NullMarked;
