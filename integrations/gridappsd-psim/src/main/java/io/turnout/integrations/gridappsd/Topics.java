package io.turnout.integrations.gridappsd;

import java.util.List;

/**
 * GridAPPS-D's channels, with the names and strings of its Python library's {@code topics} module. One that starts with
 * {@code /topic/} is broadcast, and any other is a queue. An empty id is refused.
 */
public final class Topics {
    public static final String DEFAULT_FNCS_LOCATION = "tcp://localhost:5570";

    public static final String BASE_TOPIC_PREFIX = "goss.gridappsd";
    public static final String BASE_TOPIC = "/topic/" + BASE_TOPIC_PREFIX;
    public static final String BASE_SIMULATION_TOPIC = BASE_TOPIC + ".simulation";
    public static final String FNCS_BASE_INPUT_TOPIC = BASE_SIMULATION_TOPIC + ".input";
    public static final String FNCS_BASE_OUTPUT_TOPIC = BASE_SIMULATION_TOPIC + ".output";
    public static final String BASE_SIMULATION_LOG_TOPIC = BASE_SIMULATION_TOPIC + ".log";
    public static final String BASE_FIELD_TOPIC = BASE_TOPIC + ".field";
    public static final String BASE_FIELD_QUEUE = BASE_TOPIC_PREFIX + ".field";
    public static final String REGISTER_AGENT_QUEUE = BASE_FIELD_QUEUE + ".register.agent";
    public static final String BASE_APPLICATION_HEARTBEAT = BASE_TOPIC_PREFIX + ".heartbeat";

    public static final String PROCESS_PREFIX = BASE_TOPIC_PREFIX + ".process";
    public static final String REQUEST_PLATFORM_STATUS = PROCESS_PREFIX + ".request.status.platform";
    public static final String REQUEST_SIMULATION_STATUS = PROCESS_PREFIX + ".request.status.simulation";
    public static final String REQUEST_SIMULATION = PROCESS_PREFIX + ".request.simulation";
    public static final String REQUEST_DATA = PROCESS_PREFIX + ".request.data";
    public static final String REQUEST_POWERGRID_DATA = REQUEST_DATA + ".powergridmodel";
    public static final String REQUEST_TIMESERIES_DATA = REQUEST_DATA + ".timeseries";
    public static final String REQUEST_REGISTER_APP = PROCESS_PREFIX + ".request.app.remote.register";
    public static final String REQUEST_APP_START = PROCESS_PREFIX + ".request.app.start";

    /** Queries of the power grid model. */
    public static final String BLAZEGRAPH = "/queue/" + REQUEST_POWERGRID_DATA;
    /** Queries of the logs. */
    public static final String LOGS = "/queue/" + REQUEST_DATA + ".log";

    public static final String TIMESERIES = "/queue/" + REQUEST_TIMESERIES_DATA;
    public static final String CONFIG = "/queue/" + PROCESS_PREFIX + ".request.config";
    public static final String PLATFORM_STATUS = "/queue/" + REQUEST_PLATFORM_STATUS;

    private Topics() {}

    public static String platformLogTopic() {
        return join(BASE_TOPIC, "platform", "log");
    }

    public static String simulationInputTopic(String simulationId) {
        return join(FNCS_BASE_INPUT_TOPIC, simulationId);
    }

    public static String simulationOutputTopic(String simulationId) {
        return join(FNCS_BASE_OUTPUT_TOPIC, simulationId);
    }

    public static String simulationLogTopic(String simulationId) {
        return join(BASE_SIMULATION_LOG_TOPIC, simulationId);
    }

    public static String serviceInputTopic(String serviceId) {
        return join(BASE_SIMULATION_TOPIC, serviceId, "input");
    }

    public static String serviceInputTopic(String serviceId, String simulationId) {
        return join(BASE_SIMULATION_TOPIC, serviceId, simulationId, "input");
    }

    public static String serviceOutputTopic(String serviceId) {
        return join(BASE_SIMULATION_TOPIC, serviceId, "output");
    }

    public static String serviceOutputTopic(String serviceId, String simulationId) {
        return join(BASE_SIMULATION_TOPIC, serviceId, simulationId, "output");
    }

    public static String applicationInputTopic(String applicationId) {
        return join(BASE_TOPIC, applicationId, "input");
    }

    public static String applicationInputTopic(String applicationId, String simulationId) {
        return serviceInputTopic(applicationId, simulationId);
    }

    public static String applicationOutputTopic(String applicationId) {
        return join(BASE_TOPIC, applicationId, "output");
    }

    public static String applicationOutputTopic(String applicationId, String simulationId) {
        return serviceOutputTopic(applicationId, simulationId);
    }

    public static String fieldMessageBusTopic(String messageBusId) {
        return join(BASE_FIELD_TOPIC, messageBusId);
    }

    public static String fieldMessageBusAppTopic(String messageBusId, String appId) {
        return join(BASE_FIELD_TOPIC, messageBusId, appId);
    }

    public static String fieldMessageBusAgentTopic(String messageBusId, String agentId) {
        return join(BASE_FIELD_TOPIC, messageBusId, agentId);
    }

    public static String fieldAgentRequestQueue(String messageBusId, String agentId) {
        return join(BASE_FIELD_QUEUE, "request", messageBusId, agentId);
    }

    public static String contextRequestQueue(String messageBusId) {
        return join(BASE_FIELD_QUEUE, "request", messageBusId, messageBusId, "context_manager");
    }

    public static String fieldInputTopic() {
        return join(BASE_FIELD_TOPIC, "input");
    }

    public static String fieldInputTopic(String messageBusId, String simulationId) {
        return join(BASE_FIELD_TOPIC, "simulation", "input", simulationId, messageBusId);
    }

    public static String fieldOutputTopic() {
        return join(BASE_FIELD_TOPIC, "output");
    }

    public static String fieldOutputTopic(String messageBusId, String simulationId) {
        return join(BASE_FIELD_TOPIC, "simulation", "output", simulationId, messageBusId);
    }

    private static String join(String... words) {
        if (List.of(words).contains("")) {
            throw new IllegalArgumentException("an id is empty in " + String.join(".", words));
        }
        return String.join(".", words);
    }
}
