package io.turnout.codec.amqp;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The methods of AMQP 0-9-1, with RabbitMQ's extensions. */
public enum Method {
    CONNECTION_START(10, 10, "11LLL"),
    CONNECTION_START_OK(10, 11, "LSLS"),
    CONNECTION_SECURE(10, 20, "L"),
    CONNECTION_SECURE_OK(10, 21, "L"),
    CONNECTION_TUNE(10, 30, "242"),
    CONNECTION_TUNE_OK(10, 31, "242"),
    CONNECTION_OPEN(10, 40, "SS1"),
    CONNECTION_OPEN_OK(10, 41, "S"),
    CONNECTION_CLOSE(10, 50, "2S22"),
    CONNECTION_CLOSE_OK(10, 51, ""),
    CONNECTION_BLOCKED(10, 60, "S"),
    CONNECTION_UNBLOCKED(10, 61, ""),
    CONNECTION_UPDATE_SECRET(10, 70, "LS"),
    CONNECTION_UPDATE_SECRET_OK(10, 71, ""),
    CHANNEL_OPEN(20, 10, "S"),
    CHANNEL_OPEN_OK(20, 11, "L"),
    CHANNEL_FLOW(20, 20, "1"),
    CHANNEL_FLOW_OK(20, 21, "1"),
    CHANNEL_CLOSE(20, 40, "2S22"),
    CHANNEL_CLOSE_OK(20, 41, ""),
    ACCESS_REQUEST(30, 10, "S1"),
    ACCESS_REQUEST_OK(30, 11, "2"),
    EXCHANGE_DECLARE(40, 10, "2SS1L"),
    EXCHANGE_DECLARE_OK(40, 11, ""),
    EXCHANGE_DELETE(40, 20, "2S1"),
    EXCHANGE_DELETE_OK(40, 21, ""),
    EXCHANGE_BIND(40, 30, "2SSS1L"),
    EXCHANGE_BIND_OK(40, 31, ""),
    EXCHANGE_UNBIND(40, 40, "2SSS1L"),
    EXCHANGE_UNBIND_OK(40, 51, ""),
    QUEUE_DECLARE(50, 10, "2S1L"),
    QUEUE_DECLARE_OK(50, 11, "S44"),
    QUEUE_BIND(50, 20, "2SSS1L"),
    QUEUE_BIND_OK(50, 21, ""),
    QUEUE_PURGE(50, 30, "2S1"),
    QUEUE_PURGE_OK(50, 31, "4"),
    QUEUE_DELETE(50, 40, "2S1"),
    QUEUE_DELETE_OK(50, 41, "4"),
    QUEUE_UNBIND(50, 50, "2SSSL"),
    QUEUE_UNBIND_OK(50, 51, ""),
    BASIC_QOS(60, 10, "421"),
    BASIC_QOS_OK(60, 11, ""),
    BASIC_CONSUME(60, 20, "2SS1L"),
    BASIC_CONSUME_OK(60, 21, "S"),
    BASIC_CANCEL(60, 30, "S1"),
    BASIC_CANCEL_OK(60, 31, "S"),
    BASIC_PUBLISH(60, 40, "2SS1"),
    BASIC_RETURN(60, 50, "2SSS"),
    BASIC_DELIVER(60, 60, "S81SS"),
    BASIC_GET(60, 70, "2S1"),
    BASIC_GET_OK(60, 71, "81SS4"),
    BASIC_GET_EMPTY(60, 72, "S"),
    BASIC_ACK(60, 80, "81"),
    BASIC_REJECT(60, 90, "81"),
    BASIC_RECOVER_ASYNC(60, 100, "1"),
    BASIC_RECOVER(60, 110, "1"),
    BASIC_RECOVER_OK(60, 111, ""),
    BASIC_NACK(60, 120, "81"),
    CONFIRM_SELECT(85, 10, "1"),
    CONFIRM_SELECT_OK(85, 11, ""),
    TX_SELECT(90, 10, ""),
    TX_SELECT_OK(90, 11, ""),
    TX_COMMIT(90, 20, ""),
    TX_COMMIT_OK(90, 21, ""),
    TX_ROLLBACK(90, 30, ""),
    TX_ROLLBACK_OK(90, 31, "");

    static final char SHORT_STRING = 'S';
    static final char LONG_STRING = 'L';

    private static final int ID_LIMIT = 128;
    private static final @Nullable Method[] BY_ID = new Method[ID_LIMIT * ID_LIMIT];

    static {
        for (Method method : values()) {
            BY_ID[method.classId * ID_LIMIT + method.methodId] = method;
        }
    }

    private final int classId;
    private final int methodId;

    /** The arguments: a digit for a number (or packed bits) of that many bytes, S a short string, L a long one or a table. */
    final String layout;

    Method(int classId, int methodId, String layout) {
        this.classId = classId;
        this.methodId = methodId;
        this.layout = layout;
    }

    static Method of(int classId, int methodId) {
        Method method = (classId | methodId) < ID_LIMIT ? BY_ID[classId * ID_LIMIT + methodId] : null;
        if (method == null) {
            throw FrameException.malformed("there is no method " + methodId + " in class " + classId);
        }
        return method;
    }

    public int classId() {
        return classId;
    }

    public int methodId() {
        return methodId;
    }

    /** Returns the name in the specification, such as {@code basic.get-ok}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replaceFirst("_", ".").replace('_', '-');
    }
}
