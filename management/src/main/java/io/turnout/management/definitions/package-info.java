/** Import and export of RabbitMQ's definitions, and the JSON of exchanges, queues and bindings. */
@NullMarked
package io.turnout.management.definitions;

import org.jspecify.annotations.NullMarked;
