package io.turnout.management.api;

import io.turnout.management.http.HttpError;
import io.turnout.management.http.Request;
import io.turnout.management.http.Response;
import io.turnout.management.json.Document;
import io.turnout.management.scan.SortedScan;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A list of one kind of object, shaped by RabbitMQ's query parameters: sorting, columns and pages.
 *
 * @param order the default one, which must tell any two objects apart
 * @param name what the {@code name} parameter filters by
 */
record Listing<T>(Comparator<T> order, Function<T, String> name, Function<T, Document> describe) {
    private static final int MOST_PER_PAGE = 500;

    /** An object with its value in the column to sort by. */
    private record Row<T>(T item, double number, String text) {}

    static Response one(Request request, Optional<Document> item) {
        return Response.json(columns(request, item.orElseThrow(HttpError::notFound)));
    }

    /** Lists what is on the heap anyway, such as users. */
    static Response of(Request request, Stream<Document> items) {
        List<Document> all = items.toList();
        Function<Integer, String> name =
                index -> Objects.toString(all.get(index).get("name"), "");
        Comparator<Integer> order = Comparator.comparing(
                        (Integer index) -> Objects.toString(all.get(index).get("vhost"), ""))
                .thenComparing(name)
                .thenComparing(index -> index);
        return new Listing<>(order, name, all::get)
                .answer(request, () -> IntStream.range(0, all.size()).boxed());
    }

    /** The source is scanned once for a page near the start, and once for each window of a longer answer. */
    Response answer(Request request, Supplier<Stream<T>> source) {
        return Response.json(
                request.query("page") == null
                        ? sorted(request, source, Long.MAX_VALUE).map(item -> columns(request, describe.apply(item)))
                        : page(request, source));
    }

    private Document page(Request request, Supplier<Stream<T>> source) {
        int page = number(request, "page", Integer.MAX_VALUE);
        int size = request.query("page_size") == null ? 100 : number(request, "page_size", MOST_PER_PAGE);
        String wanted = Objects.toString(request.query("name"), "");
        Predicate<String> filter = NameFilter.of(wanted, BrokerGateway.asks(request, "use_regex"));
        AtomicInteger total = new AtomicInteger();
        AtomicInteger found = new AtomicInteger();
        Supplier<Stream<T>> counted = () -> {
            total.set(0);
            found.set(0);
            return source.get()
                    .peek(item -> total.incrementAndGet())
                    .filter(item -> wanted.isEmpty() || filter.test(name.apply(item)))
                    .peek(item -> found.incrementAndGet());
        };
        List<Document> items = sorted(request, counted, (long) page * size)
                .skip((page - 1L) * size)
                .map(item -> columns(request, describe.apply(item)))
                .toList();
        if (page > 1 && items.isEmpty()) {
            throw new HttpError(400, "page_out_of_range");
        }
        return Document.of("filtered_count", found.get())
                .with("item_count", items.size())
                .with("items", items)
                .with("page", page)
                .with("page_count", (found.get() + size - 1) / size)
                .with("page_size", size)
                .with("total_count", total.get());
    }

    private Stream<T> sorted(Request request, Supplier<Stream<T>> source, long limit) {
        String column = request.query("sort");
        boolean reverse = BrokerGateway.asks(request, "sort_reverse");
        if (column == null) {
            return SortedScan.of(source, reverse ? order.reversed() : order, limit);
        }
        Comparator<Row<T>> byValue =
                Comparator.<Row<T>>comparingDouble(Row::number).thenComparing(Row::text);
        return SortedScan.of(
                        () -> source.get().map(item -> row(item, column)),
                        (reverse ? byValue.reversed() : byValue).thenComparing(Row::item, order),
                        limit)
                .map(Row::item);
    }

    private Row<T> row(T item, String column) {
        Object value = valueOf(describe.apply(item), column);
        return value instanceof Number number
                ? new Row<>(item, number.doubleValue(), "")
                : new Row<>(item, -1, Objects.toString(value, ""));
    }

    private static int number(Request request, String name, int most) {
        String text = String.valueOf(request.query(name));
        if (!text.matches("[1-9]\\d{0,8}") || Integer.parseInt(text) > most) {
            throw new HttpError(400, name + " must be a whole number from 1 to " + most);
        }
        return Integer.parseInt(text);
    }

    private static @Nullable Object valueOf(Map<?, ?> item, String column) {
        String[] names = column.split("\\.", 2);
        Object value = item.get(names[0]);
        return names.length == 1 ? value : value instanceof Map<?, ?> inner ? valueOf(inner, names[1]) : null;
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
