/** RabbitMQ's management HTTP API, as far as scripts use it, and the health endpoint. */
@NullMarked
package io.turnout.management.api;

import org.jspecify.annotations.NullMarked;
