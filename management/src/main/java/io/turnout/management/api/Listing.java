package io.turnout.management.api;

import io.turnout.management.http.HttpError;
import io.turnout.management.http.Request;
import io.turnout.management.http.Response;
import io.turnout.management.json.Document;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shapes an answer by RabbitMQ's query parameters: sorting, columns and pages. */
final class Listing {
    private static final int MOST_PER_PAGE = 500;

    private Listing() {}

    static Response one(Request request, Optional<Document> item) {
        return Response.json(columns(request, item.orElseThrow(HttpError::notFound)));
    }

    static Response of(Request request, Stream<Document> items) {
        String sort = request.query("sort");
        Comparator<Document> order = sort == null ? by("vhost").thenComparing(by("name")) : by(sort);
        List<Document> all = items.sorted(BrokerGateway.asks(request, "sort_reverse") ? order.reversed() : order)
                .toList();
        return Response.json(request.query("page") == null ? columns(request, all) : page(request, all));
    }

    private static Document page(Request request, List<Document> all) {
        int page = number(request, "page", Integer.MAX_VALUE);
        int size = request.query("page_size") == null ? 100 : number(request, "page_size", MOST_PER_PAGE);
        Predicate<String> wanted =
                NameFilter.of(Objects.toString(request.query("name"), ""), BrokerGateway.asks(request, "use_regex"));
        List<Document> found = all.stream()
                .filter(item -> wanted.test(Objects.toString(item.get("name"), "")))
                .toList();
        int pages = (found.size() + size - 1) / size;
        if (page > Math.max(1, pages)) {
            throw new HttpError(400, "page_out_of_range");
        }
        List<Document> items = found.subList((page - 1) * size, Math.min(found.size(), page * size));
        return Document.of("filtered_count", found.size())
                .with("item_count", items.size())
                .with("items", columns(request, items))
                .with("page", page)
                .with("page_count", pages)
                .with("page_size", size)
                .with("total_count", all.size());
    }

    private static int number(Request request, String name, int most) {
        String text = String.valueOf(request.query(name));
        if (!text.matches("[1-9]\\d{0,8}") || Integer.parseInt(text) > most) {
            throw new HttpError(400, name + " must be a whole number from 1 to " + most);
        }
        return Integer.parseInt(text);
    }

    private static Comparator<Document> by(String column) {
        return Comparator.<Document>comparingDouble(
                        item -> valueOf(item, column) instanceof Number number ? number.doubleValue() : -1)
                .thenComparing(item -> Objects.toString(valueOf(item, column), ""));
    }

    private static @Nullable Object valueOf(Map<?, ?> item, String column) {
        String[] names = column.split("\\.", 2);
        Object value = item.get(names[0]);
        return names.length == 1 ? value : value instanceof Map<?, ?> inner ? valueOf(inner, names[1]) : null;
    }

    private static List<Document> columns(Request request, List<Document> items) {
        return items.stream().map(item -> columns(request, item)).toList();
    }

    private static Document columns(Request request, Document item) {
        String columns = request.query("columns");
        return columns == null ? item : select(item, List.of(columns.split(",")));
    }

    private static Document select(Map<?, ?> item, List<String> columns) {
        Document selected = new Document();
        item.forEach((key, value) -> {
            String prefix = key + ".";
            List<String> inner = columns.stream()
                    .filter(column -> column.startsWith(prefix))
                    .map(column -> column.substring(prefix.length()))
                    .toList();
            if (columns.contains(key.toString())) {
                selected.put(key.toString(), value);
            } else if (!inner.isEmpty() && value instanceof Map<?, ?> map) {
                selected.put(key.toString(), select(map, inner));
            }
        });
        return selected;
    }
}
