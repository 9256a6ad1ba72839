package io.turnout.broker;

import io.turnout.journal.Journal;
import io.turnout.journal.spi.EventCursor;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordLog;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.function.Function;

/** Stands between a broker and a real journal, to change a few of its answers. */
final class Proxies {
    private Proxies() {}

    static Journal journal(InvocationHandler handler) {
        return (Journal) proxy(handler, Journal.class, JournalAccess.class);
    }

    static Journal withRecordLog(Journal real, Function<Object, InvocationHandler> handlerFor) {
        return replacing(real, RecordLog.class, handlerFor);
    }

    static Journal withEventCursors(Journal real, Function<Object, InvocationHandler> handlerFor) {
        return replacing(real, EventCursor.class, handlerFor);
    }

    private static Journal replacing(Journal real, Class<?> type, Function<Object, InvocationHandler> handlerFor) {
        return journal((proxy, method, arguments) -> {
            Object result = method.invoke(real, arguments);
            return type.isInstance(result) ? proxy(handlerFor.apply(result), type) : result;
        });
    }

    private static Object proxy(InvocationHandler handler, Class<?>... types) {
        return Proxy.newProxyInstance(Journal.class.getClassLoader(), types, handler);
    }
}
