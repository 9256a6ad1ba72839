package io.turnout.architecture;

import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.properties.HasName;
import com.tngtech.archunit.library.dependencies.SliceRule;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Packages form no cycles, in any module. */
class PackageRulesTest {
    /**
     * The only dependencies that point up. Each is there because users' programs name both ends, so neither can move.
     */
    private static final List<Exemption> EXEMPTIONS = List.of(
            // An entry point starts its implementation. A ServiceLoader would slow the start, and be lost in shading.
            new Exemption("engine.EngineBuilder", "engine.internal.(RunningEngine|EngineOptions)"),
            new Exemption("journal.JournalBuilder", "journal.internal.write.(AttachedJournal|Options)"),
            new Exemption("journal.JournalReader", "journal.internal.ReadOnlyJournal"),
            // An event has properties, and their values are slices.
            new Exemption("engine.(Event|Draft)", "engine.properties.(EventProperties|FieldTable|PropertiesBuilder)"),
            // A connection drives a plugin, whose interface is written in terms of the connection's messages.
            new Exemption("bus.(BrokerConnection|Connection|Mailbox|Registration)", "bus.spi.[A-Z]\\w*"),
            // Agents find their plugin by name, and a plugin connects agents and starts their router.
            new Exemption("bus.spi.(Bus|BrokerBus)", "bus.vip.[A-Z]\\w*"),
            new Exemption("bus.spi.BrokerBus", "bus.internal.router.(BrokerRouter|BrokerVipLink)"));

    /** Each may use only those before it. */
    private static final List<String> BROKER_LAYERS = List.of(
            "internal.loop", "internal.store", "internal.model", "internal.queue", "internal.session", "assembly");

    /** Lets classes use others. Both are patterns for names under {@code io.turnout}, and cover nested classes. */
    private record Exemption(String origin, String target) {
        DescribedPredicate<HasName> origins() {
            return named(origin);
        }

        DescribedPredicate<HasName> targets() {
            return named(target);
        }

        private static DescribedPredicate<HasName> named(String pattern) {
            return nameMatching("io\\.turnout\\." + pattern.replace(".", "\\.") + "(\\$.*)?");
        }
    }

    @Test
    void packagesFormNoCycle() {
        SliceRule rule = slices().matching("io.turnout.(**)").should().beFreeOfCycles();
        for (Exemption exemption : EXEMPTIONS) {
            rule = rule.ignoreDependency(exemption.origins(), exemption.targets());
        }
        rule.check(Code.ALL);
    }

    @Test
    void chronicleStandsBehindOnePackage() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "io.turnout.journal.internal.chronicle", "io.turnout.benchmarks..") // there it is a peer
                .should()
                .dependOnClassesThat()
                .resideInAPackage("net.openhft..")
                .check(Code.ALL);
    }

    @ParameterizedTest
    @FieldSource("EXEMPTIONS")
    void anExemptionIsStillUsed(Exemption exemption) {
        assertThat(Code.ALL.stream()
                        .filter(exemption.origins())
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .map(Dependency::getTargetClass))
                .anyMatch(exemption.targets());
    }

    @ParameterizedTest
    @FieldSource("BROKER_LAYERS")
    void aLayerOfTheBrokerIsNotUsedFromBelow(String layer) {
        String[] below = BROKER_LAYERS.subList(0, BROKER_LAYERS.indexOf(layer)).stream()
                .map(name -> "io.turnout.broker." + name + "..")
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAnyPackage(below)
                .or()
                .resideInAnyPackage("io.turnout.broker", "io.turnout.broker.spi..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.turnout.broker." + layer + "..")
                .check(Code.ALL);
    }
}
