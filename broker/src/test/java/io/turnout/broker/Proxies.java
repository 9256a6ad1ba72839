package io.turnout.broker;

import io.turnout.journal.Journal;
import io.turnout.journal.spi.EventCursor;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordCursor;
import io.turnout.journal.spi.RecordLog;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.function.Function;

/** Stands between a broker and a real journal, to change a few of its answers, or between a test and a session. */
final class Proxies {
    private static final Set<String> NO_REQUESTS =
            Set.of("topology", "newTransaction", "confirmPoint", "hasQueue", "hasRecipient");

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

    static <T> T beforeRequests(Class<T> type, T real, Runnable step) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getDeclaringClass() == type && !NO_REQUESTS.contains(method.getName())) {
                step.run();
            }
            try {
                return method.invoke(real, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        };
        return type.cast(proxy(handler, type));
    }

    static Journal withRecordCursors(Journal real, Function<Object, InvocationHandler> handlerFor) {
        return replacing(real, RecordCursor.class, handlerFor);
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
