package io.turnout.benchmarks.wire;

import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.region.policy.PolicyEntry;
import org.apache.activemq.broker.region.policy.PolicyMap;

/** Runs ActiveMQ Classic for STOMP, embedded and in memory, with no security, management or advisories to slow it. */
public final class ActiveMqMain {
    private ActiveMqMain() {}

    /** Takes the port and a directory. */
    public static void main(String[] arguments) throws Exception {
        PolicyEntry policy = new PolicyEntry();
        policy.setOptimizedDispatch(true);
        policy.setEnableAudit(false);
        PolicyMap policies = new PolicyMap();
        policies.setDefaultEntry(policy);
        BrokerService broker = new BrokerService();
        broker.setDestinationPolicy(policies);
        broker.setPersistent(false);
        broker.setUseJmx(false);
        broker.setAdvisorySupport(false);
        broker.setDataDirectory(arguments[1]);
        broker.addConnector("stomp://127.0.0.1:" + arguments[0] + "?transport.tcpNoDelay=true");
        broker.start();
    }
}
