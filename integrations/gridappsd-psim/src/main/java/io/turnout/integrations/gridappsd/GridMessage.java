package io.turnout.integrations.gridappsd;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message from a GridAPPS-D channel.
 *
 * @param channel where it was sent, starting with {@code /topic/} or {@code /queue/}
 * @param body its JSON, or a text node if it is not JSON
 */
public record GridMessage(String channel, Map<String, @Nullable Object> headers, JsonNode body) {}
