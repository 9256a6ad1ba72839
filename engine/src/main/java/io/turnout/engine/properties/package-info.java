/**
 * An event's properties and headers. They keep AMQP's encoding from publisher to subscriber and are parsed only when
 * asked for: read them with {@link io.turnout.engine.properties.EventProperties} and write them with {@link
 * io.turnout.engine.properties.PropertiesBuilder}.
 */
@NullMarked
package io.turnout.engine.properties;

import org.jspecify.annotations.NullMarked;
