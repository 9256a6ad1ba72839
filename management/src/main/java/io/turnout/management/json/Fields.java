package io.turnout.management.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.turnout.engine.properties.FieldTable;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object that has been read. A field that is null counts as absent. Every fault is an
 * {@link IllegalArgumentException} that names the field, and never quotes its value.
 */
public final class Fields {
    private final String path;
    private final JsonNode object;
    private final Set<String> hiddenPaths;

    Fields(String path, JsonNode object) {
        this(path, object, Set.of());
    }

    private Fields(String path, JsonNode object, Set<String> hiddenPaths) {
        if (!object.isObject()) {
            throw new IllegalArgumentException((path.isEmpty() ? "" : path + ": ") + "expected a JSON object");
        }
        this.path = path;
        this.object = object;
        this.hiddenPaths = hiddenPaths;
    }

    public List<String> names() {
        return object.properties().stream().map(Map.Entry::getKey).toList();
    }

    /** Refuses any other field, since a misspelt one would silently leave a default in force. */
    public void allowOnly(String... known) {
        for (String name : names()) {
            if (!List.of(known).contains(name)) {
                throw fault(name, "there is no such field; here they are " + String.join(", ", known));
            }
        }
    }

    public boolean has(String name) {
        return object.hasNonNull(name);
    }

    /** Tells whether a field has a value other than an empty list or object. */
    public boolean hasContent(String name) {
        return has(name)
                && (object.path(name).isValueNode() || !object.path(name).isEmpty());
    }

    public String text(String name) {
        if (!object.path(name).isTextual()) {
            throw fault(name, has(name) ? "expected a string" : "this field is missing");
        }
        return object.path(name).asText();
    }

    public String text(String name, String ifAbsent) {
        return has(name) ? text(name) : ifAbsent;
    }

    /** Converts a string, and blames its field if that is refused. */
    public <T> T value(String name, Function<String, T> conversion) {
        String text = text(name);
        try {
            return conversion.apply(text);
        } catch (IllegalArgumentException e) {
            throw fault(name, String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }

    /** Takes the words in quotes too, as {@code rabbitmqadmin} sends them. */
    public boolean flag(String name, boolean ifAbsent) {
        return !has(name)
                ? ifAbsent
                : switch (object.path(name).asText()) {
                    case "true" -> true;
                    case "false" -> false;
                    default -> throw fault(name, "expected true or false");
                };
    }

    /** Takes a number in quotes too. */
    public long number(String name, long least, long most) {
        Long number = object.path(name).asText().matches("-?\\d{1,18}")
                ? Long.valueOf(object.path(name).asText())
                : null;
        if (number == null || number < least || number > most) {
            throw fault(name, "expected a whole number from " + least + " to " + most);
        }
        return number;
    }

    /** Reads a list of strings, or one string with commas between them. */
    public List<String> words(String name) {
        if (!object.path(name).isArray()) {
            return Stream.of(text(name, "").split(","))
                    .map(String::strip)
                    .filter(word -> !word.isEmpty())
                    .toList();
        }
        if (!object.path(name).valueStream().allMatch(JsonNode::isTextual)) {
            throw fault(name, "expected a list of strings");
        }
        return object.path(name).valueStream().map(JsonNode::asText).toList();
    }

    /** Returns an inner object. As in RabbitMQ, an empty list stands for an empty one. */
    public Fields object(String name) {
        return new Fields(pathOf(name), hasContent(name) ? object.path(name) : JsonNodeFactory.instance.objectNode());
    }

    public List<Fields> objects(String name) {
        JsonNode list = object.path(name);
        if (has(name) && !list.isArray()) {
            throw fault(name, "expected a list");
        }
        return IntStream.range(0, list.size())
                .mapToObj(index -> new Fields(pathOf(name) + "[" + index + "]", list.get(index)))
                .filter(entry -> !hiddenPaths.contains(entry.path))
                .toList();
    }

    /** Returns this object without some of its {@link #objects}. A fault in another still names its place in the whole. */
    public Fields without(Collection<Fields> entries) {
        return new Fields(
                path, object, entries.stream().map(entry -> entry.path).collect(Collectors.toSet()));
    }

    /** Returns the JSON of all other fields, in a form that depends on neither their order nor the layout. */
    public String canonical(String... leftOut) {
        return StrictJson.writeSorted(object.<ObjectNode>deepCopy().remove(List.of(leftOut)));
    }

    /** Returns an inner object as an AMQP field table. */
    public Map<String, ?> table(String name) {
        Map<String, @Nullable Object> table = new LinkedHashMap<>();
        object(name)
                .object
                .properties()
                .forEach(field -> table.put(field.getKey(), StrictJson.toPlain(field.getValue())));
        try {
            FieldTable.encode(table);
        } catch (IllegalArgumentException e) {
            throw fault(name, String.valueOf(e.getMessage()));
        }
        return table;
    }

    public IllegalArgumentException fault(String name, String problem) {
        return new IllegalArgumentException(pathOf(name) + ": " + problem);
    }

    public IllegalArgumentException fault(String problem) {
        return new IllegalArgumentException(path + ": " + problem);
    }

    private String pathOf(String name) {
        return path.isEmpty() ? name : path + "." + name;
    }
}
