/** RabbitMQ's management HTTP API, as far as scripts use it, and the health endpoint. */
@NullMarked
package io.turnout.server.api;

import org.jspecify.annotations.NullMarked;
